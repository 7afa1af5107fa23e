//! Whether an estimate is right.

use crate::reference::{Marginal, Reference};
use chainless::Estimate;

/// An answer is wrong if a mean is off by more than this many sds,
const MEAN_LIMIT: f64 = 0.2;
/// or if `q05` or `q95` misplaces more than this much of the mass.
const MASS_LIMIT: f64 = 0.05;
/// An sd that is off by more than this fraction is counted apart.
const SD_LIMIT: f64 = 0.2;

/// The parts of an estimate that are judged.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub mean: f64,
    pub sd: f64,
    pub q05: f64,
    pub q95: f64,
}

impl From<Estimate<f32>> for Claim {
    fn from(Estimate { mean, sd, q05, q95, .. }: Estimate<f32>) -> Self {
        Self { mean: mean.into(), sd: sd.into(), q05: q05.into(), q95: q95.into() }
    }
}

impl Claim {
    /// The mean's error in sds, and the masses below `q05` and `q95`.
    fn errors(&self, truth: &Marginal) -> [f64; 3] {
        let shift = truth.alignment(self.mean);
        let [low, high] = [self.q05, self.q95].map(|quantile| truth.mass_below(quantile + shift));
        [(self.mean + shift - truth.mean) / truth.sd, low, high]
    }

    fn is_right(&self, truth: &Marginal) -> bool {
        // A quantile that lies too far out cannot misplace more than the 5% beyond it.
        let [mean, low, high] = self.errors(truth);
        (self.q05 + self.q95).is_finite()
            && mean.abs() <= MEAN_LIMIT
            && low <= 0.05 + MASS_LIMIT
            && high >= 0.95 - MASS_LIMIT
    }

    fn has_right_sd(&self, truth: &Marginal) -> bool {
        (self.sd / truth.sd - 1.0).abs() <= SD_LIMIT
    }

    /// This claim beside the truth, for a person to read.
    pub fn against(&self, truth: &Marginal) -> String {
        let [error, low, high] = self.errors(truth);
        format!(
            "{:.5e} ± {:.2e} for {:.5e} ± {:.2e} (mean {error:+.2} sd, sd ×{:.2}, q05 at {low:.3}, \
             q95 at {high:.3})",
            self.mean,
            self.sd,
            truth.mean,
            truth.sd,
            self.sd / truth.sd,
        )
    }
}

/// The parameters that a run got wrong, by index.
#[derive(Debug, Default, PartialEq)]
pub struct Verdict {
    pub wrong: Vec<usize>,
    pub sd_off: Vec<usize>,
}

/// Judges the claims that were made. There is no verdict without a confirmed reference.
pub fn judge(claims: &[Option<Claim>], reference: &Reference) -> Option<Verdict> {
    let mut verdict = Verdict::default();
    for (i, (claim, truth)) in claims.iter().zip(&reference.marginals).enumerate() {
        let Some(claim) = claim.filter(|_| !truth.fills_circle()) else { continue };
        if !claim.is_right(truth) {
            verdict.wrong.push(i);
        }
        if reference.sd_confirmed[i] && !claim.has_right_sd(truth) {
            verdict.sd_off.push(i);
        }
    }
    reference.confirmed.then_some(verdict)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::TAU;

    /// For a uniform distribution on (0, 1).
    const EXACT: Claim = Claim { mean: 0.5, sd: 0.2887, q05: 0.05, q95: 0.95 };

    fn uniform(angle: bool) -> Reference {
        let marginal = Marginal::of((0..=1_000).map(|i| f64::from(i) / 1e3).collect(), angle);
        Reference {
            marginals: vec![marginal],
            confirmed: true,
            sd_confirmed: vec![true],
            particles: 0,
        }
    }

    fn faults(claim: Claim, angle: bool) -> [usize; 2] {
        let verdict = judge(&[Some(claim)], &uniform(angle)).unwrap();
        [verdict.wrong.len(), verdict.sd_off.len()]
    }

    #[test]
    fn claims_just_inside_the_limits_pass() {
        assert_eq!(faults(Claim { mean: 0.555, sd: 0.34, q05: 0.098, q95: 0.902 }, false), [0, 0]);
    }

    #[test]
    fn each_fault_is_caught_alone() {
        for claim in [
            Claim { mean: 0.56, ..EXACT },
            Claim { mean: 0.44, ..EXACT },
            Claim { mean: f64::NAN, ..EXACT },
            Claim { q05: 0.102, ..EXACT },
            Claim { q05: f64::NAN, ..EXACT },
            Claim { q95: 0.898, ..EXACT },
        ] {
            assert_eq!(faults(claim, false), [1, 0], "{claim:?}");
        }
        for sd in [0.23, 0.35, f64::NAN] {
            assert_eq!(faults(Claim { sd, ..EXACT }, false), [0, 1], "{sd}");
        }
    }

    #[test]
    fn only_an_angle_may_be_a_turn_away() {
        let turned = Claim { mean: 0.5 + TAU, q05: 0.05 + TAU, q95: 0.95 + TAU, ..EXACT };
        assert_eq!(faults(turned, true), [0, 0]);
        assert_eq!(faults(turned, false), [1, 0]);
    }

    #[test]
    fn an_unconfirmed_reference_passes_nothing() {
        assert_eq!(judge(&[Some(EXACT)], &Reference { confirmed: false, ..uniform(false) }), None);
    }
}
