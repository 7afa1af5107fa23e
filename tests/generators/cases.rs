//! Chains whose exact answers are known, for any generator. The benchmark runs them for longer.

use std::array::from_fn;

use chainless::kernel::{
    Auto, Flip, GaussianWalk, Hmc, Kernel, Metropolis, Nuts, RandomScan, Sweep,
};
use chainless::target::Gradient;
use chainless::{Chain, Float, Rng, Target};

use crate::deviation::{Deviation, Features};

pub struct Case<R> {
    pub name: &'static str,
    /// The length of a full run.
    pub steps: u64,
    pub run: fn(R, u64) -> Deviation,
}

pub fn all<R: Rng>() -> Vec<Case<R>> {
    const BILLION: u64 = 1_000_000_000;
    let case = |name, steps, run| Case { name, steps, run };
    vec![
        case("default, f32, N = 1", BILLION / 10, default::<f32, 1, R>),
        case("default, f32, N = 2", BILLION / 10, default::<f32, 2, R>),
        case("default, f32, N = 4", BILLION / 10, default::<f32, 4, R>),
        case("default, f64, N = 1", BILLION / 10, default::<f64, 1, R>),
        case("default, f64, N = 2", BILLION / 10, default::<f64, 2, R>),
        case("default, f64, N = 4", BILLION / 10, default::<f64, 4, R>),
        case("HMC, f32, N = 1", BILLION / 10, hmc::<f32, 1, R>),
        case("HMC, f32, N = 2", BILLION / 10, hmc::<f32, 2, R>),
        case("HMC, f32, N = 4", BILLION / 10, hmc::<f32, 4, R>),
        case("HMC, f64, N = 2", BILLION / 10, hmc::<f64, 2, R>),
        case("NUTS, f32, N = 2", BILLION / 10, nuts::<f32, 2, R>),
        case("Ising, in order", BILLION / SPINS as u64, ising_in_order),
        case("Ising, at random", BILLION, ising_at_random),
        // A walk takes the same bits from the generator in either float.
        case("walk, N = 1", BILLION, walk::<1, R>),
        case("walk, N = 2", BILLION, walk::<2, R>),
        case("walk, N = 4", BILLION, walk::<4, R>),
        case("walk, N = 32", BILLION, walk::<32, R>),
    ]
}

pub fn walk<const N: usize, R: Rng>(rng: R, steps: u64) -> Deviation {
    let proposal = GaussianWalk::new(2.38 / (N as f32).sqrt());
    on_normal::<f32, N, R>(Metropolis::new(proposal), rng, steps)
}

fn default<T: Float, const N: usize, R: Rng>(rng: R, steps: u64) -> Deviation {
    on_normal(Auto::<T, N>::new(), rng, steps)
}

fn hmc<T: Float, const N: usize, R: Rng>(rng: R, steps: u64) -> Deviation {
    on_normal(Hmc::<T, N>::new(), rng, steps)
}

fn nuts<T: Float, const N: usize, R: Rng>(rng: R, steps: u64) -> Deviation {
    on_normal(Nuts::<T, N>::new(), rng, steps)
}

fn on_normal<T: Float, const N: usize, R: Rng>(
    kernel: impl Kernel<[T; N], StandardNormal, R>,
    rng: R,
    steps: u64,
) -> Deviation {
    let chain = Chain::with_kernel(StandardNormal, [T::ZERO; N], kernel, rng);
    StandardNormal::worst(chain.unwrap(), steps)
}

struct StandardNormal;

impl<T: Float, const N: usize> Target<[T; N]> for StandardNormal {
    type Float = T;

    fn log_density(&mut self, x: &[T; N]) -> T {
        T::of(-0.5) * x.iter().map(|&x| x * x).sum()
    }
}

impl<T: Float, const N: usize> Gradient<[T; N]> for StandardNormal {
    fn log_density_and_gradient(&mut self, x: &[T; N]) -> (T, [T; N]) {
        (self.log_density(x), x.map(|x| -x))
    }
}

impl<T: Float, const N: usize> Features<[T; N], N, 6> for StandardNormal {
    const NAMES: [&str; 6] = ["x", "x²", "x⁴", "|x| > 3", "x × next", "x × next but one"];
    const STRIDE: u64 = if N > 4 { N as u64 } else { 1 };

    fn of(state: &[T; N]) -> [[f64; N]; 6] {
        let x = state.map(T::to_f64);
        let product = |lag: usize| from_fn(|i| x[i] * x[(i + lag) % N]);
        let (fourth, tail) = (x.map(|x| x.powi(4)), x.map(|x| f64::from(x.abs() > 3.0)));
        [x, product(0), fourth, tail, product(1), product(2)]
    }

    fn exact() -> [f64; 6] {
        let product = |lag: usize| f64::from(lag.is_multiple_of(N));
        [0.0, 1.0, 3.0, 0.002_699_796_063, product(1), product(2)]
    }
}

const SIDE: usize = 3;
const SPINS: usize = SIDE * SIDE;
type Spins = [bool; SPINS];

/// Spins on a torus, which tend to agree with their neighbours.
struct Ising;

fn ising_in_order<R: Rng>(rng: R, sweeps: u64) -> Deviation {
    let kernel = Sweep::new([Metropolis::new(Flip); SPINS]);
    let chain = Chain::with_kernel(Ising, [true; SPINS], kernel, rng);
    Ising::worst(chain.unwrap(), sweeps)
}

fn ising_at_random<R: Rng>(rng: R, steps: u64) -> Deviation {
    let kernel = RandomScan::new(Sweep::new([Metropolis::new(Flip); SPINS]));
    let chain = Chain::with_kernel(Ising, [true; SPINS], kernel, rng);
    Ising::worst(chain.unwrap(), steps)
}

/// Whether each spin agrees with the one that is `down` and `right` of it.
#[inline(always)]
fn agree(spins: &Spins, down: usize, right: usize) -> Spins {
    from_fn(|i| spins[i] == spins[(i / SIDE + down) % SIDE * SIDE + (i + right) % SIDE])
}

impl Target<Spins> for Ising {
    type Float = f32;

    fn log_density(&mut self, spins: &Spins) -> f32 {
        let count = |bonds: Spins| bonds.into_iter().map(u8::from).sum::<u8>();
        0.5 * f32::from(count(agree(spins, 0, 1)) + count(agree(spins, 1, 0)))
    }
}

impl Features<Spins, SPINS, 4> for Ising {
    const NAMES: [&str; 4] = ["spin", "row bond", "column bond", "diagonal"];
    const STRIDE: u64 = 7;

    fn of(spins: &Spins) -> [[f64; SPINS]; 4] {
        let pairs = |down, right| agree(spins, down, right);
        [*spins, pairs(0, 1), pairs(1, 0), pairs(1, 1)].map(|sites| sites.map(f64::from))
    }

    fn exact() -> [f64; 4] {
        let (mut sums, mut total) = ([0.0; 4], 0.0);
        for bits in 0..1 << SPINS {
            let spins = from_fn(|i| bits >> i & 1 == 1);
            let weight = f64::from(Ising.log_density(&spins)).exp();
            sums = from_fn(|k| sums[k] + weight * Self::of(&spins)[k][0]);
            total += weight;
        }
        sums.map(|sum| sum / total)
    }
}
