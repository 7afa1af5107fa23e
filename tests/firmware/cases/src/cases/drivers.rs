//! A case for each driver and goal. A call is one step of each chain, with any look at the goal.

use crate::models::Bowl;
use crate::{Kind, Probe};
use chainless::chain::ConstrainedChain;
use chainless::estimate::Pool;
use chainless::kernel::{Auto, Constrained, GaussianWalk, Metropolis};
use chainless::run::{Chains, Decided, Ending, MaxMcse, MinEss, Until};
use chainless::sink::Probability;
use chainless::variate::generator;
use chainless::{Chain, Constraint, Error, Summary, target};
use core::hint::black_box;

cases! {
    Kind::Single => [
        default_until_ess,
        default_chains,
        walk_until_decided,
        walks_until_mcse,
    ],
}

const BOUNDS: [Constraint<f32>; 2] = [Constraint::Positive, Constraint::Between(-1.0, 2.0)];
const WALK: Metropolis<GaussianWalk<f32>> = Metropolis::new(GaussianWalk::new(1.7));

fn until_met(probe: &mut Probe, mut step: impl FnMut() -> Ending) -> Result<(), Error> {
    let met = (0..50_000_u32).find(|_| probe.call(&mut step) == Ending::Met);
    probe.keep(met.ok_or(Error::Argument("the goal was not met"))?);
    Ok(())
}

/// The default kernel with constraints, following a target that changes.
fn default_until_ess(probe: &mut Probe) -> Result<(), Error> {
    type Sampler = ConstrainedChain<Bowl, f32, 2>;
    let chain =
        in_static!(Sampler = Chain::idle(Bowl, [1.0; 2], Constrained::new(BOUNDS, Auto::new())));
    let summary = in_static!(Summary<f32, 2> = Summary::new());
    probe.once(|| chain.start([1.0; 2], generator(black_box(42))))?;
    for _ in 0..black_box(2) {
        probe.once(|| chain.update_target(|_| summary.clear()));
        let mut until = Until::new(MinEss(400.0));
        until_met(probe, || until.run(1, chain, summary))?;
        probe.read(|| summary.estimate(0).ok())?;
    }
    Ok(())
}

/// Two constrained chains from dispersed starts, built on the stack.
fn default_chains(probe: &mut Probe) -> Result<(), Error> {
    let mut chains: Chains<_, 2> =
        probe.once(|| Chains::constrained(Bowl, [1.0; 2], BOUNDS, black_box(42)))?;
    for _ in 0..1_000 {
        probe.call(|| chains.warm_up(1));
    }
    chains.iter().for_each(|chain| probe.keep(*chain.position()));
    Ok(())
}

fn walk_until_decided(probe: &mut Probe) -> Result<(), Error> {
    let mut chain = Chain::with_kernel(Bowl, [0.0_f32; 2], WALK, generator(black_box(42)))?;
    let alarm = in_static!(Probability<f32> = Probability::new());
    let mut until = Until::new(Decided { event: |x: &[f32; 2]| x[0] > 1.0, threshold: 0.1 });
    until_met(probe, || until.run(1, &mut chain, alarm))?;
    probe.read(|| alarm.estimate().ok())
}

fn walks_until_mcse(probe: &mut Probe) -> Result<(), Error> {
    let summaries = in_static!([Summary<f32, 2>; 4] = [const { Summary::new() }; 4]);
    let mut chains = probe
        .once(|| Chains::with_kernel(Bowl, [0.0; 2], WALK, black_box(42), target::disperse))?;
    probe.once(|| chains.update_target(|_| ()));
    let mut until = Until::new(MaxMcse([0.04; 2]));
    until_met(probe, || until.run_all(1, &mut chains, summaries))?;
    probe.once(|| chains.warm_up(1));
    probe.once(|| chains.sample(1, summaries));
    probe.read(|| Pool::new(summaries).estimate(black_box(1)).ok())
}
