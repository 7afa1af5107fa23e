//! A target with its likelihood flattened, for tempering and annealing.
//!
//! The likelihood is raised to a power β, the inverse temperature. A power of a heavy tail soon has
//! infinite mass, so below a *knee* the log-likelihood falls as steeply as the target's own. The
//! flattened target is then proper whenever the target is. The knee is this library's own device.

use super::Gradient;
use crate::{Float, Rng, Target, math};

/// How a likelihood is flattened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Temperature<T> {
    /// The power to which the likelihood is raised.
    pub(crate) beta: T,
    /// The log-likelihood below which nothing is flattened.
    pub(crate) knee: T,
}

impl<T: Float> Temperature<T> {
    pub(crate) const ZERO: Self = Self { beta: T::ZERO, knee: T::ZERO };

    /// For a target whose log-likelihood is usually within `depth` of `level`. The knee recedes as
    /// fast as a normal spreads, so it trims only a normal's outskirts, and holds heavier tails in.
    pub(crate) fn new(beta: T, level: T, depth: T) -> Self {
        let knee = level - depth * (T::ONE / beta - T::ONE);
        Self { beta, knee }
    }

    #[inline]
    pub(crate) fn is_past_knee(self, likelihood: T) -> bool {
        likelihood < self.knee && self.beta < T::ONE
    }

    /// The flattened log-likelihood. One that is not finite stays as it is, even at β = 0.
    #[inline]
    pub(crate) fn flatten(self, likelihood: T) -> T {
        if !likelihood.is_finite() {
            likelihood
        } else if self.is_past_knee(likelihood) {
            self.beta * self.knee + (likelihood - self.knee)
        } else {
            self.beta * likelihood
        }
    }
}

/// A log-prior and a log-likelihood.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Terms<T> {
    pub(crate) prior: T,
    pub(crate) likelihood: T,
}

impl<T: Float> Terms<T> {
    /// The terms at `state`, where an undefined density reads as −∞.
    pub(crate) fn at<S>(state: &S, target: &mut impl Target<S, Float = T>) -> Self {
        match target.log_prior_and_likelihood(state) {
            (prior, likelihood) if (prior + likelihood).is_finite() => Self { prior, likelihood },
            _ => Self { prior: T::ZERO, likelihood: T::NEG_INFINITY },
        }
    }

    #[inline]
    pub(crate) fn density(self, temperature: Temperature<T>) -> T {
        self.prior + temperature.flatten(self.likelihood)
    }
}

/// The prior times the likelihood to the power β: what a kernel inside a
/// [`Tempering`](crate::kernel::Tempering) gets as its target.
///
/// What is impossible stays so, even at β = 0.
///
/// ```
/// use chainless::{Target, kernel::plumbing::Tempered, target::Split};
///
/// let mut posterior = Split::new(|x: &f32| -x, |x: &f32| -8.0 * x);
/// assert_eq!(Tempered::new(&mut posterior, 0.25).log_density(&1.0), -3.0);
/// ```
#[derive(Debug)]
pub struct Tempered<'a, D, T> {
    target: &'a mut D,
    temperature: Temperature<T>,
    evaluations: u32,
    last: Terms<T>,
}

impl<'a, D, T: Float> Tempered<'a, D, T> {
    /// The target at inverse temperature `beta`, where 1 changes nothing.
    pub fn new(target: &'a mut D, beta: T) -> Self {
        let knee = T::NEG_INFINITY;
        Self::at(target, Temperature { beta, knee })
    }

    pub(crate) fn at(target: &'a mut D, temperature: Temperature<T>) -> Self {
        Self {
            target,
            temperature,
            evaluations: 0,
            last: Terms { prior: T::ZERO, likelihood: T::ZERO },
        }
    }

    /// The terms behind a `density` that this view gave, if it has given no other.
    #[inline]
    pub(crate) fn recall(&self, density: Option<T>) -> Option<Terms<T>> {
        (self.evaluations == 1 && density == Some(self.last.density(self.temperature)))
            .then_some(self.last)
    }
}

impl<S, D: Target<S, Float = T>, T: Float> Target<S> for Tempered<'_, D, T> {
    type Float = T;

    #[inline]
    fn log_density(&mut self, state: &S) -> T {
        let (prior, likelihood) = self.log_prior_and_likelihood(state);
        prior + likelihood
    }

    #[inline]
    fn log_prior_and_likelihood(&mut self, state: &S) -> (T, T) {
        let (prior, likelihood) = self.target.log_prior_and_likelihood(state);
        self.last = Terms { prior, likelihood };
        self.evaluations = self.evaluations.saturating_add(1);
        (prior, self.temperature.flatten(likelihood))
    }

    fn scatter(&mut self, state: &mut S, rng: &mut dyn Rng) -> bool {
        self.target.scatter(state, rng)
    }
}

/// A target gives only its whole gradient. A hot rung evaluates it once more to learn how it
/// splits, and where there is a prior N times more, for the prior's share by finite differences.
/// Their error can lower acceptance but not bias the draws, which are accepted on the density.
impl<D, T, const N: usize> Gradient<[T; N]> for Tempered<'_, D, T>
where
    D: Gradient<[T; N], Float = T>,
    T: Float,
{
    fn log_density_and_gradient(&mut self, x: &[T; N]) -> (T, [T; N]) {
        let (whole, mut gradient) = self.target.log_density_and_gradient(x);
        self.evaluations = self.evaluations.saturating_add(2);
        if self.temperature.beta == T::ONE || !whole.is_finite() {
            return (whole, gradient);
        }
        let (prior, likelihood) = self.target.log_prior_and_likelihood(x);
        if !self.temperature.is_past_knee(likelihood) {
            for (i, slope) in gradient.iter_mut().enumerate() {
                let mut prior_slope = T::ZERO;
                if prior != T::ZERO {
                    let scale = x[i].abs().at_least((T::ONE / slope.abs()).at_most(T::ONE));
                    let mut ahead = *x;
                    ahead[i] += math::sqrt(T::EPSILON) * scale;
                    let rise = self.target.log_prior_and_likelihood(&ahead).0 - prior;
                    prior_slope = rise / (ahead[i] - x[i]);
                }
                let prior_slope = if prior_slope.is_finite() { prior_slope } else { T::ZERO };
                *slope = prior_slope + self.temperature.beta * (*slope - prior_slope);
            }
        }
        (prior + self.temperature.flatten(likelihood), gradient)
    }

    #[inline]
    fn wrap(&mut self, x: &mut [T; N]) {
        self.target.wrap(x);
    }
}
