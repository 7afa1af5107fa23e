//! How the default kernel's warm-up shares its steps between fitting and searching.

use super::{Auto, Probation};
use crate::kernel::adapt::adaptation::is_lost;
use crate::kernel::adapt::mode_search::NewMode;
use crate::kernel::base::{Outcome, Point};
use crate::kernel::sampler::independence::{Kind, TailCheck};
use crate::{Float, Rng, Target};

/// The mode search gets two steps in five for this many steps a parameter, the advised warm-up, and
/// one in ten after that.
const EAGER_SEARCH: u32 = 2_500;
/// Above this acceptance the fit can spare three steps in four for a search that has far to go. Fitted.
const AMPLE_ACCEPTANCE: f64 = 0.6;
/// A draw with this excess log-weight is on a peak too unlike the fit for small steps to mend it. Fitted.
const STRANGE_EXCESS: f64 = 8.0;

// What becomes of a new mode, by the log of its odds against all the known ones. Those odds are rough,
// so each limit has a fitted margin.

/// From here the chain moves to it and forgets the others, which the search can find again. The second
/// applies when the mixture is full.
const DOMINANT: [f64; 2] = [12.0, 5.0];
/// From here it has about 8% of the mass, and warm-up waits for the chain to jump into it.
const HEAVY: f64 = -2.5;
/// From here it has about 1% of the mass, and estimates are refused if there is no room for it.
const NOTABLE: f64 = -5.0;
/// Below this it is ignored.
const NEGLIGIBLE: f64 = -9.0;

/// The weight that the component of a heavy mode starts with, and the jumps that are awaited. Fitted.
const HEAVY_ENTRY: (f64, u8) = (0.3, 2);
/// The same for a lighter mode, which is jumped into too seldom to wait for.
const LIGHT_ENTRY: (f64, u8) = (0.05, 0);

impl<T: Float, const N: usize> Auto<T, N> {
    pub(super) fn warm_up(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Outcome {
        let (is_moved, log_density) =
            (point.revision() != self.revision, point.log_density(target));
        if is_moved {
            // Another kernel has changed the state, and with it every log-density that was known.
            self.sampler.is_shared = true;
            self.modes.forget_log_density();
        }
        if self.is_searching() {
            let outcome = self.search.step(point, target, rng);
            if self.search.has_converged() {
                let log_density = point.log_density(target);
                self.start_mixture(point.position(), log_density);
            }
            return outcome;
        }
        if is_moved && log_density.is_finite() {
            self.fit.take_as_median(point.position(), log_density);
        }
        self.age = self.age.checked_add(1).unwrap_or(u32::MAX / 2);
        if !self.is_mode_searchs_turn() {
            return self.refine(point, target, rng);
        }
        if let Some(mode) = self.modes.step(&mut self.search, &self.fit, log_density, target, rng) {
            self.admit(mode, point);
        }
        Outcome::NONE
    }

    /// Keeps the mixture on probation if it may still be of use, and otherwise searches afresh.
    pub(super) fn meet_new_data(&mut self, x: &[T; N], log_density: T) {
        if self.is_searching() {
            self.search.forget_log_density();
        } else if !self.restart_if_lost(x, log_density, self.overflowed) {
            self.fit.take_as_median(x, log_density);
            self.fit.reopen();
            self.tail.forget_mean();
            self.modes.cancel();
            self.probation.begin(Self::DIMENSION, self.fit.acceptance());
        }
    }

    /// Starts a mixture with the shape that the coordinate search has found, at its draw `x`.
    fn start_mixture(&mut self, x: &[T; N], log_density: T) {
        self.fit.start(&self.search.estimate, x, log_density);
        self.modes.forget_returns();
        self.tail = TailCheck::UNKNOWN;
        (self.age, self.probation, self.overflowed) = (0, Probation::NONE, false);
    }

    /// Drops the mixture, and says so, if it [is lost](is_lost). The search then starts from `x` with
    /// the shape that the posterior had.
    fn restart_if_lost(&mut self, x: &[T; N], log_density: T, misfit: bool) -> bool {
        let whole = &self.fit.mixture().defensive().map.affine;
        let is_lost = is_lost(&whole.scale, log_density, misfit);
        if is_lost {
            self.search.estimate.clone_from(whole);
            self.search.start(x);
            self.fit.clear();
            self.modes.clear();
        }
        is_lost
    }

    fn is_mode_searchs_turn(&self) -> bool {
        let can_spare = self.fit.acceptance() > T::of(AMPLE_ACCEPTANCE);
        if self.probation.is_running() {
            false
        } else if self.modes.is_promising() || can_spare && self.modes.has_far_to_go() {
            !self.age.is_multiple_of(4)
        } else if self.age < EAGER_SEARCH * Self::DIMENSION {
            self.age % 5 % 2 == 1
        } else {
            self.age.is_multiple_of(10)
        }
    }

    /// Takes in a mode that the search has found.
    fn admit(&mut self, mode: NewMode<T, N>, point: &mut Point<[T; N]>) {
        let NewMode { position, log_density, log_odds } = mode;
        let is_full = self.overflowed || self.fit.mixture().is_full();
        if log_odds > T::of(if is_full { DOMINANT[1] } else { DOMINANT[0] }) {
            point.move_to(position, log_density);
            self.start_mixture(&position, log_density);
        } else if log_odds > T::of(NEGLIGIBLE) {
            let (weight, jumps) = match log_odds > T::of(HEAVY) {
                true => (T::of(HEAVY_ENTRY.0), HEAVY_ENTRY.1),
                false => (T::of(LIGHT_ENTRY.0), LIGHT_ENTRY.1),
            };
            let has_room = self.fit.admit_mode(&self.search.estimate, log_odds, weight, jumps);
            self.overflowed |= !has_room && log_odds > T::of(NOTABLE);
        }
    }

    /// Moves the chain, and learns from the move.
    fn refine(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Outcome {
        // The control variate needs proposals that are independent.
        let step = self.sampler.step(Kind::Independent, &self.fit, point, target, rng);
        let is_strange = self.fit.excess(step.from.log_weight) > T::of(STRANGE_EXCESS);
        if is_strange && !self.probation.is_running() && !self.modes.is_promising() {
            if let [first, ..] = self.fit.mixture().body() {
                self.search.estimate.clone_from(&first.map.affine);
            }
            self.modes.climb_from(point, &mut self.search);
        }
        let (misfit, log_density) = (self.probation.fails(&step), point.log_density(target));
        if !self.restart_if_lost(point.position(), log_density, misfit) {
            // Where other kernels throw the chain about, curvature costs more in noise than it saves.
            self.fit.learn(&step, !self.sampler.is_shared);
            self.tail.learn(step.end().log_weight, self.age);
        }
        step.outcome
    }
}
