//! The chainless side of each speed target. `baselines` has the other side.

use crate::models::{Bowl, calibrate, pumps};
use crate::{Kind, Probe};
use chainless::chain::{DefaultChain, Step};
use chainless::kernel::{Auto, GaussianWalk, Kernel, Metropolis};
use chainless::sink::Moments;
use chainless::variate::{Gamma, Variate, generator, standard_normal};
use chainless::{Chain, DefaultRng, Error, Sink, Summary, math};
use core::hint::black_box;

cases! {
    Kind::Race => [
        race_loop,
        race_normal,
        race_gamma,
        race_walk_2,
        race_walk_8,
        race_pumps,
        race_summary,
        race_calibrate,
    ],
}

pub const REPEATS: u32 = 4_000;
pub const CALIBRATE_DRAWS: u32 = 40_000;

/// Times one call that takes [`REPEATS`] steps, so that the mean is that of a step.
pub fn repeated<V>(probe: &mut Probe, work: impl FnOnce(u32) -> V) -> V {
    probe.units = REPEATS;
    probe.call(|| work(black_box(REPEATS)))
}

/// Times a loop of draws. Each is given a gamma shape that the optimiser cannot see.
pub fn draws(probe: &mut Probe, draw: impl Fn(&mut DefaultRng, f32) -> f32) -> Result<(), Error> {
    let last = repeated(probe, |count| {
        let mut rng = generator(black_box(1));
        (0..count).fold(0.0, |_, _| black_box(draw(&mut rng, black_box(6.2))))
    });
    probe.keep(last);
    Ok(())
}

/// The best step for a random walk on a [`Bowl`].
pub fn best_step(dimension: usize) -> f32 {
    black_box(2.38 / math::sqrt(dimension as f32))
}

/// The loop alone, which is subtracted from a variate's count.
fn race_loop(probe: &mut Probe) -> Result<(), Error> {
    draws(probe, |_, shape| shape)
}

fn race_normal(probe: &mut Probe) -> Result<(), Error> {
    draws(probe, |rng, _| standard_normal(rng))
}

fn race_gamma(probe: &mut Probe) -> Result<(), Error> {
    draws(probe, |rng, shape| Gamma::new(shape, 1.0).map_or(f32::NAN, |gamma| gamma.sample(rng)))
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

fn walk<const N: usize>(probe: &mut Probe) -> Result<(), Error> {
    let kernel = Metropolis::new(GaussianWalk::new(best_step(N)));
    let mut chain = Chain::with_kernel(Bowl, [0.0_f32; N], kernel, generator(1))?;
    let mut moments = Moments::new();
    repeated(probe, |steps| sample(&mut chain, steps, &mut moments));
    (0..N).try_for_each(|i| probe.read(|| moments.mean(i).zip(moments.sd(i))))
}

fn race_walk_2(probe: &mut Probe) -> Result<(), Error> {
    walk::<2>(probe)
}

fn race_walk_8(probe: &mut Probe) -> Result<(), Error> {
    walk::<8>(probe)
}

fn race_pumps(probe: &mut Probe) -> Result<(), Error> {
    let mut chain =
        Chain::with_kernel(pumps::log::<f32>(), pumps::start(), pumps::kernel(), generator(1))?;
    let sink = |state: &pumps::State<f32>| _ = black_box(state);
    repeated(probe, |sweeps| chain.sample(sweeps as usize, sink));
    probe.keep(*chain.position());
    Ok(())
}

/// Times a sink apart from the chain that feeds it.
struct Timed<'a, A>(&'a mut Probe, A);

impl<S, A: Sink<S>> Sink<S> for Timed<'_, A> {
    fn record(&mut self, draw: &S, step: &Step) {
        self.0.call(|| self.1.record(draw, step));
    }
}

/// The mean is for one parameter of one of the default chain's draws.
fn race_summary(probe: &mut Probe) -> Result<(), Error> {
    let chain = in_static!(DefaultChain<Bowl, f32, 4> = Chain::idle(Bowl, [0.0; 4], Auto::new()));
    let summary = in_static!(Summary<f32, 4> = Summary::new());
    chain.start([0.0; 4], generator(42))?;
    chain.warm_up(10_000);
    chain.sample(40_000, Timed(probe, &mut *summary));
    probe.units = 4 * 40_000;
    probe.keep(summary.estimate(0)?);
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
