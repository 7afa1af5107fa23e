//! The ready-made sink.

use super::{Estimate, Marginal, Pool, marginal};
use crate::chain::Step;
use crate::sink::sink;
use crate::{Float, Problem, Refusal};

/// Means, errors, quantiles and diagnostics of `N` parameters, in 1.4 KiB each in `f32`.
///
/// ```
/// use chainless::{Problem, Summary, variate};
///
/// let mut rng = variate::generator(1);
/// let mut summary = Summary::new();
/// assert_eq!(summary.estimate(0), Err(Problem::TooFewDraws));
/// for _ in 0..4_000 {
///     summary.push(&[variate::unit::<f32>(&mut rng), 7.0]);
/// }
/// assert!((summary.estimate(0)?.q95 - 0.95).abs() < 0.02);
/// assert_eq!(summary.estimate(1), Err(Problem::Constant));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Summary<T, const N: usize> {
    pub(super) marginals: [Marginal<T>; N],
}

impl<T: Float, const N: usize> Summary<T, N> {
    /// No draws yet. It is all zero bytes, so a `static` one takes no flash.
    pub const fn new() -> Self {
        Self { marginals: [const { Marginal::new() }; N] }
    }

    /// Forgets every draw.
    pub fn clear(&mut self) {
        self.marginals.iter_mut().for_each(Marginal::clear);
    }

    /// Adds a draw that came from no chain.
    pub fn push(&mut self, draw: &[T; N]) {
        marginal::record(&mut self.marginals, draw, &Step::PUSHED);
    }

    /// How many draws there have been.
    pub fn count(&self) -> u64 {
        self.marginals.first().map_or(0, Marginal::count)
    }

    /// The estimate of parameter `i`, if the diagnostics pass.
    ///
    /// Parameters depend on each other, so trouble in any refuses all. The exception is
    /// [`Problem::Constant`], which refuses only the quantity that never changed.
    pub fn estimate(&self, i: usize) -> Result<Estimate<T>, Problem> {
        Pool::of(self).estimate(i)
    }

    /// Every parameter's [`estimate`](Self::estimate), with the diagnostics run once for all.
    ///
    /// ```
    /// use chainless::{Problem, Summary};
    ///
    /// let summary = Summary::<f32, 2>::new();
    /// assert!(summary.estimates().eq([Err(Problem::TooFewDraws); 2]));
    /// ```
    pub fn estimates(&self) -> impl Iterator<Item = Result<Estimate<T>, Problem>> {
        Pool::of(self).estimates()
    }

    /// The root cause of any refusals, and the parameter that it is about. It is `None` if every
    /// parameter has an estimate. See [`Refusal`] for an example.
    pub fn refusal(&self) -> Option<Refusal> {
        Pool::of(self).refusal()
    }

    /// The estimate unchecked, for progress displays; what is undefined is NaN.
    pub fn provisional(&self, i: usize) -> Estimate<T> {
        Pool::of(self).provisional(i)
    }

    /// The value of parameter `i` with a share `p` of the draws below it, unchecked.
    ///
    /// It is `None` if `i` or `p` is out of range, or the draws are none or not all finite.
    pub fn quantile(&self, i: usize, p: T) -> Option<T> {
        Pool::of(self).quantile(i, p)
    }

    /// What is kept about each parameter.
    pub fn marginals(&self) -> &[Marginal<T>; N] {
        &self.marginals
    }
}

impl<T, const N: usize> AsRef<[Marginal<T>]> for Summary<T, N> {
    fn as_ref(&self) -> &[Marginal<T>] {
        &self.marginals
    }
}

sink!([T: Float, const N: usize] Summary<T, N>, [T; N], |summary, draw, step| {
    marginal::record(&mut summary.marginals, draw, step)
});
