//! The exponential distribution.

use super::{Variate, is_positive, keep_positive, log_density, require, uniform::fine_unit};
use crate::{Error, Float, Rng, math};

/// The exponential distribution, with density rate · exp(−rate x) for x from 0 on.
///
/// Draws invert the distribution function.
///
/// ```
/// use chainless::variate::{Exponential, Variate, generator};
///
/// let x = Exponential::new(0.5_f32)?.sample(&mut generator(1));
/// assert!(x > 0.0);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Exponential<T> {
    rate: T,
}

impl<T: Float> Exponential<T> {
    /// The mean is 1 / `rate`.
    #[inline]
    pub fn new(rate: T) -> Result<Self, Error> {
        require(is_positive(rate), "the exponential rate must be positive and finite")?;
        Ok(Self { rate })
    }
}

impl<T: Float> Variate for Exponential<T> {
    type Value = T;
    type Float = T;

    #[inline]
    fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> T {
        keep_positive(standard_exponential::<T>(rng) / self.rate)
    }

    #[inline]
    fn log_density(&self, &x: &T) -> T {
        log_density::exponential(x, self.rate)
    }
}

/// A draw from the exponential distribution with mean 1. It is never 0.
///
/// ```
/// use chainless::variate::{generator, standard_exponential};
///
/// assert!(standard_exponential::<f32>(&mut generator(1)) > 0.0);
/// ```
#[inline]
pub fn standard_exponential<T: Float>(rng: &mut (impl Rng + ?Sized)) -> T {
    -math::ln(fine_unit::<T>(rng))
}
