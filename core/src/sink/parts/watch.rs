//! What a sink notes about the steps of a chain, whatever its state is, and the checks on that.

use super::verdict::DRAWS_PER_DIVERGENCE;
use super::{Reports, Verdict, real};
use crate::chain::Step;
use crate::error::LEAST_ESS;
use crate::kernel::{Events, Outcome};
use crate::{Float, Problem};

/// A chain with fewer moves is stuck. Chosen.
const LEAST_MOVES: u64 = 10;

/// A holding time is suspect beyond this many times the mean. Were holding times geometric, one in
/// e⁴⁰ would be; the margin is chosen, since the acceptance rate varies from place to place.
const LONG_HOLD: f64 = 40.0;

/// A long hold matters once it could shift the mean by this share of its error. Chosen.
const HARMFUL_SHIFT: f64 = 0.5;

/// A constant is put down to rounding if its last bit is worth more than this. Chosen.
const COARSE_STEP: f64 = 1e-3;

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
        /// A log-density whose last bit is worth 1/8 or more, which is chosen, and one whose last bit is not.
        const COARSE = 1 << 7;
        const FINE = 1 << 8;
        /// A draw whose own log-density was NaN, as after a bad reading.
        const UNDEFINED = 1 << 9;
    }
}

impl Signs {
    /// Reads the bits of the log-density, so that neither float type's arithmetic is linked.
    #[inline]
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
        } else if size == infinite {
            Self::OUTSIDE
        } else {
            Self::UNDEFINED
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
    /// The present and the longest holding time: a run of steps that stood still.
    pub(super) hold: u32,
    pub(super) longest_hold: u32,
    pub divergences: u32,
    pub(super) target_version: u32,
    pub(super) reports: Reports,
    pub(super) signs: Signs,
}

impl Watch {
    pub const EMPTY: Self = Self {
        count: 0,
        moves: 0,
        hold: 0,
        longest_hold: 0,
        divergences: 0,
        target_version: 0,
        reports: Reports::empty(),
        signs: Signs::empty(),
    };

    /// Notes a step, and whether its draw `differs` from the last.
    #[inline]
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
        self.hold = core::hint::select_unpredictable(moved, 0, self.hold.saturating_add(1));
        self.longest_hold = self.longest_hold.max(self.hold);
        self.moves = self.moves.wrapping_add(moved.into());
        self.count = self.count.wrapping_add(1);
        self.reports.set(Reports::TOO_SHORT, self.count < step.status.least_draws.into());
    }

    #[inline]
    fn has(&self, sign: Signs) -> bool {
        self.signs.contains(sign)
    }

    /// Whether a repeated value can be a fresh draw.
    fn is_drawn(&self) -> bool {
        self.reports.events().contains(Events::DRAWN)
    }

    /// Checks the run as a whole.
    pub fn check<T: Float>(&self, verdict: &mut Verdict) {
        let saw = |event| self.reports.events().contains(event);
        let is_coarse = self.has(Signs::COARSE) && !self.has(Signs::FINE);
        let is_stuck =
            self.moves < LEAST_MOVES || self.has(Signs::PROPOSED) && !self.has(Signs::ACCEPTED);
        let is_sticky = self.is_sticky::<T>();
        let is_divergent = u64::from(self.divergences) * u64::from(DRAWS_PER_DIVERGENCE)
            > self.count
            || is_sticky && self.divergences > 0;
        verdict.refuse_if(self.count < LEAST_ESS.into(), Problem::TooFewDraws);
        verdict.refuse_if(self.has(Signs::NEW_TARGET), Problem::TargetChanged);
        verdict.refuse_if(saw(Events::FAILED), Problem::FailedConditional);
        verdict.refuse_if(saw(Events::INFINITE), Problem::InfiniteDensity);
        verdict.refuse_if(self.has(Signs::UNDEFINED), Problem::NanDensity);
        verdict.refuse_if(self.has(Signs::OUTSIDE), Problem::OutsideSupport);
        verdict.refuse_if(is_coarse, Problem::CoarseDensity);
        verdict.refuse_if(is_divergent, Problem::Divergent);
        verdict.refuse_if(self.reports.contains(Reports::TOO_SHORT), Problem::TooShort);
        verdict.refuse_if(is_stuck, Problem::Stuck);
        verdict.refuse_if(is_sticky, Problem::StickySpell);
        if let Some(problem) = self.reports.status().problem() {
            verdict.refuse(problem);
        }
    }

    /// Whether a holding time was far longer than usual, and long enough to rival the error of the
    /// mean: it shifts the mean by about longest/n sd, and that error is at least √(usual/n) sd.
    fn is_sticky<T: Float>(&self) -> bool {
        let (count, longest) = (real::<T>(self.count), T::from_u32(self.longest_hold));
        let usual = count / real(self.moves);
        longest > T::of(LONG_HOLD) * usual
            && longest * longest > T::of(HARMFUL_SHIFT * HARMFUL_SHIFT) * count * usual
    }

    /// Whether every step rejected something.
    pub fn may_have_a_frozen_block(&self) -> bool {
        self.has(Signs::PROPOSED) && !self.has(Signs::ALL_ACCEPTED)
    }

    /// The likeliest reason why a quantity always had this `value`.
    pub fn explain_constant<T: Float>(&self, value: T) -> Problem {
        // Accepted proposals can all round to where the chain already is. Suspect that if nothing
        // else moved either, or if the value is large.
        let is_indicator = value == T::ZERO || value == T::ONE;
        let is_alone = !self.has(Signs::CHANGED) && !self.is_drawn() && !is_indicator;
        let is_large = value.abs() * T::EPSILON > T::of(COARSE_STEP);
        if self.may_have_a_frozen_block() {
            Problem::Stuck
        } else if self.has(Signs::ACCEPTED) && (is_alone || is_large) {
            Problem::CoarsePosition
        } else {
            Problem::Constant
        }
    }
}
