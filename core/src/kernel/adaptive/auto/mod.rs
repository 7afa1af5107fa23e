//! The default kernel.

mod aim;
mod fit;
mod growth;
mod mixture;
mod sampler;
mod scout;
mod stored;

use super::compact;
use super::explorer::Explorer;
use super::shape::Factor;
use crate::kernel::{Events, Kernel, Outcome, Point};
use crate::{Error, Float, Rng, Target};
use fit::Fit;
use mixture::{BODY, CAPACITY, ENVELOPE, Kind};
use sampler::Sampler;
use scout::Scout;

/// The kernel behind [`Chain::new`](crate::Chain::new). It needs no tuning and no gradient.
///
/// Warm-up climbs to the posterior, fits a mixture of up to eight Student-t distributions to it, and
/// sends out scouts to look for other modes. Sampling then proposes mostly from that fit, so
/// successive draws are nearly independent, and takes short steps where the fit is poor. Give it
/// 2,500 N steps of warm-up; it refuses estimates before about 300 N.
///
/// It evaluates the density once a step, and takes about 9 N² + 13 N + 90 floats of RAM. Where that
/// is too much, use [`AdaptiveWalk`](super::AdaptiveWalk).
///
/// ```
/// use chainless::{Chain, Summary, kernel::adaptive::Auto, variate::generator};
///
/// let log_density = |x: &[f32; 1]| -0.5 * (x[0] - 7.0) * (x[0] - 7.0);
/// let mut chain = Chain::with_kernel(log_density, [0.0], Auto::new(), generator(1))?;
/// chain.warm_up(2_500);
/// let mut summary = Summary::new();
/// chain.sample(2_000, &mut summary);
/// assert!((summary.estimate(0)?.mean - 7.0).abs() < 0.1);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Auto<T, const N: usize> {
    /// Moves the chain until there is a mixture, and the scout from then on.
    explorer: Explorer<T, N>,
    sampler: Sampler<T, N>,
    fit: Fit<T, N>,
    scout: Scout<T, N>,
    /// Warm-up steps since the mixture was started.
    age: u32,
    /// The revision of the chain's point when this kernel last saw it.
    revision: u32,
    trial: Trial<T>,
    /// Whether a scout has found a mode for which the mixture had no room.
    overflowed: bool,
}

/// After new data, a test of whether the mixture still fits.
#[derive(Clone, Debug)]
struct Trial<T> {
    steps_left: u32,
    /// Global moves accepted, less the fewest that a mixture worth keeping would give.
    credit: T,
}

impl<T: Float, const N: usize> Auto<T, N> {
    const DIMENSIONS: u32 = {
        assert!(N >= 1 && N <= 1024, "the default kernel takes from 1 to 1,024 parameters");
        N as u32
    };

    /// An untuned kernel.
    pub const fn new() -> Self {
        Self {
            explorer: Explorer::IDLE,
            sampler: Sampler::EMPTY,
            fit: Fit::EMPTY,
            scout: Scout::RESTING,
            age: 0,
            revision: 0,
            trial: Trial { steps_left: 0, credit: T::ZERO },
            overflowed: false,
        }
    }

    fn is_exploring(&self) -> bool {
        self.sampler.mixture.len == 0
    }

    fn warnings(&self) -> Events {
        if self.is_exploring() {
            return self.explorer.warnings();
        }
        let mut records = self.fit.records.iter().take(self.sampler.mixture.len);
        let pending = self.scout.is_promising() || records.any(|record| record.jumps_owed > 0);
        let enough = if self.sampler.acceptance > T::of(0.8) { 1_200 } else { 2_400 };
        let unsettled = self.age < enough * Self::DIMENSIONS || self.trial.steps_left > 0;
        let mut events = Events::empty();
        events.set(Events::NOT_WARMED_UP, self.age < 200 * Self::DIMENSIONS);
        events.set(Events::UNSETTLED, unsettled || pending);
        events.set(Events::MISSED_MODE, pending || self.overflowed);
        events
    }

    /// Starts a mixture on the explorer's frame.
    fn settle(&mut self, x: &[T; N], height: T) {
        self.fit.start(&mut self.sampler, &self.explorer.frame);
        self.take_as_usual(x, height);
        self.scout.recall();
        (self.age, self.scout.trips) = (0, 0);
        (self.trial.steps_left, self.overflowed) = (0, false);
    }

    #[inline(never)]
    fn take_as_usual(&mut self, x: &[T; N], height: T) {
        self.sampler.usual_excess = height - self.sampler.mixture.read(x).ln_density;
    }

    /// Drops the mixture, and explores from `x` with the shape that the posterior had.
    fn explore_again(&mut self, x: &[T; N]) {
        self.explorer.frame.copy(&self.sampler.mixture.at(ENVELOPE).frame, T::ONE);
        self.explorer.start(x);
        self.sampler.mixture.len = 0;
    }

    /// Scouts take two fifths of the steps while the posterior is new, and a tenth after that.
    fn is_scouts_turn(&self) -> bool {
        if self.scout.is_promising() {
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
            self.explorer.frame.copy(&self.sampler.mixture.at(BODY).frame, T::ONE);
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

impl<T: Float, const N: usize> Default for Auto<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<D, R, T, const N: usize> Kernel<[T; N], D, R> for Auto<T, N>
where
    D: Target<[T; N], Float = T>,
    R: Rng,
    T: Float,
{
    fn start(&mut self, point: &mut Point<[T; N]>, target: &mut D) -> Result<(), Error> {
        point.check_finite()?;
        point.check(target)?;
        self.explorer.start_cold(point.position());
        (self.sampler.mixture.len, self.sampler.in_company) = (0, false);
        self.revision = point.revision();
        Ok(())
    }

    fn step(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        let outcome = if self.is_exploring() {
            self.explorer.frame.walk(point, target, T::ONE, rng)
        } else {
            self.sampler.step(point, target, rng, Kind::Mirrored).outcome
        };
        self.revision = point.revision();
        outcome.with(self.warnings())
    }

    fn tune(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        if point.revision() != self.revision {
            // Another kernel has changed the state, and with it every height that was known.
            self.sampler.in_company = true;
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
        self.revision = point.revision();
        outcome.with(self.warnings())
    }

    fn suits_walls(&self) -> bool {
        true
    }

    fn retarget(&mut self, point: &mut Point<[T; N]>, target: &mut D) {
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
}
