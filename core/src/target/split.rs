//! A target made of a prior and a likelihood.

use super::{Gradient, Target};
use crate::{Float, Rng};

/// A log-prior and a log-likelihood, kept apart so that tempering flattens only the likelihood.
///
/// Any other kernel sees their sum. The likelihood is not evaluated where the prior is −∞.
///
/// ```
/// use chainless::{Target, target::Split};
///
/// let prior = |&[x]: &[f32; 1]| -0.5 * x * x;
/// let likelihood = |&[x]: &[f32; 1]| -(x - 3.0).abs();
/// let mut posterior = Split::new(prior, likelihood);
/// assert_eq!(posterior.log_prior_and_likelihood(&[2.0]), (-2.0, -1.0));
/// assert_eq!(posterior.log_density(&[2.0]), -3.0);
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Split<P, L> {
    /// The log-prior, which also says where warm-up may [`scatter`](Target::scatter).
    pub prior: P,
    /// The log-likelihood.
    pub likelihood: L,
}

impl<P, L> Split<P, L> {
    /// Joins two closures, or any two targets.
    pub const fn new(prior: P, likelihood: L) -> Self {
        Self { prior, likelihood }
    }
}

impl<S, T: Float, P: Target<S, Float = T>, L: Target<S, Float = T>> Target<S> for Split<P, L> {
    type Float = T;

    #[inline]
    fn log_density(&mut self, state: &S) -> T {
        let (prior, likelihood) = self.log_prior_and_likelihood(state);
        prior + likelihood
    }

    #[inline]
    fn log_prior_and_likelihood(&mut self, state: &S) -> (T, T) {
        match self.prior.log_density(state) {
            prior if prior == T::NEG_INFINITY => (prior, T::ZERO),
            prior => (prior, self.likelihood.log_density(state)),
        }
    }

    fn scatter(&mut self, state: &mut S, rng: &mut dyn Rng) -> bool {
        self.prior.scatter(state, rng)
    }
}

impl<P, L, T: Float, const N: usize> Gradient<[T; N]> for Split<P, L>
where
    P: Gradient<[T; N], Float = T>,
    L: Gradient<[T; N], Float = T>,
{
    #[inline]
    fn log_density_and_gradient(&mut self, state: &[T; N]) -> (T, [T; N]) {
        let (prior, slopes) = self.prior.log_density_and_gradient(state);
        if prior == T::NEG_INFINITY {
            return (prior, slopes);
        }
        let (likelihood, more) = self.likelihood.log_density_and_gradient(state);
        (prior + likelihood, core::array::from_fn(|i| slopes[i] + more[i]))
    }

    #[inline]
    fn wrap(&mut self, state: &mut [T; N]) {
        self.prior.wrap(state);
    }
}
