//! The inverse gamma distribution.

use super::{Variate, gamma::gamma_of_any_shape, is_positive, keep_positive, log_density, require};
use crate::{Error, Float, Rng};

/// The distribution of 1 / X for a gamma X: the usual conditional of a noise variance.
///
/// Its density is scaleᵃ x⁻ᵃ⁻¹ exp(−scale / x) / Γ(a) for the shape a. Draws are positive and finite.
///
/// ```
/// use chainless::variate::{InverseGamma, Variate, generator};
///
/// let variance = InverseGamma::new(3.0_f32, 2.0)?.sample(&mut generator(1));
/// assert!(variance > 0.0);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct InverseGamma<T> {
    shape: T,
    scale: T,
}

impl<T: Float> InverseGamma<T> {
    /// The mean is `scale / (shape − 1)`, if the shape is above 1.
    #[inline]
    pub fn new(shape: T, scale: T) -> Result<Self, Error> {
        require(is_positive(shape), "the inverse gamma shape must be positive and finite")?;
        require(is_positive(scale), "the inverse gamma scale must be positive and finite")?;
        Ok(Self { shape, scale })
    }
}

impl<T: Float> Variate for InverseGamma<T> {
    type Value = T;
    type Float = T;

    #[inline]
    fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> T {
        keep_positive(self.scale / gamma_of_any_shape(rng, self.shape))
    }

    #[inline]
    fn log_density(&self, &x: &T) -> T {
        log_density::inverse_gamma(x, self.shape, self.scale)
    }
}
