//! The error of a variance, by batch means of the squared deviations.
//!
//! A variance is the mean of the squared deviations, so its error follows from theirs as any mean's
//! does. That allows both for their autocorrelation, which moves that swing from side to side do not
//! lessen, and for their own spread, which is the kurtosis. The squares are those that [`Sums`] adds up
//! anyway, so most draws cost nothing here.

use super::batch_means::{Level, TESTABLE};
use super::{BatchMeans, Sums, real};
use crate::Float;

/// The draws whose squares make one value. It divides a block of [`Sums`], and is chosen so that the
/// error is known from 320 draws on.
const GROUP: u32 = 16;

/// The number of batch sizes. Chosen to spare RAM, it keeps at least 128 of the shortest.
const LEVELS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Spread<T> {
    pub(super) batch_means: BatchMeans<T, [Level<T>; LEVELS]>,
    /// The first value above 0. All are divided by it, so that they can be squared again.
    pub(super) unit: T,
    /// How much of the open block's sum of squares has been taken.
    pub(super) taken: T,
    /// The first block is passed over, since it has no mean to deviate from.
    pub(super) has_begun: bool,
}

impl<T: Float> Spread<T> {
    pub const EMPTY: Self =
        Self { batch_means: BatchMeans::EMPTY, unit: T::ZERO, taken: T::ZERO, has_begun: false };

    /// Whether [`take`](Self::take) must come before the draw that follows `count` others.
    #[inline]
    pub fn is_due(count: u64) -> bool {
        (count as u32).is_multiple_of(GROUP)
    }

    /// Takes the last group's squares from `sums`, before that opens a new block.
    pub fn take(&mut self, sums: &Sums<T>, count: u64) {
        let squares = sums.square.block;
        if self.has_begun {
            let value = (squares - self.taken) / T::from_u32(GROUP);
            if self.unit == T::ZERO {
                self.unit = value;
            }
            self.batch_means.add(if value > T::ZERO { value / self.unit } else { T::ZERO });
        }
        self.taken = squares;
        if Sums::<T>::is_due(count) {
            (self.taken, self.has_begun) = (T::ZERO, count > 0);
        }
    }

    /// How many independent normal draws would give as good a `variance` as these `count`.
    ///
    /// It is `None` until enough of the run has been seen to tell.
    pub fn ess(&self, count: u64, variance: T) -> Option<T> {
        let (seen, groups) = (self.batch_means.count(), count / u64::from(GROUP));
        if seen < T::from_u32(TESTABLE) || seen + seen < real(groups) {
            return None;
        }
        // The squares of normal draws have a variance of twice their squared mean.
        let (two, mean) = (T::of(2.0), self.batch_means.judged_mean());
        let ess = self.batch_means.ess(groups, two * mean * mean);
        // The draws that the batches leave out may hold an outlier, so what they change is error too.
        let left_out = T::ONE - mean * (self.unit / variance);
        Some(T::ONE / (T::ONE / ess + left_out * left_out / two))
    }
}
