//! After new data, a test of whether the mixture still fits.

use crate::kernel::adapt::mixture::Transition;
use crate::{Float, stored};

/// The test lasts this many steps for each parameter, and for one more. It must end within the 100 N
/// steps that the docs advise after new data.
const STEPS: u32 = 30;
/// The mixture is kept if the steps bring this many accepted independence moves each, times the square
/// of the old acceptance. Fitted.
const LEAST_YIELD: f64 = 0.2;

#[derive(Clone, Debug)]
pub(super) struct Probation<T> {
    steps_left: u32,
    /// How many more independence moves must be accepted.
    owed: T,
}

stored!(impl[T: Float] Probation<T> as "probation" { steps_left, owed });

impl<T: Float> Probation<T> {
    pub const NONE: Self = Self { steps_left: 0, owed: T::ZERO };

    pub fn is_running(&self) -> bool {
        self.steps_left > 0
    }

    /// Starts a test of a mixture that had this `acceptance`, unless one is running.
    pub fn begin(&mut self, dimension: u32, acceptance: T) {
        if !self.is_running() {
            self.steps_left = STEPS * (dimension + 1);
            self.owed = T::of(LEAST_YIELD) * acceptance * acceptance * T::from_u32(self.steps_left);
        }
    }

    /// Counts a step, and says whether that ends the test in failure.
    pub fn fails<const N: usize>(&mut self, step: &Transition<T, N>) -> bool {
        if !self.is_running() {
            return false;
        }
        self.steps_left -= 1;
        if step.within.is_none() {
            self.owed -= T::from_u32(step.outcome.accepted.into());
        }
        self.steps_left == 0 && self.owed > T::ZERO
    }
}
