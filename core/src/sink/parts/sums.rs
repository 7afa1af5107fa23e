//! A mean and a variance that stay accurate in `f32` over any number of draws.

use super::real;
use crate::Float;

/// A number held as two floats, so that it can take increments far below its last bit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Wide<T> {
    pub high: T,
    pub low: T,
}

impl<T: Float> Wide<T> {
    pub const ZERO: Self = Self {
        high: T::ZERO,
        low: T::ZERO,
    };

    pub fn add(&mut self, increment: T) {
        let rest = self.low + increment;
        let high = self.high + rest;
        self.low = rest - (high - self.high);
        self.high = high;
    }
}

/// The moments of one quantity. Its owner counts the draws.
///
/// Draws are summed in short blocks about the running mean, and each block is folded in by
/// Chan's update. Keeping the variance, not its multiple M2, leaves more room before overflow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Sums<T> {
    mean: Wide<T>,
    variance: Wide<T>,
    /// Of the open block's offsets from `mean.high`.
    sum: T,
    squares: T,
}

const BLOCK: u32 = 64;

impl<T: Float> Sums<T> {
    pub const EMPTY: Self = Self {
        mean: Wide::ZERO,
        variance: Wide::ZERO,
        sum: T::ZERO,
        squares: T::ZERO,
    };

    /// Whether [`open`](Self::open) must come before the draw that follows `count` others.
    #[inline(always)]
    pub fn is_due(count: u64) -> bool {
        (count as u32).is_multiple_of(BLOCK)
    }

    /// Starts the block whose first draw will be `x`.
    #[inline(always)]
    pub fn open(&mut self, x: T, count: u64) {
        *self = self.folded(count);
        if count == 0 {
            self.mean.high = x;
        }
    }

    #[inline(always)]
    pub fn add(&mut self, x: T) {
        let offset = x - self.mean.high;
        self.sum += offset;
        self.squares += offset * offset;
    }

    /// The mean of `count` draws and their mean squared deviation; NaN if there are none.
    pub fn read(&self, count: u64) -> (T, T) {
        if count == 0 {
            return (T::NAN, T::NAN);
        }
        let Self { mean, variance, .. } = self.folded(count);
        // Rounding can leave a variance just below 0.
        (mean.high, variance.high.abs())
    }

    #[inline(never)]
    fn folded(mut self, count: u64) -> Self {
        if count > 0 {
            let block = T::from_u32((count as u32).wrapping_sub(1) % BLOCK + 1);
            let count = real::<T>(count);
            let sum = self.sum - block * self.mean.low;
            let squares = self.squares - self.mean.low * (self.sum + sum);
            let shift = sum / count;
            self.mean.add(shift);
            self.variance
                .add((squares - sum * shift - block * self.variance.high) / count);
            (self.sum, self.squares) = (T::ZERO, T::ZERO);
        }
        self
    }
}
