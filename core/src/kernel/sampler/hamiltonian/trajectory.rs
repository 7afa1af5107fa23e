//! What HMC and NUTS each supply: a rule for how far to follow the motion.

use super::leapfrog::{Evaluated, Leapfrog};
use crate::kernel::adapt::Scale;
use crate::kernel::base::{Events, Outcome};
use crate::target::Gradient;
use crate::{Float, Rng};

/// A rule for how far to follow the motion, and where on the way to stop.
pub trait Trajectory<T, const N: usize> {
    const IDLE: Self;
    /// The most leapfrog steps in one trajectory.
    const MOST_STEPS: u32;
    /// The mean acceptance probability that suits this rule.
    const ACCEPTANCE: f32;
    /// The step size beyond which this rule gains nothing, even on a unit normal.
    const LARGEST_STEP_SIZE: f32;

    /// Forgets any tuning.
    fn forget(&mut self);

    /// Forgets what it carries from one trajectory to the next, since something else has moved the point.
    fn interrupt(&mut self);

    /// Sets out from `at`, which becomes the chain's next position if the outcome is an acceptance. In
    /// warm-up there is a `learning_rate`.
    fn follow(
        &mut self,
        at: &mut Evaluated<T, N>,
        leapfrog: &mut Leapfrog<'_, impl Scale<T, N>, impl Gradient<[T; N], Float = T>>,
        step_size: T,
        learning_rate: Option<T>,
        rng: &mut impl Rng,
    ) -> Report<T>;
}

/// How a trajectory went.
#[derive(Clone, Copy, Debug)]
pub struct Report<T> {
    pub(super) outcome: Outcome,
    /// The mean acceptance probability, which only warm-up needs.
    pub(super) acceptance: T,
}

impl<T: Float> Report<T> {
    /// A trajectory that diverged at a place with this log-density, and went nowhere.
    pub(super) fn divergent(log_density: T) -> Self {
        Self { outcome: Outcome::REJECTED.with(divergence(log_density)), acceptance: T::ZERO }
    }
}

/// The events of a divergence at a place with this log-density.
#[cold]
pub(super) fn divergence<T: Float>(log_density: T) -> Events {
    let mut events = Events::DIVERGENT;
    events.set(Events::NAN, log_density.is_nan());
    events.set(Events::INFINITE, log_density == T::INFINITY);
    events
}
