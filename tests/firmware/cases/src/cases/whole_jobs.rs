//! The whole jobs, each timed as one call.

use crate::probe::{Bits, time};
use crate::{Kind, Probe};
use chainless::Error;
use core::hint::black_box;

cases! {
    Kind::LongJob => [job_calibrate],
    Kind::Job => [job_pumps, job_walk],
}

/// Counts the run whose time is the median over the first `SEEDS` seeds.
fn median<const SEEDS: usize, V: Bits>(
    probe: &mut Probe,
    job: fn(u64) -> Result<V, Error>,
) -> Result<(), Error> {
    let mut times = [0; SEEDS];
    for (seed, ticks) in (0..).zip(&mut times) {
        let means;
        (means, *ticks) = time(|| black_box(job)(seed));
        probe.keep(means?);
    }
    // Sorting would link a panic.
    let rank = |ticks| times.iter().filter(|&&other| other < ticks).count();
    let lower_half = times.into_iter().filter(|&ticks| rank(ticks) <= SEEDS / 2);
    probe.count(lower_half.max().unwrap_or(0));
    Ok(())
}

fn job_calibrate(probe: &mut Probe) -> Result<(), Error> {
    median::<{ jobs::SEEDS }, _>(probe, jobs::calibrate)
}

fn job_pumps(probe: &mut Probe) -> Result<(), Error> {
    median::<1, _>(probe, jobs::pumps::<f32>)
}

fn job_walk(probe: &mut Probe) -> Result<(), Error> {
    median::<1, _>(probe, jobs::walk::<f32>)
}
