//! A small histogram with bins of one width, which finds its own range, and the valleys in it.

use crate::Float;
use crate::sink::parts::valley::{BINS, DEPTH, rims};

// These were chosen, and are held to the tests of `Modes`.
/// A valley must be this deep to be cut, so that chance does not make a borderline one come and go.
const CUT_DEPTH: f64 = 2.0 * DEPTH;
/// In the search for a cut, each bin is padded by one value in this many. The longer the run, the
/// taller the clumps that single trips into a tail leave.
const VALUES_PER_PADDING: u32 = 4_096;
/// The body of the values leaves out one in this many at each end.
const VALUES_PER_OUTLIER: u32 = 100;
/// The range shrinks to the body if that fills at most this many bins, and under one value in this
/// many has missed the bins.
const SQUEEZED_BINS: f64 = 12.0;
const VALUES_PER_MISS_TO_SHRINK: u32 = 20;
/// The range grows if the misses could be a mode's peak, and are over one value in this many.
const VALUES_PER_MISS_TO_GROW: u32 = 1_000;
/// The bins that a new range leaves spare at each end.
const SPARE_BINS: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Bins<T> {
    bins: [u16; BINS],
    /// How many values missed the bins.
    missed: u16,
    low: T,
    /// Bins per unit, or 0 while there is no range.
    scale: T,
    /// The extremes of all values so far.
    extremes: Option<(T, T)>,
}

impl<T: Float> Bins<T> {
    pub(super) const EMPTY: Self =
        Self { bins: [0; BINS], missed: 0, low: T::ZERO, scale: T::ZERO, extremes: None };

    #[inline]
    pub(super) fn add(&mut self, x: T) {
        let place = (x - self.low) * self.scale;
        let bin = (self.bins.get_mut(place.to_u32() as usize)).filter(|_| place > T::ZERO);
        let count = bin.unwrap_or_else(|| {
            let (least, most) = self.extremes.unwrap_or((x, x));
            self.extremes = Some((x.at_most(least), x.at_least(most)));
            &mut self.missed
        });
        *count = count.saturating_add(1);
        if *count == u16::MAX {
            self.bins.iter_mut().for_each(|count| *count >>= 1);
            self.missed >>= 1;
        }
    }

    fn total(&self) -> u32 {
        self.bins.iter().map(|&count| u32::from(count)).sum()
    }

    /// The value at `place`, which counts bins from the low end.
    fn value_at(&self, place: T) -> T {
        self.low + place / self.scale
    }

    /// Starts again on a better range if there is one: the body of the values if outliers have
    /// squeezed it into a few bins, or else all of them if many were missed.
    pub(super) fn refit(&mut self) {
        let total = self.total();
        let tail = |bins: &mut dyn Iterator<Item = &u16>| {
            let mut sum = 0_u32;
            let within = bins.take_while(|&&count| {
                sum = sum.saturating_add(count.into());
                sum <= total / VALUES_PER_OUTLIER
            });
            T::from_u32(within.count() as u32)
        };
        let first = tail(&mut self.bins.iter());
        let last = T::from_u32(BINS as u32) - tail(&mut self.bins.iter().rev());
        let missed = u32::from(self.missed);
        let (least, most) = match self.extremes {
            _ if total > VALUES_PER_MISS_TO_SHRINK * missed
                && last - first <= T::of(SQUEEZED_BINS) =>
            {
                (self.value_at(first), self.value_at(last))
            }
            Some(extremes)
                if missed >= CUT_DEPTH as u32 && missed > total / VALUES_PER_MISS_TO_GROW =>
            {
                extremes
            }
            _ => return,
        };
        let width = most - least;
        if width > T::ZERO {
            const USED_BINS: f64 = BINS as f64 - 2.0 * SPARE_BINS;
            self.low = least - width * T::of(SPARE_BINS / USED_BINS);
            self.scale = T::of(USED_BINS) / width;
            (self.bins, self.missed) = ([0; BINS], 0);
        }
    }

    /// How many times higher each bin's rim is than the bin with `padding` added.
    fn contrasts(&self, padding: u32) -> impl Iterator<Item = T> {
        rims(&self.bins).into_iter().zip(&self.bins).map(move |(rim, &count)| {
            T::from_u32(rim.into()) / T::from_u32(padding.saturating_add(count.into()))
        })
    }

    /// The middle of the deepest valley, if it is deep enough to cut.
    pub(super) fn valley(&self) -> Option<T> {
        let (mut deepest, mut first, mut length) = (T::of(CUT_DEPTH), 0, 0);
        let padding = 1 + self.total() / VALUES_PER_PADDING;
        for (contrast, bin) in self.contrasts(padding).zip(0..) {
            if contrast > deepest {
                (deepest, first, length) = (contrast, bin, 1);
            } else if contrast == deepest && length > 0 && bin == first + length {
                length += 1;
            }
        }
        let middle = T::from_u32(first + length / 2) + T::of(0.5);
        (length > 0).then(|| self.value_at(middle))
    }

    /// Whether the valley found at `x` is still there.
    pub(super) fn dips_at(&self, x: T) -> bool {
        let bin = ((x - self.low) * self.scale).to_u32() as usize;
        self.contrasts(1).nth(bin) > Some(T::of(DEPTH))
    }
}
