//! The checks that every checked sink shares.
//!
//! A sink runs each check that its figures allow, in any order. The verdict keeps the root cause:
//! the problem that [`Problem::precedence`] puts first.

use crate::error::LEAST_ESS;
use crate::{Float, Problem, Refusal, math};

/// The fewest effective draws that outweigh one divergence. Chosen, to bound the missed mass near 1%.
pub(super) const DRAWS_PER_DIVERGENCE: u32 = 100;

/// A run of `DRIFT_DRAWS` or more that is worth under `DRIFT_ESS` is called drift. Both are chosen:
/// batch means give a free random walk an ESS below about this, however long it is.
const DRIFT_DRAWS: f64 = 1_000.0;
const DRIFT_ESS: f64 = 15.0;

/// How far a variance must stay from the ends of the float's range. Chosen, to leave room for the
/// sums of a few thousand squares that batch means keep.
const HEADROOM: f64 = 1e5;

/// The fewest steps of the float's grid that an sd must span. Rounding to a grid adds a twelfth of a
/// squared step to the variance, which is then 0.5% of it.
const LEAST_GRID_STEPS: f64 = 4.0;

/// The R-hat that always passes, as Vehtari et al. (2021) advise.
const SOUND_RHAT: f64 = 1.01;

/// The root cause among the problems found so far.
#[derive(Default)]
pub(crate) struct Verdict {
    root: Option<Refusal>,
    /// The parameter that the checks to come are about.
    pub parameter: Option<usize>,
}

impl Verdict {
    pub fn refuse(&mut self, problem: Problem) {
        if self.root.is_none_or(|root| problem.precedence() < root.problem.precedence()) {
            self.root = Some(Refusal::new(problem, self.parameter));
        }
    }

    pub fn refuse_if(&mut self, is_found: bool, problem: Problem) {
        if is_found {
            self.refuse(problem);
        }
    }

    pub fn refusal(&self) -> Option<Refusal> {
        self.root
    }

    pub fn result(&self) -> Result<(), Problem> {
        self.root.map_or(Ok(()), |root| Err(root.problem))
    }

    /// Checks that the float type can hold and resolve a quantity that varies.
    pub fn check_scale<T: Float>(&mut self, mean: T, variance: T) {
        let headroom = T::of(HEADROOM);
        let fits = variance > T::MIN_POSITIVE * headroom && variance < T::MAX / headroom;
        self.refuse_if(!fits, Problem::ExtremeScale);
        let least_sd = T::of(LEAST_GRID_STEPS) * T::EPSILON * mean.abs();
        self.refuse_if(math::sqrt(variance) < least_sd, Problem::CoarsePosition);
    }

    /// Checks that `count` draws are worth enough, and that their `divergences` are few beside that.
    pub fn check_ess<T: Float>(&mut self, ess: T, count: T, divergences: T) {
        // Each divergence may be a failed visit to a region that is missed, and a visit is worth about
        // one effective draw. A share of all steps would let a slow chain hide its few tries among
        // many draws. One alone may be chance.
        let are_many =
            divergences > T::ONE && divergences * T::from_u32(DRAWS_PER_DIVERGENCE) > ess;
        self.refuse_if(are_many, Problem::Divergent);
        self.refuse_if(ess < T::of(DRIFT_ESS) && count >= T::of(DRIFT_DRAWS), Problem::Drift);
        self.refuse_if(!is_enough(ess), Problem::LowEss);
    }
}

/// Whether `ess` is enough for an answer. NaN is not.
pub(crate) fn is_enough<T: Float>(ess: T) -> bool {
    ess >= T::from_u32(LEAST_ESS)
}

/// Whether `rhat` is too high, and the `chi_square` of the scatter behind it is beyond chance.
pub(crate) fn is_disagreement<T: Float>(rhat: T, chi_square: T, freedom: T) -> bool {
    !(rhat <= T::of(SOUND_RHAT) || chi_square <= chance_limit(freedom))
}

/// A fit to the value that χ² with these degrees of `freedom` exceeds about once in 5,000 times.
pub(crate) fn chance_limit<T: Float>(freedom: T) -> T {
    freedom + T::of(5.5) * math::sqrt(freedom) + T::of(7.5)
}
