//! The warm-up of a kernel that needs one frame: explore, then learn from the kernel's own draws.

use super::Shape;
use super::compact;
use super::explorer::Explorer;
use crate::kernel::{Events, Outcome, Point};
use crate::{Error, Float, Rng, Target};

/// An explorer, whose frame goes on learning once it has arrived.
#[derive(Clone, Debug)]
pub(crate) struct Learner<T, const N: usize, L> {
    pub(crate) explorer: Explorer<T, N, L>,
    /// Warm-up steps since the explorer arrived, or 0 before that.
    pub(crate) age: u32,
    /// Whether the data has changed since the explorer arrived.
    pub(crate) retargeted: bool,
}

impl<T: Float, const N: usize, L: Shape<T, N>> Learner<T, N, L> {
    pub(crate) const IDLE: Self = Self { explorer: Explorer::IDLE, age: 0, retargeted: false };

    /// Checks a chain's start, and forgets all that was learnt.
    pub(crate) fn begin(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
    ) -> Result<(), Error> {
        (self.age, self.retargeted) = (0, false);
        self.explorer.begin(point, target)
    }

    pub(crate) fn is_exploring(&self) -> bool {
        self.age == 0
    }

    /// What a kernel must report, if its frame is good enough from the age `settled`.
    pub(crate) fn warnings(&self, settled: u32) -> Events {
        match self.age {
            0 => self.explorer.warnings(),
            age if age < settled => Events::UNSETTLED,
            _ => Events::empty(),
        }
    }

    /// Takes `steps` steps of the explorer, each of which evaluates the density once.
    #[inline]
    pub(crate) fn explore(
        &mut self,
        steps: usize,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Outcome {
        let outcomes = (0..steps).map(|_| self.explorer.step(point, target, rng));
        let outcome = outcomes.fold(Outcome::NONE, Outcome::and);
        self.age = self.explorer.has_arrived().into();
        outcome
    }

    /// Goes back to exploring, and says so, if the frame is of no more use at `point`. After new
    /// data that includes a kernel that has `stalled`.
    pub(crate) fn restart_if_lost(
        &mut self,
        stalled: bool,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
    ) -> bool {
        let is_lost = self.explorer.frame.has_failed(point.position(), self.retargeted)
            || self.retargeted && stalled
            || !compact::height(point, target).is_finite();
        if is_lost {
            self.explorer.start(point.position());
            (self.age, self.retargeted) = (0, false);
        }
        is_lost
    }

    /// Fits the frame to one more draw, as a Student-t distribution with `dof` degrees of freedom.
    /// The frame that the explorer left counts as `memory` draws.
    pub(crate) fn learn(&mut self, x: &[T; N], memory: u32, dof: T) {
        self.age = self.age.saturating_add(1);
        let rate = T::of(2.0) / T::from_u32(self.age.saturating_add(memory));
        self.explorer.frame.learn(x, rate, dof);
    }

    /// Gets ready to follow new data, as quickly as it learnt at the age `supple`.
    pub(crate) fn loosen(&mut self, supple: u32) {
        self.explorer.rebase();
        self.retargeted = self.age > 0;
        self.age = self.age.min(supple);
    }
}
