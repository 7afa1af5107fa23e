//! The gamma distribution, from which the beta, Dirichlet and Student-t are drawn too.

use super::{
    Variate, is_positive, keep_positive, log_density, require, standard_exponential, standard_gamma,
};
use crate::{Error, Float, Rng, math};

/// The gamma distribution, with density rateᵃ xᵃ⁻¹ exp(−rate x) / Γ(a) for the shape a.
///
/// Draws follow Marsaglia and Tsang (2000), "A simple method for generating gamma variables". They
/// are always positive: one that would underflow is the smallest normal number.
///
/// ```
/// use chainless::variate::{Gamma, Variate, generator};
///
/// let x = Gamma::new(0.01_f32, 1.0)?.sample(&mut generator(1));
/// assert!(x > 0.0);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Gamma<T> {
    shape: T,
    rate: T,
}

impl<T: Float> Gamma<T> {
    /// Takes a rate, not a scale: the mean is `shape / rate`.
    #[inline]
    pub fn new(shape: T, rate: T) -> Result<Self, Error> {
        require(is_positive(shape), "the gamma shape must be positive and finite")?;
        require(is_positive(rate), "the gamma rate must be positive and finite")?;
        Ok(Self { shape, rate })
    }
}

impl<T: Float> Variate for Gamma<T> {
    type Value = T;
    type Float = T;

    #[inline]
    fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> T {
        keep_positive(gamma_of_any_shape(rng, self.shape) / self.rate)
    }

    #[inline]
    fn log_density(&self, &x: &T) -> T {
        log_density::gamma(x, self.shape, self.rate)
    }
}

/// A draw with rate 1. It can underflow to 0 if the shape is small.
#[inline]
pub(super) fn gamma_of_any_shape<T: Float>(rng: &mut (impl Rng + ?Sized), shape: T) -> T {
    if shape < T::ONE { gamma_of_small_shape(rng, shape) } else { standard_gamma(rng, shape) }
}

fn gamma_of_small_shape<T: Float>(rng: &mut (impl Rng + ?Sized), shape: T) -> T {
    standard_gamma(rng, shape + T::ONE) * math::exp(ln_shrinkage(rng, shape))
}

/// The logarithm of a draw with rate 1, which stays finite however small the shape is.
pub(super) fn ln_gamma_draw<T: Float>(rng: &mut (impl Rng + ?Sized), shape: T) -> T {
    let ln_draw = math::ln(standard_gamma(rng, shape + T::ONE));
    (ln_draw + ln_shrinkage(rng, shape)).at_least(-T::MAX)
}

/// ln U^(1 / shape): the factor that turns a draw of shape + 1 into one of this shape.
#[inline]
fn ln_shrinkage<T: Float>(rng: &mut (impl Rng + ?Sized), shape: T) -> T {
    -standard_exponential::<T>(rng) / shape
}
