//! What a kernel has reported over a stretch of steps, in one word.

use crate::chain::Step;
use crate::kernel::{Doubts, Events, Phase, Status};

/// Every event and doubt of some steps, and their earliest phase.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Reports(u16);

// The bits are part of the snapshot format.
bitflags::bitflags! {
    impl Reports: u16 {
        const EVENTS = Events::all().bits();
        const DOUBTS = Doubts::all().bits();
        const BURN_IN = 1 << 4;
        /// A phase before `Settled`.
        const UNSETTLED = 1 << 5;
        /// The run is so far shorter than the kernel's `least_draws`.
        const TOO_SHORT = 1 << 11;
    }
}

impl Reports {
    #[inline]
    pub fn of(step: &Step) -> Self {
        let phase = match step.status.phase {
            Phase::BurnIn => Self::BURN_IN.union(Self::UNSETTLED),
            Phase::Adapting => Self::UNSETTLED,
            Phase::Settled => Self::empty(),
        };
        Self(step.outcome.events.bits() | step.status.doubts.bits() | phase.0)
    }

    pub fn events(self) -> Events {
        Events::from_bits_truncate(self.0)
    }

    /// The earliest phase, with all the doubts.
    pub fn status(self) -> Status {
        let phase = match (self.contains(Self::BURN_IN), self.contains(Self::UNSETTLED)) {
            (true, _) => Phase::BurnIn,
            (false, true) => Phase::Adapting,
            (false, false) => Phase::Settled,
        };
        Status::new(phase).with(Doubts::from_bits_truncate(self.0))
    }
}
