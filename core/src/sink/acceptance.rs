//! How often proposals are accepted.

use super::parts::real;
use crate::kernel::{Events, Outcome};

/// Counts proposals and their fates, for a chain with any state.
///
/// A high rate is no sign of health: tiny steps are always accepted and go nowhere.
///
/// ```
/// use chainless::{kernel::{Events, Outcome}, sink::Acceptance};
///
/// let mut acceptance = Acceptance::new();
/// acceptance.push(Outcome::ACCEPTED);
/// acceptance.push(Outcome::REJECTED.with(Events::NAN));
/// assert_eq!((acceptance.rate(), acceptance.nan_steps()), (Some(0.5), 1));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Acceptance {
    pub(super) proposed: u64,
    pub(super) accepted: u64,
    pub(super) nan_steps: u64,
    pub(super) divergences: u64,
}

impl Acceptance {
    /// No steps yet.
    pub const fn new() -> Self {
        Self { proposed: 0, accepted: 0, nan_steps: 0, divergences: 0 }
    }

    /// Forgets every step.
    pub fn clear(&mut self) {
        *self = Self::new();
    }

    /// Adds a step.
    #[inline]
    pub fn push(&mut self, outcome: Outcome) {
        self.proposed = self.proposed.wrapping_add(outcome.proposed.into());
        self.accepted = self.accepted.wrapping_add(outcome.accepted.into());
        self.nan_steps = self.nan_steps.wrapping_add(outcome.events.contains(Events::NAN).into());
        self.divergences =
            self.divergences.wrapping_add(outcome.events.contains(Events::DIVERGENT).into());
    }

    /// How many proposals were made.
    pub fn proposed(&self) -> u64 {
        self.proposed
    }

    /// How many were accepted.
    pub fn accepted(&self) -> u64 {
        self.accepted
    }

    /// How many steps rejected a proposal because its log-density was NaN.
    pub fn nan_steps(&self) -> u64 {
        self.nan_steps
    }

    /// How many steps had a Hamiltonian trajectory that diverged.
    pub fn divergences(&self) -> u64 {
        self.divergences
    }

    /// The share of proposals that were accepted, if any were made.
    pub fn rate(&self) -> Option<f32> {
        Some(real::<f32>(self.accepted) / real::<f32>(self.proposed))
            .filter(|rate| rate.is_finite())
    }
}

sink!(for [S] Acceptance, S, |acceptance, _, step| acceptance.push(step.outcome));
