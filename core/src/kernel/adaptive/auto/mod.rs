//! The default kernel.

mod aim;
mod bent;
mod fit;
mod growth;
mod mixture;
mod sampler;
mod scout;
mod stored;
mod warm_up;

use super::explorer::Explorer;
use crate::kernel::{Events, Kernel, Outcome, Point};
use crate::variate::Generator;
use crate::{Error, Float, Target};
use fit::Fit;
use mixture::CAPACITY;
use sampler::Sampler;
use scout::Scout;

/// The kernel behind [`Chain::new`](crate::Chain::new). It needs no tuning and no gradient.
///
/// Warm-up climbs to the posterior, fits a mixture of up to eight bent Student-t distributions to it,
/// and sends out scouts to look for other modes. Sampling then proposes mostly from that fit, so
/// successive draws are nearly independent, and takes short steps where the fit is poor. Give it
/// 2,500 N steps of warm-up; it refuses estimates before about 300 N.
///
/// It evaluates the density once a step, and takes about 9 N² + 13 N + 90 floats of RAM. Where that
/// is too much, use [`AdaptiveWalk`](super::AdaptiveWalk).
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

    /// The warm-up that each parameter needs. A fit that has used every component and is still poor
    /// is most often growing along a ridge.
    fn steps_needed(&self) -> u32 {
        match self.sampler.acceptance {
            good if good > T::of(0.8) => 1_200,
            poor if poor < T::of(0.72) && self.sampler.mixture.len == CAPACITY => 10_000,
            _ => 2_400,
        }
    }

    fn warnings(&self) -> Events {
        if self.is_exploring() {
            return self.explorer.warnings();
        }
        let mut records = self.fit.records.iter().take(self.sampler.mixture.len);
        let pending = self.scout.expects_more() || records.any(|record| record.jumps_owed > 0);
        let unsettled =
            self.age < self.steps_needed() * Self::DIMENSIONS || self.trial.steps_left > 0;
        let mut events = Events::empty();
        events.set(Events::NOT_WARMED_UP, self.age < 200 * Self::DIMENSIONS);
        events.set(Events::UNSETTLED, unsettled || pending);
        events.set(Events::MISSED_MODE, pending || self.overflowed);
        events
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
        self.explorer.begin(point, target)?;
        (self.sampler.mixture.len, self.sampler.in_block, self.scout.trips) = (0, false, 0);
        self.revision = point.revision();
        Ok(())
    }

    fn step(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        let outcome = if self.is_exploring() {
            self.explorer.frame.walk(point, target, T::ONE, rng)
        } else {
            self.sampler.draw(point, target, rng)
        };
        self.revision = point.revision();
        outcome.with(self.warnings())
    }

    fn tune(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        let outcome = self.warm_up(point, target, rng);
        self.sampler.draws = 0;
        self.revision = point.revision();
        outcome.with(self.warnings())
    }

    fn suits_walls(&self) -> bool {
        true
    }

    fn leap(&self, x: &mut [T; N], guides: [&[T; N]; 2], _: &mut D, rng: &mut R) -> bool {
        crate::kernel::tempering::leap(x, guides, rng);
        true
    }

    fn retarget(&mut self, point: &mut Point<[T; N]>, target: &mut D) {
        self.meet_new_data(point, target);
    }
}
