//! How the default kernel's warm-up shares its steps between fitting and searching.

use super::{Auto, BURN_IN, Probation};
use crate::float::pair;
use crate::kernel::adapt::adaptation::is_lost;
use crate::kernel::adapt::mode_search::{Discovery, Tilted};
use crate::kernel::base::{Outcome, Point};
use crate::kernel::sampler::independence::{Kind, TailCheck};
use crate::{Float, Rng, Target};

/// An unfinished mode search gets two steps in five, or all but one in this many while it is promising
/// or the fit has settled. Fitted.
const FIT_PERIOD: u32 = 4;
/// A finished one gets every second step for this many steps a parameter, the advised warm-up, and then
/// one in the second number. Fitted.
const SPARE_SEARCH: [u32; 2] = [2_500, 8];
/// The steps between looks for a runaway, which takes far longer to develop.
const RUNAWAY_PERIOD: u32 = 64;
/// The rounding check starts once the mixture has had this many steps a parameter, or else once the
/// coordinate search has gone on for the second many sweeps, as a rough density can make it. Chosen.
const ROUNDING_CHECK: [u32; 2] = [150, 500];

// What becomes of a new mode, by the log of its odds against all the known ones. Those odds are rough,
// so each limit has a fitted margin.

/// From here the chain moves to it and forgets the others, which the search can find again. The second
/// applies when the mixture is full.
const DOMINANT: [f64; 2] = [12.0, 5.0];
/// From here it has about 8% of the mass, and is heavy.
const HEAVY: f64 = -2.5;
/// From here it has about 1% of the mass, and estimates are refused until it has a component.
const NOTABLE: f64 = -5.0;
/// The limit like `NOTABLE` for a tail, which is a find that is not a separate mode. It is higher, since
/// the sampler's local moves do reach a part of a tail.
const NOTABLE_TAIL: f64 = -4.0;
/// Below this it is ignored.
const NEGLIGIBLE: f64 = -9.0;

/// The weights that the components of a heavy mode and of a lighter one start with. Fitted.
const FIRST_WEIGHTS: [f64; 2] = [0.3, 0.05];

/// The same for a tail. Fitted.
const TAIL_WEIGHT: f64 = 0.1;

impl<T: Float, const N: usize> Auto<T, N> {
    /// Gives one step to the first of these that is due: the rounding check, the climb to the posterior,
    /// taking in a discovery, the search for modes, or a move of the chain that refines the fit.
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
        let [least_age, least_sweeps] = ROUNDING_CHECK;
        let (shape, is_shape_known) = match self.fit.mixture().body() {
            [first, ..] => (&first.map.affine, self.age >= least_age * Self::DIMENSION),
            [] => (
                &self.search.estimate,
                self.search.sweeps() >= least_sweeps && !self.search.has_run_off(),
            ),
        };
        if is_shape_known && self.rounding.takes_turn() {
            self.rounding.step(point, self.sampler.is_shared, shape, target, rng);
            return Outcome::NONE;
        }
        if self.is_climbing() {
            let outcome = self.search.step(point, &mut Tilted::level(target), rng);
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
        if self.age.is_multiple_of(RUNAWAY_PERIOD) && self.age >= BURN_IN * Self::DIMENSION {
            self.runaway.observe(&self.fit.mixture().defensive().map.affine, log_density);
        }
        match self.modes.discovery() {
            Some(Discovery { log_odds, is_mode: true }) => self.admit_mode(log_odds, point, target),
            Some(_) => {
                self.modes.dismiss(true);
                self.fit.admit(&self.search.estimate, T::of(TAIL_WEIGHT), None);
            }
            None if self.is_mode_search_due() => {
                self.modes.step(&mut self.search, &self.fit, log_density, target, rng);
            }
            None => return self.refine(point, target, rng),
        }
        Outcome::NONE
    }

    /// Takes a step of the mode search in sampling, when a light discovery can only be passed over.
    pub(super) fn search_for_modes(
        &mut self,
        chain_log_density: T,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) {
        self.modes.step(&mut self.search, &self.fit, chain_log_density, target, rng);
        if self.modes.discovery().is_some_and(|found| {
            found.log_odds <= if found.is_mode { T::of(NOTABLE) } else { T::of(NOTABLE_TAIL) }
        }) {
            self.modes.dismiss(false);
        }
    }

    /// Keeps the mixture on probation if it may still be of use, and otherwise searches afresh.
    pub(super) fn meet_new_data(&mut self, x: &[T; N], log_density: T) {
        self.runaway.clear();
        self.rounding.restart();
        if self.is_climbing() {
            self.search.forget_log_density();
        } else if !self.restart_if_lost(x, log_density, self.overflowed) {
            self.fit.take_as_median(x, log_density);
            self.fit.reopen();
            self.tail.forget_mean();
            self.modes.reopen();
            self.probation.begin(Self::DIMENSION, self.fit.acceptance());
        }
    }

    /// Starts a mixture with the shape that the coordinate search has found, at its draw `x`.
    fn start_mixture(&mut self, x: &[T; N], log_density: T) {
        self.fit.start(&self.search.estimate, x, log_density);
        self.tail = TailCheck::UNKNOWN;
        self.rounding.recheck();
        self.runaway.clear();
        (self.age, self.probation, self.overflowed) = (0, Probation::NONE, false);
    }

    /// Drops the mixture, and says so, if it [is lost](is_lost). The search then starts from `x` with
    /// the shape that the posterior had.
    fn restart_if_lost(&mut self, x: &[T; N], log_density: T, misfit: bool) -> bool {
        let whole = &self.fit.mixture().defensive().map.affine;
        let is_lost = is_lost(&whole.scale, log_density, misfit);
        if is_lost {
            self.search.estimate.copy(whole);
            self.search.start(x);
            self.fit.clear();
            self.modes.clear();
        }
        is_lost
    }

    fn is_mode_search_due(&self) -> bool {
        if self.probation.is_running() {
            false
        } else if self.modes.is_complete() {
            let [eager, period] = SPARE_SEARCH;
            self.age.is_multiple_of(if self.age < eager * Self::DIMENSION { 2 } else { period })
        } else if self.modes.is_promising() || self.is_fit_settled() {
            !self.age.is_multiple_of(FIT_PERIOD)
        } else {
            self.age % 5 % 2 == 1
        }
    }

    /// Takes in the mode that the search has found.
    fn admit_mode(
        &mut self,
        log_odds: T,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
    ) {
        let is_notable = log_odds > T::of(NOTABLE);
        self.modes.dismiss(is_notable && !self.overflowed);
        let is_full = self.overflowed || self.fit.mixture().is_full();
        if log_odds > T::of(if is_full { DOMINANT[1] } else { DOMINANT[0] }) {
            let position = *self.modes.position();
            *point.edit() = position;
            self.start_mixture(&position, point.log_density(target));
        } else if log_odds > T::of(NEGLIGIBLE) {
            let [heavy, light] = pair::<T>(FIRST_WEIGHTS);
            let weight = if log_odds > T::of(HEAVY) { heavy } else { light };
            let has_room = self.fit.admit(&self.search.estimate, weight, Some(log_odds));
            self.overflowed |= !has_room && is_notable;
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
        let (misfit, log_density) = (self.probation.fails(&step), point.log_density(target));
        if !self.restart_if_lost(point.position(), log_density, misfit) {
            // Where other kernels throw the chain about, curvature costs more in noise than it saves.
            self.fit.learn(&step, !self.sampler.is_shared);
            self.tail.learn(step.end().log_weight, self.age);
        }
        step.outcome
    }
}
