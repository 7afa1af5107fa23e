//! Covariances and correlations, summed in blocks as the variances of [`Sums`] are.

use super::Moments;
use super::parts::{Product, Sums, unbiased};
use crate::Float;

/// The covariance of every pair of `N` parameters, unchecked, in 3 N² + 6 N floats.
///
/// ```
/// use chainless::sink::Covariance;
///
/// let mut pairs = Covariance::new();
/// for x in [1.0, 2.0, 3.0] {
///     pairs.push(&[x, -2.0 * x]);
/// }
/// assert_eq!((pairs.covariance(0, 1), pairs.correlation(0, 1)), (Some(-2.0), Some(-1.0)));
/// assert_eq!(pairs.moments().mean(1), Some(-4.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Covariance<T, const N: usize> {
    pub(super) moments: Moments<T, N>,
    /// Only the part below the diagonal is used.
    pub(super) products: [[Product<T>; N]; N],
}

impl<T: Float, const N: usize> Covariance<T, N> {
    /// No draws yet.
    pub const fn new() -> Self {
        Self { moments: Moments::new(), products: [[Product::EMPTY; N]; N] }
    }

    /// Forgets every draw.
    pub fn clear(&mut self) {
        self.moments.clear();
        self.products.as_flattened_mut().fill(Product::EMPTY);
    }

    /// Adds a draw.
    #[inline]
    pub fn push(&mut self, draw: &[T; N]) {
        let (count, sums) = (self.moments.count(), &self.moments.sums);
        if Sums::<T>::is_due(count) && count > 0 {
            for (i, (row, a)) in self.products.iter_mut().zip(sums).enumerate() {
                for (product, b) in row.iter_mut().zip(sums).take(i) {
                    product.fold(a, b, count);
                }
            }
        }
        self.moments.push(draw);
        let mut offsets = *draw;
        for (x, sums) in offsets.iter_mut().zip(&self.moments.sums) {
            *x = sums.offset(*x);
        }
        for (i, (row, &a)) in self.products.iter_mut().zip(&offsets).enumerate() {
            for (product, &b) in row.iter_mut().zip(&offsets).take(i) {
                product.block += a * b;
            }
        }
    }

    /// The count, means and variances.
    pub fn moments(&self) -> &Moments<T, N> {
        &self.moments
    }

    /// The sample covariance of parameters `i` and `j`; `None` out of range or if not finite.
    pub fn covariance(&self, i: usize, j: usize) -> Option<T> {
        if i == j {
            return self.moments.variance(i);
        }
        let (i, j) = (i.max(j), i.min(j));
        let (count, sums) = (self.moments.count(), &self.moments.sums);
        let mut product = *self.products.get(i)?.get(j)?;
        unbiased(product.fold(sums.get(i)?, sums.get(j)?, count), count)
    }

    /// Their correlation; also `None` if either is constant.
    pub fn correlation(&self, i: usize, j: usize) -> Option<T> {
        let ratio = self.covariance(i, j)? / self.moments.sd(i)? / self.moments.sd(j)?;
        ratio.is_finite().then(|| ratio.at_least(-T::ONE).at_most(T::ONE))
    }
}

sink!([T: Float, const N: usize] Covariance<T, N>, [T; N], |pairs, draw, _| pairs.push(draw));
