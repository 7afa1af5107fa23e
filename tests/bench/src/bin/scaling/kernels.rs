//! A step of each kernel, density included, and a chain's snapshot.

use std::hint::black_box;

use chainless::chain::DefaultChain;
use chainless::kernel::{
    AdaptiveWalk, Annealing, Auto, Block, Constrained, FiniteState, Flip, GaussianWalk, Gibbs, Hmc,
    Independence, IntegerWalk, Kernel, Metropolis, Nuts, RandomScan, Slice, Sweep, Tempering,
};
use chainless::matrix::Cholesky;
use chainless::target::Gradient;
use chainless::variate::{MultivariateNormal, Normal, Variate, generator};
use chainless::{Chain, Constraint, Target};

use crate::model::{Beads, covariance};
use crate::row::Row;

pub fn rows<const N: usize>() -> Vec<Row> {
    let mut rows = vec![
        Row::of("the density alone", 1, || Beads.log_density(black_box(&[0.5; N]))),
        Row::of("with its gradient", 1, || Beads.log_density_and_gradient(black_box(&[0.5; N]))),
    ];
    rows.extend(fixed::<N>());
    rows.extend(discrete::<N>());
    rows.extend(tuned::<N>());
    rows.extend(default::<N>());
    rows
}

fn fixed<const N: usize>() -> Vec<Row> {
    let sd = 1.0 / (N as f64).sqrt();
    let walk = Metropolis::new(GaussianWalk::new(sd));
    let tilted = GaussianWalk::correlated(Cholesky::new(&covariance::<N>(sd * sd)).unwrap());
    let guess = MultivariateNormal::from_covariance([0.0; N], &covariance(0.3)).unwrap();
    let bounded = Constrained::new([Constraint::Between(-2.0, 2.0); N], walk);
    let sweep = Sweep::new([Metropolis::new(GaussianWalk::new(1.0)); N]);
    let gibbs = Gibbs::from_fn(|x: &mut [f64; N], _: &Beads, rng| {
        for i in 0..N {
            x[i] = Normal::new(0.4 * (x[(i + 1) % N] + x[(i + N - 1) % N]), 0.45)?.sample(rng);
        }
        Ok(())
    });
    vec![
        step::<N>("`GaussianWalk`", 1, 0, walk),
        step::<N>("`GaussianWalk::correlated`", 2, 0, Metropolis::new(tilted)),
        step::<N>("`Independence`", 2, 0, Metropolis::new(Independence::new(guess))),
        step::<N>("`Constrained` walk", 1, 0, bounded),
        step::<N>("`Block` of two", 1, 0, Block::span::<0, 2>(walk)),
        step::<N>("`Sweep`", 2, 0, sweep),
        step::<N>("`RandomScan`", 1, 0, RandomScan::new(sweep)),
        step::<N>("`Gibbs`, N normal draws", 1, 0, gibbs),
        step::<N>("`Tempering`, four walks", 1, 5_000, Tempering::new([walk; 4])),
    ]
}

fn discrete<const N: usize>() -> Vec<Row> {
    let slope = |&k: &usize| -0.1 * k as f64;
    let runs = |x: &[bool; N]| x.windows(2).filter(|pair| pair[0] == pair[1]).count() as f64;
    let flips = RandomScan::new(Sweep::new([Metropolis::new(Flip); N]));
    let anywhere = FiniteState::from_fn(N, |_, _| 1.0 / N as f64);
    let jumps = Metropolis::new(IntegerWalk::new(N as u32));
    vec![
        step_on("`Flip`, one of N", 1, 0, runs, [true; N], flips),
        step_on("`FiniteState`, N states", 1, 0, slope, 0, anywhere),
        step_on("`IntegerWalk`, reach N", 0, 0, slope, 0, jumps),
    ]
}

fn tuned<const N: usize>() -> Vec<Row> {
    let rng = generator(1);
    let mut searching = generator(1);
    let long = 1_000 * N;
    let mut walk = Chain::with_kernel(Beads, [0.5; N], AdaptiveWalk::new(), rng).unwrap();
    vec![
        step::<N>("`AdaptiveWalk`", 2, long, AdaptiveWalk::new()),
        Row::batched("`AdaptiveWalk`, in warm-up", 2, move |steps| walk.warm_up(steps)),
        step::<N>("`AdaptiveWalk::diagonal`", 1, long, AdaptiveWalk::diagonal()),
        step::<N>("`Slice`", 2, 2_000, Slice::new()),
        step::<N>("`Hmc`", 2, 2_000, Hmc::new()),
        step::<N>("`Hmc::diagonal`", 1, 2_000, Hmc::diagonal()),
        step::<N>("`Nuts`", 2, 2_000, Nuts::new()),
        step::<N>("`Nuts::diagonal`", 1, 2_000, Nuts::diagonal()),
        Row::batched("`Annealing`", 1, move |steps| {
            let mut search = Annealing::<f64, N>::new([3.0; N]);
            black_box(search.run(steps, &mut Beads, &mut searching).unwrap());
        }),
    ]
}

fn default<const N: usize>() -> Vec<Row> {
    let steps = 2_500 * N;
    let warm = move || {
        let mut chain = Chain::new(Beads, [0.5; N], 1).unwrap();
        chain.warm_up(steps);
        chain
    };
    let (saved, mut restored) = (warm(), Chain::new(Beads, [0.5; N], 2).unwrap());
    let mut sampled = saved.clone();
    let mut buffer = vec![0; DefaultChain::<Beads, f64, N>::MAX_BYTES];
    let bytes = saved.save(&mut buffer).unwrap().to_vec();
    let single = Auto::<f32, N>::new();
    vec![
        Row::batched("default", 2, move |steps| sampled.sample(steps, keep)),
        step_on("default, `f32`", 2, steps, Beads, [0.5; N], single),
        Row::new("default, in warm-up", 2, move || chainless_bench::timed(warm).1 / steps as f64),
        Row::of("default, `save`", 2, move || saved.save(&mut buffer).unwrap().len()),
        Row::of("default, `restore`", 2, move || restored.restore(&bytes).unwrap()),
    ]
}

fn step<const N: usize>(
    name: &'static str,
    power: u8,
    warm_up: usize,
    kernel: impl Kernel<[f64; N], Beads> + 'static,
) -> Row {
    step_on(name, power, warm_up, Beads, [0.5; N], kernel)
}

fn step_on<D: 'static, S: 'static>(
    name: &'static str,
    power: u8,
    warm_up: usize,
    target: D,
    start: S,
    kernel: impl Kernel<S, D> + 'static,
) -> Row {
    let mut chain = Chain::with_kernel(target, start, kernel, generator(1)).unwrap();
    chain.warm_up(warm_up);
    Row::batched(name, power, move |steps| chain.sample(steps, keep))
}

fn keep<S>(draw: &S) {
    black_box(draw);
}
