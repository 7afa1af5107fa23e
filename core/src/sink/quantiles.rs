//! Quantiles.

use super::parts::{Histogram, Ranks};
use crate::Float;

/// Any quantile of each of `N` parameters, unchecked, in 972 bytes each in `f32`.
///
/// The extremes are exact, and so is everything while there are at most 46 distinct values.
///
/// ```
/// use chainless::sink::Quantiles;
///
/// let mut quantiles = Quantiles::new();
/// for x in [3.0, 1.0, 2.0] {
///     quantiles.push(&[x]);
/// }
/// assert_eq!([0.0, 0.5, 1.5].map(|p| quantiles.quantile(0, p)), [Some(1.0), Some(2.0), None]);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Quantiles<T, const N: usize> {
    pub(super) histograms: [Histogram<T>; N],
}

impl<T: Float, const N: usize> Quantiles<T, N> {
    /// No draws yet.
    pub const fn new() -> Self {
        Self { histograms: [const { Histogram::EMPTY }; N] }
    }

    /// Forgets every draw.
    pub fn clear(&mut self) {
        self.histograms.iter_mut().for_each(Histogram::clear);
    }

    /// Adds a draw.
    #[inline]
    pub fn push(&mut self, draw: &[T; N]) {
        for (histogram, &x) in self.histograms.iter_mut().zip(draw) {
            histogram.add(x);
        }
    }

    /// The value of parameter `i` with a share `p` of the draws below it.
    ///
    /// It is `None` if `i` or `p` is out of range, or the draws are none or not all finite.
    pub fn quantile(&self, i: usize, p: T) -> Option<T> {
        Ranks(core::iter::once(self.histograms.get(i)?)).quantile(p)
    }
}

sink!([T: Float, const N: usize] Quantiles<T, N>, [T; N], |quantiles, draw, _| quantiles.push(draw));
