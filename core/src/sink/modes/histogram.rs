//! A small histogram that finds its own range, and the valleys in it.

use crate::Float;

const BINS: usize = 32;
/// The fewest values in a bin that can be the peak of a mode.
const LEAST_PEAK: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Histogram<T> {
    bins: [u16; BINS],
    /// How many values missed the bins.
    missed: u16,
    low: T,
    /// Bins per unit, or 0 while there is no range.
    scale: T,
    /// The extremes of all values so far.
    extremes: Option<(T, T)>,
}

impl<T: Float> Histogram<T> {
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
                sum <= total / 100
            });
            T::from_u32(within.count() as u32)
        };
        let first = tail(&mut self.bins.iter());
        let last = T::from_u32(BINS as u32) - tail(&mut self.bins.iter().rev());
        let missed = u32::from(self.missed);
        let (least, most) = match self.extremes {
            _ if total > 20 * missed && last - first <= T::of(12.0) => {
                (self.value_at(first), self.value_at(last))
            }
            Some(extremes) if missed >= LEAST_PEAK && missed > total / 1_000 => extremes,
            _ => return,
        };
        let width = most - least;
        if width > T::ZERO {
            self.low = least - width * T::of(2.0 / 28.0);
            self.scale = T::of(28.0) / width;
            (self.bins, self.missed) = ([0; BINS], 0);
        }
    }

    /// For each bin, with `padding` added, how many times higher the lower of the peaks on its two
    /// sides is.
    fn contrasts(&self, padding: u32) -> impl Iterator<Item = T> {
        let (mut afters, mut peak) = (self.bins, 0);
        for after in afters.iter_mut().rev() {
            peak = peak.max(*after);
            *after = peak;
        }
        let mut before = 0;
        self.bins.iter().zip(afters).map(move |(&count, after)| {
            before = before.max(count);
            T::from_u32(before.min(after).into())
                / T::from_u32(padding.saturating_add(count.into()))
        })
    }

    /// The middle of the deepest valley, if it is deep enough to part two modes.
    ///
    /// The marginal of a thin ring has a contrast of 6, and that of one skewed or curved mode less.
    pub(super) fn valley(&self) -> Option<T> {
        let (mut deepest, mut first, mut length) = (T::from_u32(LEAST_PEAK), 0, 0);
        // The longer the run, the taller the clumps that single trips into a tail leave.
        let padding = 1 + self.total() / 4_096;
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

    /// Whether the valley found at `x` is still there. It may fill by half, so that chance does not
    /// make a borderline one come and go.
    pub(super) fn dips_at(&self, x: T) -> bool {
        let bin = ((x - self.low) * self.scale).to_u32() as usize;
        self.contrasts(1).nth(bin) > Some(T::from_u32(LEAST_PEAK / 2))
    }
}
