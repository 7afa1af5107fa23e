//! Component birth and death: adding components where the mixture fits badly or a mode has been
//! found, and dropping those that do not pay.

use super::fit::{DEFENSIVE_WIDTH, MixtureFit, Usage};
use super::{Component, Mixture};
use crate::Float;
use crate::kernel::adapt::location_scale::LocationScale;

/// Below this acceptance the draws say too little about where the fit is poor. Fitted.
const LEAST_ACCEPTANCE: f64 = 0.1;
/// Below this acceptance any underrated draw earns a component. Fitted.
const POOR_ACCEPTANCE: f64 = 0.7;
/// An excess log-weight that shows a gap in the fit, at any acceptance. Fitted.
const GAP: f64 = 1.5;
/// A component dies under this weight; or under this utility, if a gap needs its room. Fitted.
const LEAST_WEIGHT: f64 = 0.01;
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

    /// Drops a useless component, and adds one at the worst draw since the last review.
    pub(super) fn review(&mut self) {
        self.next_review = Self::review_after(self.moves);
        let excess = core::mem::replace(&mut self.worst_excess, T::ZERO);
        // The first component has two periods to settle alone.
        if self.moves < 2 * Self::REVIEW_PERIOD || self.acceptance < T::of(LEAST_ACCEPTANCE) {
            return;
        }
        let is_gap = excess > T::of(GAP);
        if let Some((index, component)) = self.mixture.least_useful() {
            let is_in_the_way =
                is_gap && self.mixture.is_full() && component.usage.utility < T::of(LEAST_UTILITY);
            if component.weight < T::of(LEAST_WEIGHT) || is_in_the_way {
                self.mixture.remove(index);
                self.mixture.normalise();
            }
        }
        if is_gap || excess > T::ZERO && self.acceptance < T::of(POOR_ACCEPTANCE) {
            self.add_at_worst_draw();
        }
    }

    /// Adds a component for a mode whose mass is e^`log_odds` times that of all the others, at the cost
    /// of any component but another mode's. False if there is no room even so.
    pub fn admit_mode(
        &mut self,
        shape: &LocationScale<T, N>,
        log_odds: T,
        weight: T,
        jumps_owed: u8,
    ) -> bool {
        if let (true, Some((index, _))) = (self.mixture.is_full(), self.mixture.least_useful()) {
            self.mixture.remove(index);
        }
        let has_room = !self.mixture.is_full();
        if has_room {
            self.add_mode(shape, weight, jumps_owed);
            self.median_log_weight += log_odds.at_least(T::ZERO);
            self.mixture.normalise();
        }
        has_room
    }

    pub(super) fn add_mode(&mut self, shape: &LocationScale<T, N>, weight: T, jumps_owed: u8) {
        if let Some((component, _)) = self.add(weight) {
            component.map.set(shape);
            (component.usage.is_mode, component.usage.jumps_owed) = (true, jumps_owed);
        }
    }

    /// Adds a copy of the component that is most responsible for the worst draw, moved towards it.
    fn add_at_worst_draw(&mut self) {
        let (draw, density) = (self.worst_draw, self.mixture.density(&self.worst_draw));
        let Some((child, [defensive, body @ ..])) = self.add(T::of(FIRST_WEIGHT)) else { return };
        let parents = body.iter().zip(density.responsibilities.into_iter().skip(1));
        let distance = match parents.reduce(|a, b| if b.1 > a.1 { b } else { a }) {
            Some((parent, _)) if density.defensive_share() <= T::of(BEYOND_THE_BODY) => {
                child.map.clone_from(&parent.map);
                T::of(0.5)
            }
            _ => {
                // The child is narrower than the posterior, and more so in few dimensions.
                child.map.clone_from(&defensive.map);
                child.map.affine.enlarge(T::of(N as f64 / (N as f64 + 2.0) / DEFENSIVE_WIDTH));
                T::ONE
            }
        };
        child.map.slide(child.map.linear_part(&draw), distance);
    }

    /// Adds a component whose map is yet to be set, if there is room. Gives it and the older ones.
    fn add(&mut self, weight: T) -> Option<(&mut Component<T, N>, &mut [Component<T, N>])> {
        let Mixture { components, len, .. } = &mut self.mixture;
        let (older, [new, ..]) = components.split_at_mut_checked(*len)? else { return None };
        *len += 1;
        older.iter_mut().for_each(|component| component.weight *= T::ONE - weight);
        (new.weight, new.step_size) = (weight, T::of(FIRST_STEP_SIZE));
        let count = T::from_u32(Self::PRIOR_COUNT);
        new.usage = Usage { count, utility: T::of(FIRST_UTILITY), ..Usage::ZERO };
        Some((new, older))
    }
}

impl<T: Float, const N: usize> Mixture<T, N> {
    /// The component with the least utility, of those that do not stand for a mode.
    fn least_useful(&self) -> Option<(usize, &Component<T, N>)> {
        let spare = self.all().iter().enumerate().filter(|(_, component)| !component.usage.is_mode);
        spare.reduce(|a, b| if b.1.usage.utility < a.1.usage.utility { b } else { a })
    }

    fn remove(&mut self, index: usize) {
        if let Some([gap, .., last]) = self.all_mut().get_mut(index..) {
            core::mem::swap(gap, last);
        }
        self.len = self.len.saturating_sub(1);
    }
}
