//! Kahan's compensated summation, which carries each rounding error into the next addition.

use crate::Float;

/// A sum held as two floats, so that it can take terms far below its last bit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct CompensatedSum<T> {
    pub high: T,
    /// What rounding has left out of `high`.
    pub low: T,
}

impl<T: Float> CompensatedSum<T> {
    pub const ZERO: Self = Self { high: T::ZERO, low: T::ZERO };

    #[inline]
    pub fn add(&mut self, term: T) {
        let rest = self.low + term;
        let high = self.high + rest;
        self.low = rest - (high - self.high);
        self.high = high;
    }
}
