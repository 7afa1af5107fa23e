//! Cutting the space into regions where the draws have valleys, and undoing cuts that prove false.

use super::Modes;
use super::bins::Bins;
use super::replicas::Replicas;
use crate::Float;
use crate::sink::Moments;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Region<T, const N: usize> {
    pub(super) cut: Cut<T>,
    pub(super) moments: Moments<T, N>,
    pub(super) histograms: [Bins<T>; N],
}

impl<T: Float, const N: usize> Region<T, N> {
    pub(super) const EMPTY: Self = Self {
        cut: Cut { parent: 0, axis: 0, above: T::ZERO, evidence: Bins::EMPTY },
        moments: Moments::new(),
        histograms: [Bins::EMPTY; N],
    };
}

/// A region is the part of its `parent` where one parameter exceeds a value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Cut<T> {
    pub(super) parent: usize,
    pub(super) axis: usize,
    pub(super) above: T,
    /// The histogram that had the valley. It goes on filling, to show up a cut made by chance.
    pub(super) evidence: Bins<T>,
}

impl<T: Float> Cut<T> {
    pub(super) fn still_dips(&self) -> bool {
        self.evidence.dips_at(self.above)
    }
}

impl<T: Float, const N: usize, const K: usize> Modes<T, N, K> {
    /// How many cuts come before the first that has proved false, if one has.
    fn cuts_before_a_false_one(&self) -> Option<usize> {
        // One excursion into a tail can look like a mode, until it is never repeated.
        let has_had_time = self.visits.count() > self.count() / 2;
        let is_deserted = |region: &Region<T, N>| has_had_time && region.moments.count() == 0;
        self.live().skip(1).position(|region| {
            !region.cut.still_dips()
                || is_deserted(region)
                || self.regions.get(region.cut.parent).is_some_and(is_deserted)
        })
    }

    /// Undoes a cut that has proved false and those after it, or else cuts each region that has a valley.
    #[cold]
    pub(super) fn review(&mut self) {
        if let Some(sound) = self.cuts_before_a_false_one() {
            // A histogram finds its range by one review, and its valley by the next.
            self.reviews_owed = if self.cuts > sound + 1 { 2 } else { 0 };
            return self.keep_cuts(sound);
        }
        self.reviews_owed = self.reviews_owed.saturating_sub(1);
        self.overflowed = false;
        for parent in 0..K.min(self.cuts.saturating_add(1)) {
            let histograms = &mut self.regions[parent].histograms;
            let cut = histograms.iter().enumerate().find_map(|(axis, histogram)| {
                Some(Cut { parent, axis, above: histogram.valley()?, evidence: *histogram })
            });
            let room = self.cuts.saturating_add(1);
            match cut {
                None => histograms.iter_mut().for_each(Bins::refit),
                Some(cut) if room < K => {
                    histograms.fill(Bins::EMPTY);
                    (self.regions[room].cut, self.cuts) = (cut, room);
                    self.recount();
                }
                Some(_) => self.overflowed = true,
            }
        }
    }

    pub(super) fn keep_cuts(&mut self, cuts: usize) {
        (self.cuts, self.overflowed) = (cuts, false);
        for region in &mut self.regions {
            region.histograms.fill(Bins::EMPTY);
        }
        self.recount();
    }

    fn recount(&mut self) {
        self.visits.clear();
        self.replicas = Replicas::UNSEEN;
        self.regions.iter_mut().for_each(|region| region.moments.clear());
    }
}
