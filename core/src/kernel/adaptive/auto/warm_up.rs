//! How warm-up shares its steps between exploring, fitting and scouting.

use super::mixture::{BODY, CAPACITY, ENVELOPE, Kind};
use super::{Auto, Trial};
use crate::kernel::adaptive::compact;
use crate::kernel::adaptive::shape::Factor;
use crate::kernel::{Outcome, Point};
use crate::{Float, Rng, Target};

impl<T: Float, const N: usize> Auto<T, N> {
    #[inline(never)]
    pub(super) fn warm_up(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Outcome {
        if point.revision() != self.revision {
            // Another kernel has changed the state, and with it every height that was known.
            self.sampler.in_block = true;
            self.scout.point.edit();
            let height = compact::height(point, target);
            if !self.is_exploring() && height.is_finite() {
                self.take_as_usual(point.position(), height);
            }
        }
        let mut outcome = Outcome::NONE;
        if self.is_exploring() {
            outcome = self.explorer.step(point, target, rng);
            if self.explorer.has_arrived() {
                let height = compact::height(point, target);
                self.settle(point.position(), height);
            }
        } else {
            self.age = self.age.checked_add(1).unwrap_or(u32::MAX / 2);
            if self.trial.steps_left == 0 && self.is_scouts_turn() {
                self.scout(point, target, rng);
            } else {
                outcome = self.refine(point, target, rng);
            }
        }
        outcome
    }

    /// Keeps the mixture on trial if it may still be of use, and otherwise explores afresh.
    pub(super) fn meet_new_data(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
    ) {
        let height = compact::height(point, target);
        self.revision = point.revision();
        if self.is_exploring() {
            self.explorer.rebase();
        } else if height.is_finite() && !self.overflowed {
            self.take_as_usual(point.position(), height);
            self.fit.loosen();
            self.scout.recall();
            if self.trial.steps_left == 0 {
                let steps = 30 * (Self::DIMENSIONS + 1);
                let credit = -T::of(0.2)
                    * self.sampler.acceptance
                    * self.sampler.acceptance
                    * T::from_u32(steps);
                self.trial = Trial { steps_left: steps, credit };
            }
        } else {
            self.explore_again(point.position());
        }
    }

    /// Starts a mixture on the explorer's frame.
    fn settle(&mut self, x: &[T; N], height: T) {
        self.fit.start(&mut self.sampler, &self.explorer.frame);
        self.take_as_usual(x, height);
        self.scout.recall();
        (self.age, self.scout.returns) = (0, 0);
        (self.trial.steps_left, self.overflowed) = (0, false);
    }

    fn take_as_usual(&mut self, x: &[T; N], height: T) {
        self.sampler.usual_excess = height - self.sampler.mixture.read(x).ln_density;
    }

    /// Drops the mixture, and explores from `x` with the shape that the posterior had.
    fn explore_again(&mut self, x: &[T; N]) {
        self.explorer.frame.copy(&self.sampler.mixture.at(ENVELOPE).frame, T::ONE, T::ZERO);
        self.explorer.start(x);
        (self.sampler.mixture.len, self.scout.trips) = (0, 0);
    }

    /// Scouts take two fifths of the steps while the posterior is new and a tenth after that, but
    /// three quarters while one is promising, or there is far to search and the fit is good.
    fn is_scouts_turn(&self) -> bool {
        let can_spare = self.sampler.acceptance > T::of(0.6);
        if self.scout.is_promising() || can_spare && self.scout.has_far_to_search() {
            !self.age.is_multiple_of(4)
        } else if self.age < 2_500 * Self::DIMENSIONS {
            self.age % 5 % 2 == 1
        } else {
            self.age.is_multiple_of(10)
        }
    }

    /// Moves the scout, and takes in any mode that it has found.
    fn scout(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) {
        let chain_height = compact::height(point, target);
        if !self.scout.step(&mut self.explorer, &self.sampler, chain_height, target, rng) {
            return;
        }
        let height = compact::height(&mut self.scout.point, target);
        let x = *self.scout.point.position();
        let log_odds = self.scout.log_odds(&self.explorer, &self.sampler, height);
        // A lighter mode is jumped into too seldom for warm-up to wait for that.
        let matters = log_odds > T::of(-2.5);
        let full = self.overflowed || self.sampler.mixture.len == CAPACITY;
        if log_odds > T::of(if full { 5.0 } else { 12.0 }) {
            // All that was known is light beside it, and scouts can find that again.
            *point.edit() = x;
            point.remember(height);
            self.settle(&x, height);
        } else if log_odds > T::of(-9.0) {
            if self.fit.make_room(&mut self.sampler.mixture) {
                let weight = if matters { T::of(0.3) } else { T::of(0.05) };
                let record =
                    self.fit.anchor(&mut self.sampler.mixture, &self.explorer.frame, weight);
                record.jumps_owed = if matters { 2 } else { 0 };
                self.sampler.usual_excess += log_odds.at_least(T::ZERO);
                self.sampler.refresh();
            } else {
                self.overflowed |= log_odds > T::of(-5.0);
            }
        }
    }

    /// Moves the chain, and learns from the move.
    fn refine(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Outcome {
        let step = self.sampler.step(point, target, rng, Kind::Independent);
        // The explorer reports a ridge that has grown too long as unbounded.
        let mut failed = self.sampler.mixture.at(ENVELOPE).frame.shape.is_too_thin();
        if self.trial.steps_left > 0 {
            self.trial.steps_left -= 1;
            if step.local_to.is_none() {
                self.trial.credit += T::from_u32(step.outcome.accepted.into());
            }
            failed |= self.trial.steps_left == 0 && self.trial.credit < T::ZERO;
        } else if step.from.excess - self.sampler.usual_excess > T::of(8.0)
            && !self.scout.is_promising()
        {
            // The chain has come upon a peak that is too unlike the fit for small steps to mend it.
            self.explorer.frame.copy(&self.sampler.mixture.at(BODY).frame, T::ONE, T::ZERO);
            self.scout.send_to(point, &mut self.explorer);
        }
        if failed {
            self.explore_again(point.position());
        } else {
            self.fit.learn(&mut self.sampler, &step);
        }
        step.outcome
    }
}
