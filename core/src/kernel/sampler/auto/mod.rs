//! The default kernel: an adaptive independence sampler with a search for modes.
//!
//! Warm-up finds the posterior by [coordinate search](crate::kernel::adapt::optimise). It then shares
//! its steps between [fitting a mixture](crate::kernel::adapt::mixture) to the chain's draws and
//! [searching for other modes](crate::kernel::adapt::mode_search), each of which gets a component.
//! On the way it [checks for rounding](crate::kernel::adapt::rounding) and for a [runaway](runaway).
//!
//! Sampling runs the [independence sampler](super::independence) on that mixture, which no longer
//! changes, so the chain is an ordinary Metropolis–Hastings chain and leaves the target invariant. A
//! search that warm-up left unfinished takes every second step until it ends. Those steps leave the
//! chain and the mixture as they are, and what they find is only reported.
//!
//! The kernel is *shared* once warm-up has seen something else edit its point, as another kernel in a
//! tuple does. Its target may then change from step to step, so it relies less on the importance weights.

mod probation;
mod runaway;
mod stored;
mod warm_up;

use super::independence::{IndependenceSampler, Kind, TailCheck};
use crate::kernel::adapt::mixture::MixtureFit;
use crate::kernel::adapt::mode_search::ModeSearch;
use crate::kernel::adapt::optimise::RestartableSearch;
use crate::kernel::adapt::rounding::RoundingCheck;
use crate::kernel::base::{Doubts, Kernel, Notice, Outcome, Phase, Point, Status};
use crate::variate::Generator;
use crate::{Error, Float, Rng, Target};
use probation::Probation;
use runaway::Runaway;

/// The steps of warm-up for each parameter, after the coordinate search, that end burn-in. Fitted.
const BURN_IN: u32 = 200;
/// The steps for each parameter after which a fit has settled whatever its weights say. Fitted.
const LONGEST_FIT: u32 = 10_000;
/// The same beside other kernels, where the weights vary with the rest of the state. Fitted.
const SHARED_FIT: u32 = 2_400;

/// The kernel behind [`Chain::new`](crate::Chain::new). It needs no tuning and no gradient.
///
/// Warm-up climbs to the posterior, fits a mixture of up to eight Student-t distributions to it, and
/// searches for other modes. Sampling then proposes mostly from that fit, so successive draws are
/// nearly independent, and takes short steps where the fit is poor. Give it 2,500 N steps of warm-up;
/// it refuses estimates before about 300 N.
///
/// It evaluates the density once a step, and takes about 9 N² + 19 N + 230 floats of RAM. Where that
/// is too much, use [`AdaptiveWalk`](crate::kernel::AdaptiveWalk).
///
/// ```
/// use chainless::{Chain, Summary, kernel::Auto, variate::generator};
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
    /// Moves the chain until there is a mixture, and serves the mode search from then on.
    search: RestartableSearch<T, N>,
    fit: MixtureFit<T, N>,
    modes: ModeSearch<T, N>,
    sampler: IndependenceSampler<T>,
    tail: TailCheck<T>,
    probation: Probation<T>,
    runaway: Runaway<T, N>,
    rounding: RoundingCheck<T, N>,
    /// Warm-up steps since the mixture was started.
    age: u32,
    /// The revision of the chain's point when this kernel last saw it.
    revision: u32,
    /// Whether a mode has been found for which the mixture had no room.
    overflowed: bool,
    /// Whether the latest step of sampling went to the mode search.
    is_search_step: bool,
}

impl<T: Float, const N: usize> Auto<T, N> {
    const DIMENSION: u32 = {
        assert!(N >= 1 && N <= 1024, "the default kernel takes from 1 to 1,024 parameters");
        N as u32
    };

    /// An untuned kernel.
    pub const fn new() -> Self {
        Self {
            search: RestartableSearch::IDLE,
            fit: MixtureFit::EMPTY,
            modes: ModeSearch::IDLE,
            sampler: IndependenceSampler::IDLE,
            tail: TailCheck::IDLE,
            probation: Probation::NONE,
            runaway: Runaway::IDLE,
            rounding: RoundingCheck::NEW,
            age: 0,
            revision: 0,
            overflowed: false,
            is_search_step: false,
        }
    }

    /// Whether the first coordinate search is still climbing to the posterior, so that there is no
    /// mixture yet. This says nothing about the search for other modes.
    fn is_climbing(&self) -> bool {
        self.fit.mixture().is_empty()
    }

    /// Whether there is a mode that the chain does not sample in proportion.
    fn misses_a_mode(&self) -> bool {
        self.modes.discovery().is_some_and(|found| found.is_mode)
            || self.overflowed
            // Beside other kernels, the search does not go on in sampling.
            || self.sampler.is_shared && self.modes.expects_more()
    }

    /// Whether more fitting would gain little. A light tail here is that of the importance weights.
    fn is_fit_settled(&self) -> bool {
        if self.sampler.is_shared {
            return self.age >= SHARED_FIT * Self::DIMENSION;
        }
        self.fit.has_light_tail() || self.age >= LONGEST_FIT * Self::DIMENSION
    }

    /// The status once there is a mixture.
    fn status_of_fit(&self) -> Status {
        let phase = if self.age < BURN_IN * Self::DIMENSION || self.rounding.is_suspicious() {
            Phase::BurnIn
        } else if self.is_fit_settled()
            && (self.modes.is_complete() || self.overflowed)
            && !self.probation.is_running()
            && self.rounding.is_done()
        {
            Phase::Settled
        } else {
            Phase::Adapting
        };
        // Rounding can cut a density into narrow teeth, and a chain that leaves one spreads a
        // thousandfold. That looks like a runaway, so a doubt about rounding comes first.
        let parameter = self.runaway.parameter().filter(|_| self.rounding.doubts().is_empty());
        let is_poor = self.fit.has_heavy_tail() && !self.sampler.is_shared;
        let has_found_tail = self.modes.discovery().is_some_and(|found| !found.is_mode);
        let mut doubts = Doubts::empty();
        doubts.set(Doubts::MISSED_MODE, self.misses_a_mode());
        doubts.set(Doubts::POOR_FIT, is_poor || has_found_tail);
        // Once probes have cleared the tails, one far draw says little. They cannot beside other kernels.
        let is_cleared = self.modes.is_complete() && !self.sampler.is_shared;
        doubts.set(Doubts::LOST_TAIL, self.tail.is_in_tail && !is_cleared);
        doubts.set(Doubts::IMPROPER, parameter.is_some());
        // No number of draws is enough until the search has ended.
        let least_draws = if self.modes.expects_more() { u32::MAX } else { 0 };
        Status { least_draws, parameter, ..Status::new(phase).with(doubts) }
    }

    /// Whether sampling has a search to finish. Beside other kernels the target keeps changing under it.
    fn has_search_left(&self) -> bool {
        !(self.is_climbing() || self.sampler.is_shared || self.modes.is_complete())
            && self.modes.discovery().is_none()
    }

    /// Takes a step of sampling that moves the chain.
    fn sample(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Outcome {
        let step = self.sampler.step(Kind::Antithetic, &self.fit, point, target, rng);
        self.tail.observe(&step, &self.fit, self.sampler.is_shared);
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
    R: Generator,
    T: Float,
{
    fn start(&mut self, point: &mut Point<[T; N]>, target: &mut D) -> Result<(), Error> {
        self.search.begin(point, target)?;
        self.fit.clear();
        self.rounding.restart();
        self.modes.clear();
        (self.sampler.is_shared, self.revision) = (false, point.revision());
        Ok(())
    }

    fn step(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        self.is_search_step = !self.is_search_step && self.has_search_left();
        let outcome = if self.is_climbing() {
            self.search.estimate.walk(T::ONE, point, target, rng)
        } else if self.is_search_step {
            self.search_for_modes(point.log_density(target), target, rng);
            Outcome::NONE
        } else {
            self.sample(point, target, rng)
        };
        self.revision = point.revision();
        outcome
    }

    fn tune(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        let outcome = self.warm_up(point, target, rng);
        self.rounding.observe(outcome);
        self.sampler.forget_density();
        self.tail.restart();
        self.is_search_step = false;
        self.revision = point.revision();
        outcome
    }

    fn notify(
        &mut self,
        notice: &mut Notice<'_, [T; N]>,
        point: &mut Point<[T; N]>,
        target: &mut D,
    ) {
        match notice {
            Notice::NewData => {
                let log_density = point.log_density(target);
                self.meet_new_data(point.position(), log_density);
                self.revision = point.revision();
            }
            Notice::Propose(proposal) => proposal.apply(point.edit()),
            Notice::Align(_) => {}
        }
    }

    #[inline]
    fn status(&self) -> Status {
        let status = if self.is_climbing() { self.search.status() } else { self.status_of_fit() };
        Status { is_coordinate_free: true, ..status.with(self.rounding.doubts()) }
    }
}
