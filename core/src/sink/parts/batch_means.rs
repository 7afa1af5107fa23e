//! The error of a mean of correlated draws, by dyadic batch means.
//!
//! The draws are averaged in batches of 1, 2, 4 and so on. Batches that are much longer than the
//! autocorrelation time have nearly independent means, whose scatter gives the error. Source: Flyvbjerg
//! and Petersen (1989), "Error estimates on averages of correlated data". Here the size is the one just
//! past the last that shows correlation, and what correlation is left between neighbours is added in.

use super::real;
use crate::{Float, math};
use core::ops::{Deref, DerefMut};

/// The usual number of batch sizes, which keeps at least 2,048 of the shortest. Snapshots depend on it.
const LEVELS: usize = 12;

// These four were chosen on AR(1) series with ρ from 0 to 0.999, and on Metropolis chains.
/// The fewest batches whose correlation is worth testing.
pub(super) const TESTABLE: u32 = 16;
/// A correlation counts if it exceeds both this many of its standard errors, and this size.
const SIGNIFICANT: f64 = 2.5;
const NOTABLE: f64 = 0.2;
/// The least share of the batch means' variance that a negative correlation may leave.
const LEAST_SHARE: f64 = 0.3;

/// The most effective draws that one draw may be worth. Chosen, for draws that cancel exactly.
const MOST_PER_DRAW: f64 = 20.0;

/// The means of consecutive batches of one size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Level<T> {
    pub(super) mean: T,
    /// The sum of squared deviations from `mean`.
    pub(super) squares: T,
    /// The sum of squared differences between neighbours.
    pub(super) jumps: T,
    pub(super) last: T,
}

impl<T: Float> Level<T> {
    pub(super) const EMPTY: Self =
        Self { mean: T::ZERO, squares: T::ZERO, jumps: T::ZERO, last: T::ZERO };

    /// The correlation of neighbouring batches, by von Neumann's ratio.
    fn correlation(&self) -> T {
        T::ONE - T::of(0.5) * self.jumps / self.squares
    }
}

/// Levels of batch means, each with batches twice as long as the last.
///
/// The finest level is dropped when it fills, so it follows a run of any length and most
/// draws cost one addition.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct BatchMeans<T, Levels: ?Sized = [Level<T>; LEVELS]> {
    /// What is taken from every draw, to keep the sums small.
    pub(super) origin: T,
    /// The sum and the length of the unfinished batch.
    pub(super) sum: T,
    pub(super) filled: u32,
    /// The index of the last draw in a batch of the finest level.
    pub(super) last_index: u32,
    /// How many batches the finest level has.
    pub(super) batches: u32,
    /// An array. The work is done on a slice, so that arrays of any length share the code.
    pub(super) levels: Levels,
}

impl<T: Float, const L: usize> BatchMeans<T, [Level<T>; L]> {
    pub const EMPTY: Self = Self {
        levels: [Level::EMPTY; L],
        origin: T::ZERO,
        sum: T::ZERO,
        filled: 0,
        last_index: 0,
        batches: 0,
    };
}

impl<T, const L: usize> Deref for BatchMeans<T, [Level<T>; L]> {
    type Target = BatchMeans<T, [Level<T>]>;

    fn deref(&self) -> &Self::Target {
        self
    }
}

impl<T, const L: usize> DerefMut for BatchMeans<T, [Level<T>; L]> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self
    }
}

impl<T: Float> BatchMeans<T, [Level<T>]> {
    #[inline]
    pub fn add(&mut self, x: T) {
        self.sum += x - self.origin;
        if self.filled < self.last_index {
            self.filled += 1;
        } else {
            self.close_batch();
        }
    }

    // Most draws do not come here, and each caller would otherwise get a copy.
    #[inline(never)]
    fn close_batch(&mut self) {
        let mut value = self.sum / (T::from_u32(self.last_index) + T::ONE);
        (self.sum, self.filled) = (T::ZERO, 0);
        if self.batches == 0 {
            (self.origin, value) = (value, T::ZERO);
        }
        self.batches = self.batches.wrapping_add(1);
        let mut count = self.batches;
        for level in &mut self.levels {
            let deviation = value - level.mean;
            level.mean += deviation / T::from_u32(count);
            level.squares += deviation * (value - level.mean);
            let last = core::mem::replace(&mut level.last, value);
            if count > 1 {
                level.jumps += (value - last) * (value - last);
            }
            if count & 1 == 1 {
                return;
            }
            value = T::of(0.5) * (last + value);
            count >>= 1;
        }
        self.drop_finest(value);
    }

    /// Makes room for a level whose one batch is the whole run, and recentres on its `mean`.
    #[cold]
    fn drop_finest(&mut self, mean: T) {
        let origin = self.origin + mean;
        let shift = origin - core::mem::replace(&mut self.origin, origin);
        let mut coarser = Level { mean, last: mean, ..Level::EMPTY };
        for level in self.levels.iter_mut().rev() {
            coarser.mean -= shift;
            coarser.last -= shift;
            core::mem::swap(level, &mut coarser);
        }
        self.batches >>= 1;
        self.last_index = self.last_index << 1 | 1;
    }

    /// How many values are in the finished batches.
    pub fn count(&self) -> T {
        T::from_u32(self.batches) * (T::from_u32(self.last_index) + T::ONE)
    }

    /// The mean of the batches that [`ess`](Self::ess) reads, which leave out the last few values.
    pub fn judged_mean(&self) -> T {
        self.levels.get(self.choose_level().0).map_or(T::NAN, |level| self.origin + level.mean)
    }

    /// The level just past the last that shows correlation, and whether the run is too short for
    /// there to be one.
    fn choose_level(&self) -> (usize, bool) {
        let (mut chosen, mut too_short) = (0, false);
        // How many levels in a row have been correlated. Those already dropped count as such.
        let mut run = 2;
        let mut batches = self.batches;
        for (index, level) in self.levels.iter().enumerate() {
            if batches < TESTABLE {
                break;
            }
            let correlation = level.correlation();
            let notable =
                (T::of(SIGNIFICANT) / math::sqrt(T::from_u32(batches))).at_least(T::of(NOTABLE));
            let is_correlated = correlation > notable;
            // With so few batches one level alone is too often correlated by chance, and two levels
            // too often to refuse a run for.
            let is_coarsest = batches < 2 * TESTABLE;
            if is_correlated && (run > 0 || !is_coarsest) {
                (chosen, too_short) = (index + 1, is_coarsest && run > 1);
            } else if index == chosen && -correlation > notable {
                // Draws that swing to and fro are correlated beyond the next batch too.
                chosen = index + 1;
            }
            run = if is_correlated { run + 1 } else { 0 };
            batches >>= 1;
        }
        (chosen, too_short)
    }

    /// How many independent draws would give as good a mean as these `count` of this `variance`.
    ///
    /// It is NaN for a constant, and for fewer than four draws.
    pub fn ess(&self, count: u64, variance: T) -> T {
        let (chosen, too_short) = self.choose_level();
        let Some(level) = self.levels.get(chosen).filter(|_| self.batches > 3) else {
            return T::NAN;
        };
        // The variance of a batch mean plus twice its covariance with the next, without bias.
        let m = T::from_u32(self.batches.unbounded_shr(chosen as u32));
        let three = T::of(3.0);
        let long_run = ((three * level.squares / m - level.jumps / (m - T::ONE))
            / (T::ONE - three / m))
            .at_least(T::of(LEAST_SHARE) * level.squares / (m - T::ONE));
        let length = (T::from_u32(self.last_index) + T::ONE)
            * T::from_u32(1_u32.unbounded_shl(chosen as u32));
        let count = real::<T>(count);
        let ess = variance / long_run * (count / length);
        // Where even the longest batches are correlated, only their number can be vouched for.
        let ceiling = if too_short { m + m } else { count * T::of(MOST_PER_DRAW) };
        if ess > ceiling { ceiling } else { ess }
    }
}
