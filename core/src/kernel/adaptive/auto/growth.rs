//! Adding components where the mixture fits badly, and dropping those that do not pay.

use super::fit::{Fit, Record};
use super::mixture::{BODY, CAPACITY, ENVELOPE, Mixture};
use super::sampler::Sampler;
use crate::Float;

impl<T: Float, const N: usize> Fit<T, N> {
    /// Drops a useless component, and adds one at the worst place since the last review.
    pub(super) fn review(&mut self, sampler: &mut Sampler<T, N>) {
        let period = 5 * Self::NOVICE / 2;
        // The first component has two periods to settle alone.
        let early = self.moves < 2 * period;
        self.next_review = self.moves.saturating_add(period.max(self.moves / 10));
        let surprise = core::mem::replace(&mut self.worst_surprise, T::ZERO);
        if early || sampler.acceptance < T::of(0.1) {
            return;
        }
        let gap = surprise > T::of(1.5);
        if let Some(index) = self.least_worthy(&sampler.mixture) {
            let crowded = sampler.mixture.len == CAPACITY && gap;
            let spare = self.records[index % CAPACITY].worth < T::of(0.05);
            if sampler.mixture.at(index).weight < T::of(0.01) || crowded && spare {
                self.remove(&mut sampler.mixture, index);
                sampler.refresh();
            }
        }
        let wanted = gap || surprise > T::ZERO && sampler.acceptance < T::of(0.7);
        if wanted && sampler.mixture.len < CAPACITY {
            self.sow(&mut sampler.mixture);
        }
    }

    /// Makes room for a component if there is none, at the cost of any but an anchor.
    pub(super) fn make_room(&mut self, mixture: &mut Mixture<T, N>) -> bool {
        if let (CAPACITY, Some(index)) = (mixture.len, self.least_worthy(mixture)) {
            self.remove(mixture, index);
        }
        mixture.len < CAPACITY
    }

    /// Adds a copy of the component nearest to the worst place, moved towards it.
    fn sow(&mut self, mixture: &mut Mixture<T, N>) {
        let shares = mixture.read(&self.worst_place).shares;
        let share = |index: usize| shares[index % CAPACITY];
        // Where only the envelope reaches, the new component is a small copy of that.
        let (parent, size, pull) = if share(ENVELOPE) > T::of(0.9) {
            (ENVELOPE, T::of(N as f64 / (N as f64 + 2.0)) / Self::envelope_width(), T::ONE)
        } else {
            let heavier = |a, b| if share(b) > share(a) { b } else { a };
            ((BODY..mixture.len).fold(BODY, heavier), T::ONE, T::of(0.5))
        };
        let index = self.add(mixture, T::of(0.1));
        if let Ok([child, parent]) = mixture.components.get_disjoint_mut([index, parent]) {
            child.frame.copy(&parent.frame, size, T::ONE);
            child.frame.slide(child.frame.straighten(&self.worst_place), pull);
        }
    }

    #[inline(never)]
    fn least_worthy(&self, mixture: &Mixture<T, N>) -> Option<usize> {
        let (mut least, mut found) = (T::INFINITY, None);
        for (index, record) in self.records.iter().enumerate() {
            if index < mixture.len && !record.anchor && record.worth < least {
                (least, found) = (record.worth, Some(index));
            }
        }
        found
    }

    fn remove(&mut self, mixture: &mut Mixture<T, N>, index: usize) {
        mixture.len = mixture.len.saturating_sub(1);
        let (index, last) = (index % CAPACITY, mixture.len % CAPACITY);
        // Field by field, since copies of whole structs would link `memmove`.
        self.records[index] = Record { ..self.records[last] };
        if let Ok([gap, moved]) = mixture.components.get_disjoint_mut([index, last]) {
            gap.frame.copy(&moved.frame, T::ONE, T::ONE);
            (gap.weight, gap.stride) = (moved.weight, moved.stride);
        }
    }
}
