//! Whole jobs, written as a user would write them. Each goes from a cold start until its estimates
//! are read, and returns the means.
#![no_std]

// The jobs use only part of each example's model.
#[allow(dead_code)]
#[path = "../../../../examples/calibrate/model.rs"]
mod calibrate;
#[allow(dead_code)]
#[path = "../../../../examples/pumps/model.rs"]
mod pumps;

use chainless::kernel::{GaussianWalk, Metropolis};
use chainless::run::{Ending, MinEss, Until};
use chainless::sink::Moments;
use chainless::variate::generator;
use chainless::{Chain, Error, Float, Summary};
use core::hint::black_box;

/// The length of [`calibrate`] depends on its seed, so its cost is a median over this many.
pub const SEEDS: usize = 41;

/// The calibration example under the default kernel, until every parameter has an ESS of 400.
pub fn calibrate(seed: u64) -> Result<[f32; 4], Error> {
    use calibrate::{BOUNDS, CHWIRUT2, START};
    let mut chain = Chain::constrained(CHWIRUT2, START, BOUNDS, seed)?;
    let mut summary = Summary::new();
    match Until::new(MinEss(400.0)).run(100_000, &mut chain, &mut summary) {
        Ending::Met => means(&summary),
        _ => Err(Error::Argument("the goal was not met")),
    }
}

/// The pumps example: 100 Gibbs sweeps of warm-up, and 5,000 into a `Summary`.
pub fn pumps<T: Float>(seed: u64) -> Result<pumps::State<T>, Error> {
    let log = black_box(pumps::log());
    let mut chain = Chain::with_kernel(log, pumps::start(), pumps::kernel(), generator(seed))?;
    let mut summary = Summary::new();
    chain.warm_up(100);
    chain.sample(5_000, &mut summary);
    means(&summary)
}

/// A fixed walk on two standard normals: 1,000 steps of warm-up, and 10,000 into `Moments`.
///
/// The density costs next to nothing, so this job shows any overhead in full.
pub fn walk<T: Float>(seed: u64) -> Result<[T; 2], Error> {
    let log_density = |&[x, y]: &[T; 2]| T::of(-0.5) * (x * x + y * y);
    let kernel = Metropolis::new(GaussianWalk::new(black_box(T::of(1.7))));
    let mut chain = Chain::with_kernel(log_density, [T::ZERO; 2], kernel, generator(seed))?;
    let mut moments = Moments::new();
    chain.warm_up(1_000);
    chain.sample(10_000, &mut moments);
    let read = |i| black_box(moments.mean(i).zip(moments.sd(i))).ok_or(Error::Argument("no draws"));
    Ok([read(0)?.0, read(1)?.0])
}

/// Reads every estimate in full.
fn means<T: Float, const N: usize>(summary: &Summary<T, N>) -> Result<[T; N], Error> {
    let mut means = [T::ZERO; N];
    for (mean, estimate) in means.iter_mut().zip(summary.estimates()) {
        *mean = black_box(estimate?).mean;
    }
    Ok(means)
}
