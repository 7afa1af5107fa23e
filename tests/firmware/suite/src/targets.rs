//! What the project sets out to meet, whatever today's figures are.

use crate::chip::Chip::{self, M0, M4F, Microbit};
use crate::chip::Opt::{Fast, Small};
use crate::figures::{Cost, Figures};
use cases::{Probe, calibrate_by_default, calibrate_by_oracle};

pub enum Limit {
    AtMost(f64),
    /// How many times smaller than the baseline the figure must be.
    TimesFewer(f64),
}

/// A figure is `None` if its case did not run.
pub struct Target {
    pub name: &'static str,
    pub limit: Limit,
    pub figure: Option<f64>,
    pub baseline: Option<f64>,
}

/// The median ESS of a draw. It varies by a quarter between seeds, and the host has the chips' bits.
fn efficiency(run: fn(&mut Probe, u64) -> Result<f32, chainless::Error>) -> f64 {
    // A refusal is worth nothing.
    let mut runs: [f32; 31] =
        std::array::from_fn(|seed| run(&mut Probe::default(), seed as u64).unwrap_or(0.0));
    runs.sort_by(f32::total_cmp);
    runs[runs.len() / 2].into()
}

#[rustfmt::skip]
pub fn all(figures: &Figures) -> Vec<Target> {
    use Limit::{AtMost, TimesFewer};
    const KIB: f64 = 1024.0;

    let small = |case, of: fn(Cost) -> f64| figures.cost(case, M4F, Small).map(of);
    let either = |case, of: fn(Cost) -> f64| Some(small(case, of)?.max(of(figures.cost(case, M4F, Fast)?)));
    let mean = |case, chip: Chip| figures.cost(case, chip, Fast).map(|cost| cost.mean);
    let better = |a, b| Some(mean(a, M0)?.min(mean(b, M0)?));
    let draw = |case| Some(mean(case, M4F)? - mean("race_loop", M4F)?);
    let ours = |chip| Some(mean("race_calibrate", chip)? / efficiency(calibrate_by_default));
    let oracle = |chip| Some(mean("oracle_calibrate", chip)? / efficiency(calibrate_by_oracle));

    let alone = |name, limit, figure| Target { name, limit, figure, baseline: None };
    let race = |name, limit, figure: Option<f64>, baseline: Option<f64>| {
        Target { name, limit, figure: baseline.and(figure), baseline }
    };
    vec![
        alone("Default chain and `Summary`, N = 4: flash", AtMost(24.0 * KIB), figures.default_flash),
        alone("Default chain and `Summary`, N = 4: statics", AtMost(7.0 * KIB), small("default_with_summary", |c| c.ram)),
        alone("Default chain and `Summary`, N = 4: stack", AtMost(2.0 * KIB), small("default_with_summary", |c| c.stack)),
        alone("Default chain and `Summary`, N = 4: worst step", AtMost(50_000.0), either("default_with_summary", |c| c.worst)),
        alone("Adaptive walk and moments, N = 4: flash", AtMost(10.0 * KIB), small("adaptive_with_moments", |c| c.flash)),
        alone("Adaptive walk and moments, N = 4: statics", AtMost(600.0), small("adaptive_with_moments", |c| c.ram)),
        alone("Walk and moments, N = 2: flash", AtMost(5.0 * KIB), small("walk_with_moments", |c| c.flash)),
        alone("Walk and moments, N = 2: statics", AtMost(160.0), small("walk_with_moments", |c| c.ram)),
        alone("Starting a 16 KiB chain: stack", AtMost(2.0 * KIB), either("default_16k_start", |c| c.stack)),
        alone("NUTS on eight schools, with moments: statics", AtMost(3.0 * KIB), either("nuts_schools", |c| c.ram)),
        alone("NUTS on eight schools: statics and stack on the M0", AtMost(16.0 * KIB), figures.cost("nuts_schools", Microbit, Fast).map(|c| c.ram + c.stack)),
        race("Walk and moments, N = 2: a step", AtMost(90.0), mean("race_walk_2", M4F), mean("rand_distr_walk_2", M4F)),
        race("Walk and moments, N = 8: a step", AtMost(240.0), mean("race_walk_8", M4F), mean("rand_distr_walk_8", M4F)),
        race("Walk and moments, N = 2: a step on the M0", TimesFewer(2.5), mean("race_walk_2", M0), better("rand_distr_walk_2", "polar_walk_2")),
        race("Walk and moments, N = 8: a step on the M0", TimesFewer(2.5), mean("race_walk_8", M0), better("rand_distr_walk_8", "polar_walk_8")),
        race("A normal draw", AtMost(25.0), draw("race_normal"), draw("rand_distr_normal")),
        race("A gamma draw, with its constructor", AtMost(90.0), draw("race_gamma"), draw("rand_distr_gamma")),
        alone("`Summary` over 40,000 draws: a draw of a parameter", AtMost(200.0), mean("race_summary", M4F)),
        race("calibrate: an effective draw", TimesFewer(6.0), ours(M4F), oracle(M4F)),
        race("calibrate: an effective draw on the M0", TimesFewer(4.0), ours(M0), oracle(M0)),
        race("pumps: a sweep", TimesFewer(4.0), mean("race_pumps", M4F), mean("rand_distr_pumps", M4F)),
    ]
}
