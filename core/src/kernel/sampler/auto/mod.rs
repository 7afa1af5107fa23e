//! The default kernel: an adaptive independence sampler with a search for modes.
//!
//! Warm-up finds the posterior by [coordinate search](crate::kernel::adapt::optimise). It then shares
//! its steps between [fitting a mixture](crate::kernel::adapt::mixture) to the chain's draws and
//! [searching for other modes](crate::kernel::adapt::mode_search), each of which gets a component.
//! Sampling runs the [independence sampler](super::independence) on that mixture, which no longer
//! changes, so the chain is an ordinary Metropolis–Hastings chain and leaves the target invariant.

mod probation;
mod stored;
mod warm_up;

use super::independence::{IndependenceSampler, Kind, TailCheck};
use crate::kernel::adapt::mixture::MixtureFit;
use crate::kernel::adapt::mode_search::ModeSearch;
use crate::kernel::adapt::optimise::CoordinateSearch;
use crate::kernel::base::{Doubts, Kernel, Notice, Outcome, Phase, Point, Status};
use crate::variate::Generator;
use crate::{Error, Float, Target};
use probation::Probation;

/// The steps of warm-up for each parameter, after the coordinate search, that end burn-in. Fitted.
const BURN_IN: u32 = 200;
/// The steps for each parameter after which a good fit, a fair one and a poor one have settled. Fitted.
const SETTLED: [u32; 3] = [1_200, 2_400, 10_000];
/// A fit is good above this acceptance. Fitted.
const GOOD_ACCEPTANCE: f64 = 0.8;
/// A fit that has used every component is poor below this acceptance. It is most often still growing
/// along a ridge. Fitted.
const POOR_ACCEPTANCE: f64 = 0.72;

/// The kernel behind [`Chain::new`](crate::Chain::new). It needs no tuning and no gradient.
///
/// Warm-up climbs to the posterior, fits a mixture of up to eight Student-t distributions to it, and
/// searches for other modes. Sampling then proposes mostly from that fit, so successive draws are
/// nearly independent, and takes short steps where the fit is poor. Give it 2,500 N steps of warm-up;
/// it refuses estimates before about 300 N.
///
/// It evaluates the density once a step, and takes about 9 N² + 13 N + 300 floats of RAM. Where that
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
    search: CoordinateSearch<T, N>,
    fit: MixtureFit<T, N>,
    modes: ModeSearch<T, N>,
    sampler: IndependenceSampler<T>,
    tail: TailCheck<T>,
    probation: Probation<T>,
    /// Warm-up steps since the mixture was started.
    age: u32,
    /// The revision of the chain's point when this kernel last saw it.
    revision: u32,
    /// Whether a mode has been found for which the mixture had no room.
    overflowed: bool,
}

impl<T: Float, const N: usize> Auto<T, N> {
    const DIMENSION: u32 = {
        assert!(N >= 1 && N <= 1024, "the default kernel takes from 1 to 1,024 parameters");
        N as u32
    };

    /// An untuned kernel.
    pub const fn new() -> Self {
        Self {
            search: CoordinateSearch::IDLE,
            fit: MixtureFit::EMPTY,
            modes: ModeSearch::IDLE,
            sampler: IndependenceSampler::IDLE,
            tail: TailCheck::IDLE,
            probation: Probation::NONE,
            age: 0,
            revision: 0,
            overflowed: false,
        }
    }

    fn is_searching(&self) -> bool {
        self.fit.mixture().is_empty()
    }

    /// Whether warm-up is on its way to a mode that the chain does not sample yet.
    fn awaits_a_mode(&self) -> bool {
        self.modes.expects_more() || self.fit.awaits_jumps()
    }

    /// The status once there is a mixture.
    fn status_of_fit(&self) -> Status {
        let acceptance = self.fit.acceptance();
        let is_poor = acceptance < T::of(POOR_ACCEPTANCE) && self.fit.mixture().is_full();
        let [good, fair, poor] = SETTLED;
        let needed = match acceptance > T::of(GOOD_ACCEPTANCE) {
            true => good,
            false if is_poor => poor,
            false => fair,
        };
        let (is_young, awaits_a_mode) = (self.age < needed * Self::DIMENSION, self.awaits_a_mode());
        let phase = if self.age < BURN_IN * Self::DIMENSION {
            Phase::BurnIn
        } else if is_young || awaits_a_mode || self.probation.is_running() {
            Phase::Adapting
        } else {
            Phase::Settled
        };
        let mut doubts = Doubts::empty();
        doubts.set(Doubts::MISSED_MODE, awaits_a_mode || self.overflowed);
        // Beside other kernels, the acceptance is low however well the mixture fits its marginal.
        doubts.set(Doubts::POOR_FIT, is_poor && is_young && !self.sampler.is_shared);
        doubts.set(Doubts::LOST_TAIL, self.tail.is_in_tail);
        Status::new(phase).with(doubts)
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
        self.modes.clear();
        (self.sampler.is_shared, self.revision) = (false, point.revision());
        Ok(())
    }

    fn step(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        let outcome = if self.is_searching() {
            self.search.estimate.walk(T::ONE, point, target, rng)
        } else {
            let step = self.sampler.step(Kind::Antithetic, &self.fit, point, target, rng);
            self.tail.observe(&step, &self.fit, self.sampler.is_shared);
            step.outcome
        };
        self.revision = point.revision();
        outcome
    }

    fn tune(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        let outcome = self.warm_up(point, target, rng);
        self.sampler.forget_density();
        self.tail.restart();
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
        let status = if self.is_searching() { self.search.status() } else { self.status_of_fit() };
        Status { is_coordinate_free: true, ..status }
    }
}
