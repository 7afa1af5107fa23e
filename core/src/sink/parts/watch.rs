//! The grounds for refusal that every checked answer shares.

use super::{Reports, real};
use crate::chain::Step;
use crate::kernel::{Doubts, Events, Outcome};
use crate::{Float, Problem};

/// The effective sample size that an answer needs, and the fewest draws that can be judged.
const ENOUGH: u32 = 100;

/// The fewest effective draws that outweigh one divergence.
const DRAWS_PER_DIVERGENCE: u32 = 100;

/// What has been seen at least once, beyond the kernel's own events.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Signs(u16);

bitflags::bitflags! {
    impl Signs: u16 {
        const FROM_CHAIN = 1;
        const NEW_TARGET = 1 << 1;
        const PROPOSED = 1 << 2;
        const ACCEPTED = 1 << 3;
        /// A step in which no proposal was rejected.
        const ALL_ACCEPTED = 1 << 4;
        /// A draw that differed from the one before.
        const CHANGED = 1 << 5;
        const OUTSIDE = 1 << 6;
        /// A log-density whose last bit is worth 1/8 or more, and one whose last bit is not.
        const COARSE = 1 << 7;
        const FINE = 1 << 8;
    }
}

impl Signs {
    /// Reads the bits of the log-density, so that neither float type's arithmetic is linked.
    #[inline(always)]
    fn of_density(step: &Step) -> Self {
        let (size, coarse, infinite) = match (step.log_density::<f32>(), step.log_density::<f64>())
        {
            (Some(x), _) => (x.abs().to_bits(), (127 + 20) << 23, 0xff << 23),
            (_, Some(x)) => ((x.abs().to_bits() >> 32) as u32, (1023 + 49) << 20, 0x7ff << 20),
            _ => return Self::empty(),
        };
        if size < coarse {
            Self::FINE
        } else if size < infinite {
            Self::COARSE
        } else {
            Self::OUTSIDE
        }
    }
}

/// A record of how a chain behaved, whatever its state is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Watch {
    pub count: u64,
    /// How many steps did not stand still.
    pub moves: u64,
    /// The present and the longest run of steps that did.
    pub(super) spell: u32,
    pub(super) longest_spell: u32,
    pub divergences: u32,
    pub(super) target_version: u32,
    pub(super) reports: Reports,
    pub(super) signs: Signs,
}

impl Watch {
    pub const EMPTY: Self = Self {
        count: 0,
        moves: 0,
        spell: 0,
        longest_spell: 0,
        divergences: 0,
        target_version: 0,
        reports: Reports::empty(),
        signs: Signs::empty(),
    };

    /// Notes a step, and whether its draw `differs` from the last.
    #[inline(always)]
    pub fn observe(&mut self, step: &Step, differs: bool) {
        let Outcome { proposed, accepted, events } = step.outcome;
        let sign = |sign: Signs, seen: bool| Signs(sign.0 * u16::from(seen));
        if step.outcome != Outcome::NONE || step.target_version != 0 {
            let is_new = step.target_version != self.target_version;
            self.signs |= sign(Signs::NEW_TARGET, is_new & self.has(Signs::FROM_CHAIN));
            self.signs |= Signs::FROM_CHAIN;
            self.target_version = step.target_version;
        }
        self.reports |= Reports::of(step);
        if events.contains(Events::DIVERGENT) {
            self.divergences = self.divergences.saturating_add(1);
        }
        self.signs |= Signs::of_density(step)
            | sign(Signs::PROPOSED, proposed > 0)
            | sign(Signs::ACCEPTED, accepted > 0)
            | sign(Signs::ALL_ACCEPTED, (proposed > 0) & (accepted == proposed))
            | sign(Signs::CHANGED, differs & (self.count > 0));
        let moved =
            if proposed > 0 { accepted > 0 } else { differs | events.contains(Events::DRAWN) };
        self.spell = core::hint::select_unpredictable(moved, 0, self.spell.saturating_add(1));
        self.longest_spell = self.longest_spell.max(self.spell);
        self.moves = self.moves.wrapping_add(moved.into());
        self.count = self.count.wrapping_add(1);
        self.reports.set(Reports::TOO_SHORT, self.count < step.status.least_draws.into());
    }

    #[inline(always)]
    fn has(&self, sign: Signs) -> bool {
        self.signs.contains(sign)
    }

    /// Whether a repeated value can be a fresh draw.
    pub fn is_drawn(&self) -> bool {
        self.reports.events().contains(Events::DRAWN)
    }

    /// Refuses a run that went wrong, naming causes before their symptoms.
    #[inline(never)]
    pub fn check<T: Float>(&self) -> Result<(), Problem> {
        let saw = |event| self.reports.events().contains(event);
        Err(if self.count < ENOUGH.into() {
            Problem::TooFewDraws
        } else if self.has(Signs::NEW_TARGET) {
            Problem::TargetChanged
        } else if saw(Events::FAILED) {
            Problem::FailedConditional
        } else if saw(Events::INFINITE) {
            Problem::InfiniteDensity
        } else if self.has(Signs::OUTSIDE) {
            Problem::OutsideSupport
        } else if self.reports.doubts().contains(Doubts::IMPROPER) {
            Problem::Drift
        } else if self.has(Signs::COARSE) && !self.has(Signs::FINE) {
            // This can keep warm-up from ever finishing.
            Problem::CoarseDensity
        } else if self.reports.contains(Reports::BURN_IN) {
            Problem::NotWarmedUp
        } else if !self.reports.doubts().is_empty() {
            Problem::MissedMode
        } else if u64::from(self.divergences) * u64::from(DRAWS_PER_DIVERGENCE) > self.count {
            Problem::Divergent
        } else if self.reports.contains(Reports::TOO_SHORT)
            || self.moves < 10
            || self.has(Signs::PROPOSED) && !self.has(Signs::ACCEPTED)
        {
            Problem::Stuck
        } else if self.is_sticky::<T>() {
            match self.divergences {
                0 => Problem::StickySpell,
                _ => Problem::Divergent,
            }
        } else {
            return Ok(());
        })
    }

    /// Whether a spell was far longer than the usual stay, and long enough to rival the error of
    /// the mean: it shifts the mean by about spell/n, and that error is at least √(stay/n).
    fn is_sticky<T: Float>(&self) -> bool {
        let (count, spell) = (real::<T>(self.count), T::from_u32(self.longest_spell));
        let stay = count / real(self.moves);
        spell > T::of(40.0) * stay && spell * spell > T::of(0.25) * count * stay
    }

    /// Whether every step rejected something.
    pub fn may_have_a_frozen_block(&self) -> bool {
        self.has(Signs::PROPOSED) && !self.has(Signs::ALL_ACCEPTED)
    }

    /// The likeliest reason why a quantity always had this `value`.
    pub fn explain_constant<T: Float>(&self, value: T) -> Problem {
        // Accepted proposals can all round to where the chain already is. Suspect that if nothing
        // else moved either, or if the value is so large that its last bit is worth over 0.001.
        let is_indicator = value == T::ZERO || value == T::ONE;
        let is_alone = !self.has(Signs::CHANGED) && !self.is_drawn() && !is_indicator;
        let is_large = value.abs() * T::EPSILON > T::of(1e-3);
        if self.may_have_a_frozen_block() {
            Problem::Stuck
        } else if self.has(Signs::ACCEPTED) && (is_alone || is_large) {
            Problem::CoarsePosition
        } else {
            Problem::Constant
        }
    }
}

/// Refuses `divergences` that are too many for this `ess`.
///
/// Each may be a failed visit to a region that is missed, and a visit is worth about one effective
/// draw. A share of all steps would let a slow chain hide its few tries among many draws.
pub(crate) fn few_enough<T: Float>(divergences: T, ess: T) -> Result<(), Problem> {
    // One alone may be chance.
    if divergences > T::ONE && divergences * T::from_u32(DRAWS_PER_DIVERGENCE) > ess {
        Err(Problem::Divergent)
    } else {
        Ok(())
    }
}

/// Refuses an `ess` that is too low, as drift if `count` draws should have done far better.
pub(crate) fn enough<T: Float>(ess: T, count: T) -> Result<(), Problem> {
    if ess >= T::from_u32(ENOUGH) {
        Ok(())
    } else if ess < T::of(15.0) && count >= T::of(1_000.0) {
        Err(Problem::Drift)
    } else {
        Err(Problem::LowEss)
    }
}
