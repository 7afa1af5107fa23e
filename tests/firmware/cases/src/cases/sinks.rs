//! A case for each sink. A call records one draw, of four parameters where the sink takes several.

use crate::models::Bowl;
use crate::{Kind, Probe};
use chainless::kernel::{GaussianWalk, Metropolis};
use chainless::sink::{
    Acceptance, Autocorrelation, Best, Counts, Covariance, Ess, Map, Modes, Moments, Probability,
    Quantiles, Thin, Trace,
};
use chainless::variate::{generator, unit};
use chainless::{Chain, Error, Summary};
use core::hint::black_box;

cases! {
    Kind::Single => [
        summary,
        moments,
        covariance,
        autocorrelation,
        ess,
        quantiles,
        counts,
        probability,
        trace,
        modes,
        walk_with_small_sinks,
    ],
}

type Draw = [f32; 4];

/// Gives `push` correlated, bell-shaped draws from a source that takes little flash.
fn feed(probe: &mut Probe, mut push: impl FnMut(&Draw)) {
    let rng = &mut generator(black_box(1));
    let mut draw = [0.0; 4];
    for _ in 0..5_000 {
        for x in &mut draw {
            *x = 0.6 * *x + unit::<f32>(rng) - 0.5;
        }
        probe.call(|| push(&draw));
    }
}

/// An index that the optimiser cannot prove to be in range.
fn index() -> usize {
    black_box(1)
}

fn summary(probe: &mut Probe) -> Result<(), Error> {
    let sink = in_static!(Summary<f32, 4> = Summary::new());
    probe.once(|| sink.clear());
    feed(probe, |draw| sink.push(draw));
    probe.read(|| sink.estimate(index()).ok())?;
    probe.read(|| Some(sink.provisional(index())))?;
    probe.read(|| sink.quantile(index(), black_box(0.3)))?;
    probe.read(|| sink.marginals()[0].estimate().ok())
}

fn moments(probe: &mut Probe) -> Result<(), Error> {
    let sink = in_static!(Moments<f32, 4> = Moments::new());
    probe.once(|| sink.clear());
    feed(probe, |draw| sink.push(draw));
    probe.read(|| sink.mean(index()).zip(sink.sd(index())))
}

fn covariance(probe: &mut Probe) -> Result<(), Error> {
    let sink = in_static!(Covariance<f32, 4> = Covariance::new());
    probe.once(|| sink.clear());
    feed(probe, |draw| sink.push(draw));
    probe.read(|| sink.covariance(index(), index()))?;
    probe.read(|| sink.correlation(index(), index() + 1))
}

fn autocorrelation(probe: &mut Probe) -> Result<(), Error> {
    let sink = in_static!(Autocorrelation<f32, 4, 8> = Autocorrelation::new());
    probe.once(|| sink.clear());
    feed(probe, |draw| sink.push(draw));
    probe.read(|| sink.at(index(), index()))
}

fn ess(probe: &mut Probe) -> Result<(), Error> {
    let sink = in_static!(Ess<f32, 4> = Ess::new());
    probe.once(|| sink.clear());
    feed(probe, |draw| sink.push(draw));
    probe.read(|| sink.ess(index()).zip(sink.mcse(index())))
}

fn quantiles(probe: &mut Probe) -> Result<(), Error> {
    let sink = in_static!(Quantiles<f32, 4> = Quantiles::new());
    probe.once(|| sink.clear());
    feed(probe, |draw| sink.push(draw));
    probe.read(|| sink.quantile(index(), black_box(0.3)))
}

fn counts(probe: &mut Probe) -> Result<(), Error> {
    let sink = in_static!(Counts<f32, 8> = Counts::new());
    probe.once(|| sink.clear());
    feed(probe, |draw| sink.push((3.0 * draw[0] + 4.0) as usize));
    probe.read(|| sink.mode().ok())?;
    probe.read(|| sink.probability(index() + 2).ok())?;
    probe.read(|| Some(sink.credible_set(black_box(0.9)).ok()?.sum::<usize>()))
}

fn probability(probe: &mut Probe) -> Result<(), Error> {
    let sink = in_static!(Probability<f32> = Probability::new());
    probe.once(|| sink.clear());
    feed(probe, |draw| sink.push(draw[0] > 0.2));
    probe.read(|| sink.estimate().ok())
}

fn trace(probe: &mut Probe) -> Result<(), Error> {
    let sink = in_static!(Trace<Draw, 64> = Trace::new());
    probe.once(|| sink.clear());
    feed(probe, |draw| sink.push(draw));
    probe.read(|| Some((*sink.draws().last()?, sink.stride())))
}

/// The sinks that need a chain behind them. A call includes a step of a random walk.
fn walk_with_small_sinks(probe: &mut Probe) -> Result<(), Error> {
    let kernel = Metropolis::new(GaussianWalk::new(1.2));
    let mut chain = Chain::with_kernel(Bowl, [0.0_f32; 4], kernel, generator(black_box(1)))?;
    let acceptance = in_static!(Acceptance = Acceptance::new());
    let best = in_static!(Best<Draw, f32> = Best::new());
    let positive = in_static!(Probability<f32> = Probability::new());
    let mut thin = Thin::new(black_box(2))?;
    for _ in 0..5_000 {
        let event = Map::new(|x: &Draw| (x[0] > 0.0, x[0]), &mut *positive);
        probe.call(|| chain.sample(1, (&mut *acceptance, &mut *best, thin.feed(event))));
    }
    probe.read(|| acceptance.rate())?;
    probe.read(|| best.draw().copied().zip(best.log_density()))?;
    probe.read(|| positive.estimate().ok())
}

fn modes(probe: &mut Probe) -> Result<(), Error> {
    let sink = in_static!(Modes<f32, 4> = Modes::new());
    probe.once(|| sink.clear());
    let side = |x: f32| if x > 0.0 { 9.0 } else { -9.0 };
    feed(probe, |&[a, b, c, d]| sink.push(&[a + side(b), b, c, d]));
    probe.read(|| {
        let mode = *sink.estimate().ok()?.get(index())?;
        Some((mode.weight.probability, (mode.centre, mode.spread)))
    })
}
