//! What happened in a step.

/// Noteworthy things that happened in a step.
///
/// ```
/// use chainless::kernel::Events;
///
/// let seen = Events::NAN | Events::DRAWN;
/// assert!(seen.contains(Events::NAN));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Events(u16);

// Snapshots of sinks hold these bits in one word with those of `Doubts`.
bitflags::bitflags! {
    impl Events: u16 {
        /// Part of the state was drawn from its conditional, so a repeated value is a fresh draw.
        const DRAWN = 1;
        /// A proposal was rejected because its log-density was NaN.
        const NAN = 1 << 1;
        /// A proposal was rejected because its log-density was +∞.
        const INFINITE = 1 << 2;
        /// A Gibbs conditional returned an error, or new weights broke a finite-state kernel.
        const FAILED = 1 << 3;
        /// A Hamiltonian trajectory diverged.
        const DIVERGENT = 1 << 8;
    }
}

/// What happened in one step of a kernel.
///
/// ```
/// use chainless::kernel::Outcome;
///
/// let sweep = Outcome::ACCEPTED.and(Outcome::REJECTED);
/// assert_eq!((sweep.accepted, sweep.proposed), (1, 2));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Outcome {
    /// How many Metropolis–Hastings proposals were made.
    pub proposed: u16,
    /// How many of them were accepted.
    pub accepted: u16,
    /// Anything else of note.
    pub events: Events,
}

impl Outcome {
    /// Nothing to report.
    pub const NONE: Self = Self { proposed: 0, accepted: 0, events: Events::empty() };
    /// One proposal, accepted.
    pub const ACCEPTED: Self = Self { proposed: 1, accepted: 1, ..Self::NONE };
    /// One proposal, rejected.
    pub const REJECTED: Self = Self { proposed: 1, ..Self::NONE };

    /// One proposal, accepted or rejected.
    #[inline]
    pub const fn of(is_accepted: bool) -> Self {
        if is_accepted { Self::ACCEPTED } else { Self::REJECTED }
    }

    /// This outcome with more events.
    #[inline]
    #[must_use]
    pub const fn with(self, events: Events) -> Self {
        Self { events: self.events.union(events), ..self }
    }

    /// The outcome of this update and another in one step.
    #[inline]
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self {
            proposed: self.proposed.saturating_add(other.proposed),
            accepted: self.accepted.saturating_add(other.accepted),
            events: self.events.union(other.events),
        }
    }
}
