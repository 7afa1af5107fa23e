//! Parallel tempering, annealing and the modes sink, against exact answers.

#[path = "../../examples/two_modes/model.rs"]
mod two_modes;

/// `$rungs` copies of a kernel, tempered.
macro_rules! tempered {
    ($kernel:expr; $rungs:literal) => {
        chainless::kernel::Tempering::new([const { $kernel }; $rungs])
    };
}

mod annealing;
mod differential;
mod exactness;
mod modes;
mod narrow;
mod refusals;
mod weights;

use chainless::kernel::Kernel;
use chainless::sink::{Chance, Mode, Modes};
use chainless::{Chain, Float, Problem, math, variate::generator};

/// The modes that a chain reports after so many steps of warm-up and of sampling.
fn survey<D, T: Float, const N: usize>(
    target: D,
    start: [T; N],
    kernel: impl Kernel<[T; N], D>,
    [warm_up, draws]: [usize; 2],
    seed: u64,
) -> Result<Vec<Mode<T, N>>, Problem> {
    let mut chain = Chain::with_kernel(target, start, kernel, generator(seed)).unwrap();
    chain.warm_up(warm_up);
    let mut modes = Modes::<T, N>::new();
    chain.sample(draws, &mut modes);
    modes.estimate().map(|modes| modes.to_vec())
}

/// How many of its own standard errors a weight is from the truth.
fn errors_off<T: Float>(weight: Chance<T>, truth: f64) -> f64 {
    (weight.probability.to_f64() - truth).abs()
        / (truth * (1.0 - truth) / weight.ess.to_f64()).sqrt()
}

/// There are two modes, and the one below 0 on `axis` has this weight. Gives that mode.
#[track_caller]
fn assert_lower_mode<T: Float, const N: usize>(
    modes: Result<Vec<Mode<T, N>>, Problem>,
    axis: usize,
    weight: f64,
) -> Mode<T, N> {
    let modes = modes.unwrap();
    assert_eq!(modes.len(), 2, "{modes:?}");
    let lower = modes.iter().find(|mode| mode.centre[axis] < T::ZERO).unwrap();
    assert!(errors_off(lower.weight, weight) < 4.0, "{modes:?}");
    *lower
}

/// The two modes with Student-t tails, which a plain power makes improper from β = 0.4 down.
fn heavy_pair(&[x, y]: &[f32; 2]) -> f32 {
    let mode = |centre: f32| -2.5 * math::ln(1.0 + ((x - centre) * (x - centre) + y * y) / 3.0);
    math::ln_add_exp(math::ln(0.3) + mode(-20.0), math::ln(0.7) + mode(20.0))
}

fn with_gradient<const N: usize>(x: &[f32; N]) -> (f32, [f32; N]) {
    let upper = math::logistic(40.0 * x.iter().sum::<f32>() + math::ln(0.7 / 0.3));
    (two_modes::log_density(x), x.map(|x| 40.0 * upper - 20.0 - x))
}
