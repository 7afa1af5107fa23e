//! Whether NaN hides part of the posterior.
//!
//! A kernel rejects NaN as it does −∞. That is right where the density has fallen to zero by the time
//! that NaN begins, as with ln σ at σ = 0, and wrong where NaN cuts it off at its height. So the check
//! takes random steps from the chain's draws, and bisects each one that ends in NaN. If the density
//! levels off on the way to the edge, and is still high there, the edge is a cut. How often a step
//! crosses a cut measures the density along it, and so roughly the mass behind it.

use crate::{Float, math, stored};

/// No new step is tried after this many evaluations, or after the second if none has ended in NaN.
const BUDGETS: [u16; 2] = [256, 96];
/// A step is this many sds long on each axis, but no longer than the second in all.
const STEP_SIZES: [f64; 2] = [1.2, 4.0];
/// An edge is low if the log-density falls by this much on the way to it, and by the second more for each
/// axis, since a step leaves the bulk on all of them.
const LOW: [f64; 2] = [4.0, 0.25];
/// After this many halvings, a log-density that is smooth at the edge has all but stopped changing.
const LEVELLED: u8 = 8;
/// One that falls by this much more in the halvings that remain is on its way to −∞. Under the density
/// x^0.1 it falls by 0.8.
const STILL_FALLING: f64 = 0.25;
/// A step and its halvings. An `f32` has few digits left after these.
pub(super) const MOST_VISITS: u8 = 21;
/// This many cuts are a verdict. The budget meets them if NaN hides 5% of a normal, and not if 0.01%.
const CUTS: u8 = 3;

#[derive(Clone, Debug)]
pub(super) struct NanEdge<T> {
    evaluations: u16,
    has_crossed: bool,
    cuts: u8,
    /// The shares of the step between which the edge lies.
    bracket: [T; 2],
    /// The log-density at the near end of the bracket, and the least that a cut could have.
    level: T,
    floor: T,
}

stored!(impl[T: Float] NanEdge<T> as "nan edge" {
    evaluations, has_crossed, cuts, bracket, level, floor
});

impl<T: Float> NanEdge<T> {
    pub const NEW: Self = Self {
        evaluations: 0,
        has_crossed: false,
        cuts: 0,
        bracket: [T::ZERO; 2],
        level: T::ZERO,
        floor: T::ZERO,
    };

    pub fn hides_mass(&self) -> bool {
        self.cuts >= CUTS
    }

    pub fn is_done(&self) -> bool {
        let [crossed, clear] = BUDGETS;
        self.hides_mass() || self.evaluations >= if self.has_crossed { crossed } else { clear }
    }

    /// Gets ready for a step from a draw with this `log_density`, and gives its size in sds.
    pub fn begin<const N: usize>(&mut self, log_density: T) -> T {
        self.bracket = [T::ZERO, T::ONE];
        (self.level, self.floor) = (log_density, log_density - T::of(LOW[0] + LOW[1] * N as f64));
        T::of(STEP_SIZES[0]).at_most(T::of(STEP_SIZES[1]) / math::sqrt(T::from_u32(N as u32)))
    }

    /// The share of the step at which to make this `visit`, counting from 1.
    pub fn next(&self, visit: u8) -> T {
        let [near, far] = self.bracket;
        if visit == 1 { far } else { T::of(0.5) * (near + far) }
    }

    /// Takes the log-density there, and says whether another visit is needed.
    pub fn record(&mut self, visit: u8, log_density: T) -> bool {
        self.evaluations = self.evaluations.saturating_add(1);
        if log_density.is_nan() {
            (self.bracket[1], self.has_crossed) = (self.next(visit), true);
        } else if visit == 1 || log_density < self.floor {
            return false;
        } else {
            (self.bracket[0], self.level) = (self.next(visit), log_density);
        }
        if visit == 1 + LEVELLED {
            self.floor = self.level - T::of(STILL_FALLING);
        }
        self.cuts = self.cuts.saturating_add((visit >= MOST_VISITS).into());
        visit < MOST_VISITS
    }
}
