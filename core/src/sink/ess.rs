//! Effective sample sizes and Monte Carlo errors.

use super::Moments;
use super::parts::BatchMeans;
use crate::{Float, math};

/// [`Moments`] with the error of each mean, unchecked, in 59 N floats.
///
/// This is the ESS of the mean, from batch means, and not the rank-based "bulk" ESS.
///
/// ```
/// use chainless::{sink::Ess, variate};
///
/// let mut rng = variate::generator(1);
/// let mut errors = Ess::new();
/// for _ in 0..1_000 {
///     let x = variate::unit::<f32>(&mut rng);
///     (0..10).for_each(|_| errors.push(&[x]));
/// }
/// assert!(errors.ess(0).is_some_and(|ess| (700.0..1_300.0).contains(&ess)));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Ess<T, const N: usize> {
    pub(super) moments: Moments<T, N>,
    pub(super) batch_means: [BatchMeans<T>; N],
}

impl<T: Float, const N: usize> Ess<T, N> {
    /// No draws yet.
    pub const fn new() -> Self {
        Self { moments: Moments::new(), batch_means: [const { BatchMeans::EMPTY }; N] }
    }

    /// Forgets every draw.
    pub fn clear(&mut self) {
        self.moments.clear();
        self.batch_means.fill_with(|| BatchMeans::EMPTY);
    }

    /// Adds a draw.
    #[inline]
    pub fn push(&mut self, draw: &[T; N]) {
        self.moments.push(draw);
        for (batch_means, &x) in self.batch_means.iter_mut().zip(draw) {
            batch_means.add(x);
        }
    }

    /// The count, means and variances.
    pub fn moments(&self) -> &Moments<T, N> {
        &self.moments
    }

    /// How many independent draws would give as good a mean of parameter `i`.
    ///
    /// It is `None` out of range, for a constant, and before four draws.
    pub fn ess(&self, i: usize) -> Option<T> {
        let ess = self.batch_means.get(i)?.ess(self.moments.count(), self.moments.variance(i)?);
        Some(ess).filter(|&ess| ess > T::ZERO)
    }

    /// The standard error of the mean of parameter `i`; `None` as for the ESS.
    pub fn mcse(&self, i: usize) -> Option<T> {
        Some(self.moments.sd(i)? / math::sqrt(self.ess(i)?))
    }
}

sink!([T: Float, const N: usize] Ess<T, N>, [T; N], |errors, draw, _| errors.push(draw));
