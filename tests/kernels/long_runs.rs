//! Runs long enough to show a bias from the linear relations between xorshift's words.

use chainless::kernel::{Flip, GaussianWalk, IntegerWalk, Kernel, Metropolis, Sweep};
use chainless::{Chain, variate::generator};

use support::invariance::Mean;

const BATCHES: usize = 200;

/// Checks the mean of each coordinate, which must be 0, and of each product of two.
fn check<E: Copy, D, const N: usize>(
    mut chain: Chain<D, [E; N], impl Kernel<[E; N], D>>,
    steps: usize,
    value: impl Fn(E) -> f64,
    covariance: impl Fn(usize, usize) -> f64,
) {
    let batch_len = steps / BATCHES;
    let (mut means, mut products) = ([Mean::default(); N], [[Mean::default(); N]; N]);
    chain.warm_up(1_000);
    for _ in 0..BATCHES {
        let (mut sums, mut crossed) = ([0.0; N], [[0.0; N]; N]);
        chain.sample(batch_len, |state: &[E; N]| {
            let x = state.map(&value);
            for i in 0..N {
                sums[i] += x[i];
                (0..N).for_each(|j| crossed[i][j] += x[i] * x[j]);
            }
        });
        for i in 0..N {
            means[i].push(sums[i] / batch_len as f64);
            (0..N).for_each(|j| {
                products[i][j].push(crossed[i][j] / batch_len as f64 - covariance(i, j))
            });
        }
    }
    for (index, error) in means.iter().chain(products.as_flattened()).enumerate() {
        let z = error.z(&Mean::default());
        assert!(z.abs() < 5.0, "N = {N}: moment {index} is {z:.1} standard errors off");
    }
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn gaussian_walks_are_unbiased() {
    fn walk<const N: usize>(steps: usize) {
        let target = |x: &[f32; N]| -0.5 * x.iter().map(|x| x * x).sum::<f32>();
        let kernel = Metropolis::new(GaussianWalk::new(2.38 / (N as f32).sqrt()));
        let chain = Chain::with_kernel(target, [0.0; N], kernel, generator(1)).unwrap();
        check(chain, steps, f64::from, |i, j| f64::from(i == j));
    }
    walk::<1>(200_000_000);
    walk::<2>(200_000_000);
    walk::<4>(200_000_000);
    walk::<6>(100_000_000);
    walk::<8>(100_000_000);
    walk::<32>(20_000_000);
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn discrete_sweeps_are_unbiased() {
    // An open Ising chain, whose correlations fall by tanh(coupling) from each spin to the next.
    const COUPLING: f64 = 0.5;
    let spin = |up: bool| if up { 1.0 } else { -1.0 };
    let ising = |s: &[bool; 5]| s.windows(2).map(|s| COUPLING * spin(s[0] == s[1])).sum::<f64>();
    let flips = Sweep::new([Metropolis::new(Flip); 5]);
    let chain = Chain::with_kernel(ising, [false; 5], flips, generator(1)).unwrap();
    check(chain, 40_000_000, spin, |i, j| COUPLING.tanh().powi(i.abs_diff(j) as i32));

    // Independent integers with probabilities in proportion to 2^−|k|, whose variance is 4.
    let halving =
        |k: &[i32; 3]| -(2.0_f64.ln()) * f64::from(k.iter().map(|k| k.abs()).sum::<i32>());
    let walks = Sweep::new([Metropolis::new(IntegerWalk::new(4)); 3]);
    let chain = Chain::with_kernel(halving, [0; 3], walks, generator(1)).unwrap();
    check(chain, 60_000_000, f64::from, |i, j| 4.0 * f64::from(i == j));
}
