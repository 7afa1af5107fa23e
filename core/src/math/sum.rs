//! A sum over many readings that rounding does not spoil.

use super::CompensatedSum;
use crate::Float;

/// The sum of `terms`, with each rounding error carried into the next addition.
///
/// A plain sum rounds every term to the last bit of the total so far. In `f32`, that makes a
/// log-density too rough to sample from some tens of thousands of readings. Here the error is about
/// one rounding of the sum of the terms' sizes, however many there are, for five additions a term.
/// Infinities and NaN come through as they do in a plain sum.
///
/// ```
/// use chainless::math;
///
/// let terms = || core::iter::repeat_n(0.1_f32, 1_000_000);
/// assert_eq!(math::sum(terms()), 100_000.0);
/// assert!(terms().sum::<f32>() > 100_900.0);
/// assert_eq!(math::sum([1.0, f32::NEG_INFINITY, 2.0]), f32::NEG_INFINITY);
/// ```
#[inline]
pub fn sum<T: Float>(terms: impl IntoIterator<Item = T>) -> T {
    let (mut plain, mut compensated) = (T::ZERO, CompensatedSum::ZERO);
    for term in terms {
        plain += term;
        compensated.add(term);
    }
    // The compensation for an infinity is ∞ − ∞.
    if compensated.high.is_finite() { compensated.high } else { plain }
}
