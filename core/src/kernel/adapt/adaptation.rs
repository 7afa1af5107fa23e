//! The warm-up of a kernel that needs one location and scale: search, then learn from the draws.

use super::Scale;
use super::location_scale::LocationScale;
use super::optimise::CoordinateSearch;
use crate::kernel::base::{Outcome, Phase, Point, Status};
use crate::snapshot::{Reader, Stored, Writer};
use crate::{Error, Float, Rng, Target};

/// Raise this with any change to what is in the scratch section, or to what it means.
const SCRATCH: u8 = 1;

/// A coordinate search, whose estimate goes on learning once the search has converged.
#[derive(Clone, Debug)]
pub(crate) struct Adaptation<T, const N: usize, L> {
    pub search: CoordinateSearch<T, N, L>,
    /// Warm-up steps since the search converged, or 0 before that.
    pub age: u32,
    /// Whether the data has changed since the search converged.
    pub has_new_data: bool,
}

impl<T: Float, const N: usize, L: Scale<T, N>> Adaptation<T, N, L> {
    pub const IDLE: Self = Self { search: CoordinateSearch::IDLE, age: 0, has_new_data: false };

    /// Checks a chain's start, and forgets all that was learnt.
    pub fn begin(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
    ) -> Result<(), Error> {
        (self.age, self.has_new_data) = (0, false);
        self.search.begin(point, target)
    }

    pub fn estimate(&self) -> &LocationScale<T, N, L> {
        &self.search.estimate
    }

    pub const fn scale(&self) -> &L {
        &self.search.estimate.scale
    }

    pub fn scale_mut(&mut self) -> &mut L {
        &mut self.search.estimate.scale
    }

    pub fn is_searching(&self) -> bool {
        self.age == 0
    }

    /// The status of a kernel whose scale is good enough from the age `settled`.
    #[inline]
    pub fn status(&self, settled: u32) -> Status {
        match self.age {
            0 => self.search.status(),
            age if age < settled => Status::new(Phase::Adapting),
            _ => Status::SETTLED,
        }
    }

    /// Takes `steps` steps of the search, each of which evaluates the density once.
    pub fn search(
        &mut self,
        steps: usize,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Outcome {
        let outcomes = (0..steps).map(|_| self.search.step(point, target, rng));
        let outcome = outcomes.fold(Outcome::NONE, Outcome::and);
        self.age = self.search.has_converged().into();
        outcome
    }

    /// Goes back to searching, and says so, if what was learnt [is lost](is_lost). The kernel's test of
    /// `misfit` is asked only after new data.
    pub fn restart_if_lost(
        &mut self,
        x: &[T; N],
        log_density: T,
        misfit: impl FnOnce(&LocationScale<T, N, L>) -> bool,
    ) -> bool {
        let misfit = self.has_new_data && misfit(self.estimate());
        let is_lost = is_lost(self.scale(), log_density, misfit);
        if is_lost {
            self.search.start(x);
            (self.age, self.has_new_data) = (0, false);
        }
        is_lost
    }

    /// Learns from one more draw, as a Student-t distribution with `dof` degrees of freedom. What the
    /// search found counts as `prior_count` draws.
    pub fn learn(&mut self, x: &[T; N], prior_count: u32, dof: T) {
        self.age = self.age.saturating_add(1);
        // Twice the rate of a plain mean weights each draw by its age, and so forgets the early ones.
        let rate = T::of(2.0) / T::from_u32(self.age.saturating_add(prior_count));
        self.search.estimate.learn(x, rate, dof);
    }

    /// Gets ready to follow new data, as quickly as it learnt at this `age`.
    pub fn reopen(&mut self, age: u32) {
        self.search.forget_log_density();
        self.has_new_data = self.age > 0;
        self.age = self.age.min(age);
    }

    /// A kernel stores its own state between the search and this.
    pub fn write_age(&self, writer: &mut Writer<'_>) {
        self.age.write(writer);
        writer.scratch(SCRATCH, |writer| self.has_new_data.write(writer));
    }

    pub fn read_age(&mut self, reader: &mut Reader<'_>) {
        self.age.read(reader);
        reader.set(&mut self.has_new_data, false);
        reader.scratch(SCRATCH, |reader| self.has_new_data.read(reader));
    }
}

/// The one rule for when a kernel drops what it has learnt and searches afresh: its position has
/// become impossible, its ridge has grown without end, or it has its own evidence of a `misfit`.
pub(crate) fn is_lost<T: Float, const N: usize>(
    scale: &impl Scale<T, N>,
    log_density: T,
    misfit: bool,
) -> bool {
    misfit || !log_density.is_finite() || scale.is_singular()
}
