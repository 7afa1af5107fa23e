//! The chainless side of each comparison. `baselines` has the other side.

use crate::models::{Bowl, calibrate, pumps};
use crate::{Kind, Probe};
use chainless::kernel::{GaussianWalk, Kernel, Metropolis};
use chainless::sink::Moments;
use chainless::variate::generator;
use chainless::{Chain, Error, Summary, math};
use core::hint::black_box;

cases! {
    Kind::Race => [race_walk, race_pumps, race_calibrate],
}

const REPEATS: u32 = 4_000;
pub const CALIBRATE_DRAWS: u32 = 40_000;

/// Times one call that takes [`REPEATS`] steps, so that the mean is that of a step.
pub fn repeated<V>(probe: &mut Probe, work: impl FnOnce(u32) -> V) -> V {
    probe.units = REPEATS;
    probe.call(|| work(black_box(REPEATS)))
}

/// The best step for a random walk on a [`Bowl`].
pub fn best_step(dimension: usize) -> f32 {
    black_box(2.38 / math::sqrt(dimension as f32))
}

/// The arguments tell the optimiser that chain and sink do not overlap, which the probe had hidden.
#[inline(never)]
fn sample<K: Kernel<[f32; N], Bowl>, const N: usize>(
    chain: &mut Chain<Bowl, [f32; N], K>,
    steps: u32,
    moments: &mut Moments<f32, N>,
) {
    chain.sample(steps as usize, moments);
}

fn race_walk(probe: &mut Probe) -> Result<(), Error> {
    const N: usize = 2;
    let kernel = Metropolis::new(GaussianWalk::new(best_step(N)));
    let mut chain = Chain::with_kernel(Bowl, [0.0_f32; N], kernel, generator(1))?;
    let mut moments = Moments::new();
    repeated(probe, |steps| sample(&mut chain, steps, &mut moments));
    (0..N).try_for_each(|i| probe.read(|| moments.mean(i).zip(moments.sd(i))))
}

fn race_pumps(probe: &mut Probe) -> Result<(), Error> {
    let mut chain =
        Chain::with_kernel(pumps::log::<f32>(), pumps::start(), pumps::kernel(), generator(1))?;
    let sink = |state: &pumps::State<f32>| _ = black_box(state);
    repeated(probe, |sweeps| chain.sample(sweeps as usize, sink));
    probe.keep(*chain.position());
    Ok(())
}

fn race_calibrate(probe: &mut Probe) -> Result<(), Error> {
    calibrate_by_default(probe, 0).map(drop)
}

/// Times the draws after warm-up, and gives the slowest parameter's ESS for each.
pub fn calibrate_by_default(probe: &mut Probe, seed: u64) -> Result<f32, Error> {
    use calibrate::{BOUNDS, CHWIRUT2, START};
    let mut chain = Chain::constrained(CHWIRUT2, START, BOUNDS, seed)?;
    let mut summary = Summary::new();
    chain.warm_up(10_000);
    for _ in 0..CALIBRATE_DRAWS / 100 {
        probe.call(|| chain.sample(100, &mut summary));
    }
    probe.units = CALIBRATE_DRAWS;
    let mut ess = f32::MAX;
    for estimate in summary.estimates() {
        probe.keep(estimate?);
        ess = ess.min(estimate?.ess);
    }
    Ok(ess / CALIBRATE_DRAWS as f32)
}
