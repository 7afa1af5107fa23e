//! Cases for snapshots and frames. A call is one save, and the occasional call is a restore.
//!
//! The bytes are among the results, so every chip must write the host's.

use crate::models::Bowl;
use crate::{Kind, Probe};
use chainless::chain::{DefaultChain, Resumed};
use chainless::estimate::{EstimateFrame, Marginal};
use chainless::kernel::{
    AdaptiveWalk, Auto, Block, Constrained, FiniteState, GaussianWalk, Hmc, Kernel, Metropolis,
    Nuts, RandomScan, Slice, Sweep, Tempering,
};
use chainless::sink::{Acceptance, Autocorrelation, Covariance, Probability, Quantiles};
use chainless::snapshot::{Stored, unframe};
use chainless::variate::generator;
use chainless::{Chain, Constraint, Error, Snapshot, Summary};
use core::hint::black_box;

cases! {
    Kind::Single => [
        snapshot_default,
        snapshot_16k,
        snapshot_walk,
        snapshot_combinators,
        snapshot_gradients,
        snapshot_tempering,
        snapshot_sinks,
        snapshot_frames,
    ],
    Kind::Double => [snapshot_f64],
}

fn keep(probe: &mut Probe, bytes: &[u8]) {
    bytes.iter().for_each(|&byte| probe.keep(u32::from(byte)));
}

/// Warms up in legs, each from the snapshot of the last.
fn sleep_and_wake<D, S: Stored + Copy, K: Stored + Kernel<S, D>>(
    probe: &mut Probe,
    chain: &mut Chain<D, S, K>,
    leg: usize,
    buffer: &mut [u8],
) -> Result<(), Error> {
    chain.start(*chain.position(), generator(black_box(42)))?;
    for _ in 0..black_box(5) {
        chain.warm_up(leg);
        let bytes = probe.call(|| chain.save(buffer))?;
        keep(probe, bytes);
        chain.warm_up(7);
        probe.read(|| (chain.restore(bytes) == Ok(Resumed::AsSaved)).then_some(true))?;
    }
    Ok(())
}

/// Runs [`sleep_and_wake`] with the chain and its buffer in statics.
macro_rules! chain_case {
    ($probe:ident, $leg:literal, $state:ty = $start:expr, $kernel:ty = $value:expr) => {{
        type Sampler = Chain<Bowl, $state, $kernel>;
        let chain = in_static!(Sampler = Chain::idle(Bowl, $start, $value));
        let buffer = in_static!([u8; Sampler::MAX_BYTES] = [0; _]);
        sleep_and_wake($probe, chain, $leg, buffer)
    }};
}

fn keep_and_restore(
    probe: &mut Probe,
    sink: &mut impl Snapshot,
    buffer: &mut [u8],
) -> Result<(), Error> {
    let bytes = probe.call(|| sink.save(buffer))?;
    keep(probe, bytes);
    probe.once(|| sink.restore(bytes))
}

/// `default_with_summary`, with snapshots of both.
fn snapshot_default(probe: &mut Probe) -> Result<(), Error> {
    let chain = in_static!(DefaultChain<Bowl, f32, 4> = Chain::idle(Bowl, [0.0; 4], Auto::new()));
    let summary = in_static!(Summary<f32, 4> = Summary::new());
    let buffer = in_static!([u8; Summary::<f32, 4>::MAX_BYTES] = [0; _]);
    sleep_and_wake(probe, chain, 437, buffer)?;
    chain.sample(1_000, &mut *summary);
    keep_and_restore(probe, summary, buffer)?;
    probe.keep(summary.estimate(black_box(0))?);
    Ok(())
}

/// It does not warm up, so the stack is that of starting, saving and restoring into an idle chain.
fn snapshot_16k(probe: &mut Probe) -> Result<(), Error> {
    type Sampler = DefaultChain<Bowl, f32, 21>;
    let [chain, woken] =
        in_static!([Sampler; 2] = [const { Chain::idle(Bowl, [0.0; 21], Auto::new()) }; 2]);
    let buffer = in_static!([u8; Sampler::MAX_BYTES] = [0; _]);
    chain.start([1.0; 21], generator(black_box(42)))?;
    let bytes = probe.call(|| chain.save(buffer))?;
    probe.once(|| woken.restore(bytes))?;
    probe.keep(*woken.position());
    Ok(())
}

fn snapshot_f64(probe: &mut Probe) -> Result<(), Error> {
    chain_case!(probe, 150, [f64; 2] = [0.0; 2], Auto<f64, 2> = Auto::new())
}

fn snapshot_walk(probe: &mut Probe) -> Result<(), Error> {
    type Walk = Metropolis<GaussianWalk<f32>>;
    chain_case!(probe, 50, [f32; 2] = [0.0; 2], Walk = Metropolis::new(GaussianWalk::new(1.7)))
}

fn snapshot_combinators(probe: &mut Probe) -> Result<(), Error> {
    let buffer = in_static!([u8; 1024] = [0; _]);
    let bounds = [Constraint::Positive, Constraint::Periodic(-3.0, 3.0)];
    let kernel = RandomScan::new((
        Constrained::new(bounds, AdaptiveWalk::new()),
        Block::span::<1, 1>(Sweep::new([Block::scalar(Slice::diagonal())])),
    ));
    sleep_and_wake(probe, &mut Chain::idle(Bowl, [1.0_f32; 2], kernel), 50, buffer)?;
    let kernel = FiniteState::new(&[[0.5_f32; 2]; 2]);
    sleep_and_wake(probe, &mut Chain::idle([1.0_f32, 3.0], 0, kernel), 50, buffer)
}

fn snapshot_gradients(probe: &mut Probe) -> Result<(), Error> {
    type Both = (Nuts<f32, 2>, Hmc<f32, 2, 256, [f32; 2]>);
    chain_case!(probe, 12, [f32; 2] = [1.0; 2], Both = (Nuts::new(), Hmc::diagonal()))
}

fn snapshot_tempering(probe: &mut Probe) -> Result<(), Error> {
    type Ladder = Tempering<AdaptiveWalk<f32, 2>, [f32; 2], f32, 4>;
    chain_case!(
        probe,
        150,
        [f32; 2] = [0.0; 2],
        Ladder = Tempering::new([const { AdaptiveWalk::new() }; 4])
    )
}

fn wavy(i: u32) -> [f32; 3] {
    [7_919, 104_729, 15_485_863]
        .map(|prime: u32| (i.wrapping_mul(i).wrapping_mul(prime) % 1_009) as f32)
}

fn snapshot_sinks(probe: &mut Probe) -> Result<(), Error> {
    type Sinks = (
        Covariance<f32, 3>,
        Quantiles<f32, 3>,
        Autocorrelation<f32, 3, 4>,
        Probability<f32>,
        Acceptance,
    );
    let sinks = in_static!(
        Sinks = (
            Covariance::new(),
            Quantiles::new(),
            Autocorrelation::new(),
            Probability::new(),
            Acceptance::new()
        )
    );
    for x in (0..black_box(300)).map(wavy) {
        sinks.0.push(&x);
        sinks.1.push(&x);
        sinks.2.push(&x);
        sinks.3.push(x[0] > 500.0);
    }
    keep_and_restore(probe, sinks, in_static!([u8; Sinks::MAX_BYTES] = [0; _]))
}

/// A call is an estimate frame. The occasional calls frame a summary, and read both as a gateway would.
fn snapshot_frames(probe: &mut Probe) -> Result<(), Error> {
    let summary = in_static!(Summary<f32, 3> = Summary::new());
    (0..black_box(1_000)).for_each(|i| summary.push(&wavy(i)));
    let mut payload = [0; 51];
    probe.call(|| summary.estimate_frame(black_box(7), &mut payload).map(drop))?;
    keep(probe, &payload);
    probe.read(|| {
        let frame = EstimateFrame::<f32>::open(unframe(&mut payload).ok()?).ok()?;
        Some(frame.estimates().last()?.ok()?.mean)
    })?;
    let buffer = in_static!([u8; Summary::<f32, 3>::MAX_FRAME_BYTES] = [0; _]);
    probe.once(|| summary.save_frame(buffer).map(drop))?;
    probe.read(|| Some(Marginal::<f32>::all_in(unframe(buffer).ok()?).ok()?.next()?.count()))
}
