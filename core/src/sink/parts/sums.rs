//! A mean and a variance that stay accurate in `f32` over any number of draws.
//!
//! Draws are summed in short blocks about the running mean, and each block is merged into compensated
//! totals. Source of the merge: Chan, Golub and LeVeque (1983), "Algorithms for computing the sample
//! variance: analysis and recommendations".

use super::real;
use crate::Float;
use crate::math::CompensatedSum;

/// The covariance of two quantities, or the variance of one.
///
/// Keeping it, and not its multiple M2, leaves more room before overflow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Product<T> {
    pub(super) folded: CompensatedSum<T>,
    /// The open block's sum of products of offsets.
    pub block: T,
}

impl<T: Float> Product<T> {
    pub const EMPTY: Self = Self { folded: CompensatedSum::ZERO, block: T::ZERO };

    /// Takes in the open block by Chan's update, before `a` and `b` do, and gives the result.
    #[inline(always)]
    pub fn fold(&mut self, a: &Sums<T>, b: &Sums<T>, count: u64) -> T {
        let (length, count) = (block_length::<T>(count), real::<T>(count));
        let (sum_a, sum_b) = (a.centred(length), b.centred(length));
        let products = self.block - a.mean.low * b.sum - b.mean.low * sum_a;
        let gain = products - sum_a * (sum_b / count) - length * self.folded.high;
        self.folded.add(gain / count);
        self.block = T::ZERO;
        self.folded.high
    }
}

/// The moments of one quantity. Its owner counts the draws.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Sums<T> {
    pub(super) mean: CompensatedSum<T>,
    /// The open block's sum of offsets.
    pub(super) sum: T,
    pub(super) square: Product<T>,
}

/// The draws in a block. Chosen: few enough for a plain sum to stay within 1e-6 in `f32`, and enough to
/// make merging cheap. Snapshots of covariances depend on it.
pub(super) const BLOCK: u32 = 64;

/// How many of `count` draws are in the open block.
pub(super) fn block_length<T: Float>(count: u64) -> T {
    T::from_u32((count as u32).wrapping_sub(1) % BLOCK + 1)
}

impl<T: Float> Sums<T> {
    pub const EMPTY: Self =
        Self { mean: CompensatedSum::ZERO, sum: T::ZERO, square: Product::EMPTY };

    /// Whether [`open`](Self::open) must come before the draw that follows `count` others.
    #[inline]
    pub fn is_due(count: u64) -> bool {
        (count as u32).is_multiple_of(BLOCK)
    }

    /// Starts the block whose first draw will be `x`.
    #[inline(always)]
    pub fn open(&mut self, x: T, count: u64) {
        if count == 0 {
            self.mean.high = x;
        } else {
            self.fold(count);
        }
    }

    #[inline]
    pub fn offset(&self, x: T) -> T {
        x - self.mean.high
    }

    #[inline]
    pub fn add(&mut self, x: T) {
        let offset = self.offset(x);
        self.sum += offset;
        self.square.block += offset * offset;
    }

    /// The mean of `count` draws and their mean squared deviation; NaN if there are none.
    pub fn read(&self, count: u64) -> (T, T) {
        let mut sums = *self;
        sums.fold(count);
        // Rounding can leave a variance just below 0.
        (sums.mean.high, sums.square.folded.high.abs())
    }

    /// The open block's sum about the mean in full, low part included.
    #[inline]
    fn centred(&self, length: T) -> T {
        self.sum - length * self.mean.low
    }

    #[inline(always)]
    fn fold(&mut self, count: u64) {
        let before = *self;
        self.square.fold(&before, &before, count);
        self.mean.add(self.centred(block_length(count)) / real(count));
        self.sum = T::ZERO;
    }
}

/// A mean of `count` squared deviations with Bessel's correction, if that is finite.
pub(crate) fn unbiased<T: Float>(spread: T, count: u64) -> Option<T> {
    let count = real::<T>(count);
    Some(spread * (count / (count - T::ONE))).filter(|variance| variance.is_finite())
}
