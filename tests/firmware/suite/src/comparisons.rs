//! The same work with chainless and with `rand_distr`, on the Cortex-M4F.

use crate::chip::{Chip::M4F, Opt::Fast};
use crate::figures::Figures;
use cases::{Probe, calibrate_by_default, calibrate_by_oracle};

/// The name of some work, and its instructions with chainless and without, if both cases ran.
pub type Comparison = (&'static str, Option<(f64, f64)>);

pub fn all(figures: &Figures) -> [Comparison; 3] {
    let mean = |case| figures.cost(case, M4F, Fast).map(|cost| cost.mean);
    let pair = |ours, theirs| mean(ours).zip(mean(theirs));
    let effective = |(ours, theirs): (f64, f64)| {
        (ours / efficiency(calibrate_by_default), theirs / efficiency(calibrate_by_oracle))
    };
    [
        ("A step of a walk with moments, N = 2", pair("race_walk", "rand_distr_walk")),
        ("A Gibbs sweep of pumps", pair("race_pumps", "rand_distr_pumps")),
        (
            "An effective draw of calibrate",
            pair("race_calibrate", "oracle_calibrate").map(effective),
        ),
    ]
}

/// The median ESS of a draw. It varies by a quarter between seeds, and the host has the chips' bits.
fn efficiency(run: fn(&mut Probe, u64) -> Result<f32, chainless::Error>) -> f64 {
    // A refusal is worth nothing.
    let mut runs: [f32; 31] =
        std::array::from_fn(|seed| run(&mut Probe::default(), seed as u64).unwrap_or(0.0));
    runs.sort_by(f32::total_cmp);
    runs[runs.len() / 2].into()
}
