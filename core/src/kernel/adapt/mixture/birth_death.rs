//! Component birth and death: adding components where the mixture fits badly or a mode has been
//! found, and replacing the least useful when there is no room.

use super::fit::{DEFENSIVE_WIDTH, MixtureFit, Usage};
use super::{CAPACITY, Component, Mixture};
use crate::kernel::adapt::location_scale::LocationScale;
use crate::{Float, math};

/// Below this acceptance the draws say too little about where the fit is poor. Fitted.
const LEAST_ACCEPTANCE: f64 = 0.1;
/// Below this acceptance any underrated draw earns a component. Fitted.
const POOR_ACCEPTANCE: f64 = 0.7;
/// An excess log-weight that shows a gap in the fit, at any acceptance. Fitted.
const GAP: f64 = 1.5;
/// A component gives way to one for a gap or a tail if its utility is under this. Fitted.
const LEAST_UTILITY: f64 = 0.05;
/// A draw for which the defensive component has this much responsibility is beyond the body. Fitted.
const BEYOND_THE_BODY: f64 = 0.9;

/// What a component is born with. Fitted.
const FIRST_WEIGHT: f64 = 0.1;
pub(super) const FIRST_UTILITY: f64 = 0.1;
pub(super) const FIRST_STEP_SIZE: f64 = 0.5;

impl<T: Float, const N: usize> MixtureFit<T, N> {
    /// The fewest moves between reviews, in which a new component can settle. Fitted.
    const REVIEW_PERIOD: u32 = 5 * Self::PRIOR_COUNT / 2;

    /// When the review is due that follows one after so many `moves`. Learning slows as they grow.
    pub(super) fn review_after(moves: u32) -> u32 {
        moves.saturating_add(Self::REVIEW_PERIOD.max(moves / 10))
    }

    /// Judges the worst draw since the last review, and may add a component there.
    pub(super) fn review(&mut self) {
        self.next_review = Self::review_after(self.moves);
        let excess = core::mem::replace(&mut self.worst_excess, T::ZERO);
        let index = if self.moves < Self::REVIEW_PERIOD {
            T::INFINITY
        } else {
            excess / math::ln(T::from_u32(self.moves))
        };
        self.tail_indices = [index, self.tail_indices[0]];
        // The first component has two periods to settle alone.
        if self.moves < 2 * Self::REVIEW_PERIOD || self.acceptance < T::of(LEAST_ACCEPTANCE) {
            return;
        }
        if excess > T::of(GAP) || excess > T::ZERO && self.acceptance < T::of(POOR_ACCEPTANCE) {
            self.add_at_worst_draw();
        }
    }

    /// Adds a component for a tail, or for a mode whose mass is e^`log_odds` times that of all the
    /// others, and says whether there was room. A mode displaces any component but another mode's.
    pub fn admit(&mut self, shape: &LocationScale<T, N>, weight: T, log_odds: Option<T>) -> bool {
        let least_kept = if log_odds.is_some() { T::INFINITY } else { T::of(LEAST_UTILITY) };
        let Some(index) = self.mixture.add(weight, least_kept) else { return false };
        let component = &mut self.mixture.components[index % CAPACITY];
        component.map.set(shape);
        component.usage.is_mode = log_odds.is_some();
        self.median_log_weight += log_odds.map_or(T::ZERO, |odds| odds.at_least(T::ZERO));
        self.tail_indices[0] = T::INFINITY;
        self.mixture.normalise();
        true
    }

    /// Adds a copy of the component that is most responsible for the worst draw, moved towards it.
    fn add_at_worst_draw(&mut self) {
        let (draw, shares) =
            (self.worst_draw, self.mixture.density(&self.worst_draw).responsibilities);
        let is_beyond = shares[0] > T::of(BEYOND_THE_BODY);
        let likeliest =
            (2..CAPACITY).fold(1, |a, b| if shares[b] > shares[a % CAPACITY] { b } else { a });
        let Some(child) = self.mixture.add(T::of(FIRST_WEIGHT), T::of(LEAST_UTILITY)) else {
            return;
        };
        let pair = self
            .mixture
            .components
            .get_disjoint_mut([child, if is_beyond { 0 } else { likeliest }]);
        // A parent that has just given way is its own child.
        if let Ok([child, parent]) = pair {
            child.map.copy(&parent.map);
        }
        let map = &mut self.mixture.components[child % CAPACITY].map;
        if is_beyond {
            // The child is narrower than the posterior, and more so in few dimensions.
            map.affine.enlarge(T::of(N as f64 / (N as f64 + 2.0) / DEFENSIVE_WIDTH));
        }
        map.slide(map.linear_part(&draw), if is_beyond { T::ONE } else { T::of(0.5) });
    }
}

impl<T: Float, const N: usize> Mixture<T, N> {
    /// Adds a component whose map is yet to be set, with about this share of the `weight`, and gives its index. In a full mixture it replaces
    /// the least useful of those that stand for no mode, if that one's utility is under `least_kept`.
    fn add(&mut self, weight: T, mut least_kept: T) -> Option<usize> {
        let mut place = self.len;
        if self.is_full() {
            for (index, Component { usage, .. }) in self.components.iter().enumerate() {
                if !usage.is_mode && usage.utility < least_kept {
                    (place, least_kept) = (index, usage.utility);
                }
            }
        }
        let new = self.components.get_mut(place)?;
        (new.weight, new.step_size) = (weight / (T::ONE - weight), T::of(FIRST_STEP_SIZE));
        let count = T::from_u32(MixtureFit::<T, N>::PRIOR_COUNT);
        new.usage = Usage { count, utility: T::of(FIRST_UTILITY), is_mode: false };
        self.len = self.len.max(place + 1);
        Some(place)
    }
}
