//! The normal distribution.

use super::{Variate, is_positive, log_density, require, standard_normal};
use crate::{Error, Float, Rng};

/// The normal distribution, with density exp(−((x − mean) / sd)² / 2) / (sd √(2π)).
///
/// Draws scale a [`standard_normal`].
///
/// ```
/// use chainless::variate::{Normal, Variate, generator};
///
/// let x = Normal::new(20.0_f32, 0.1)?.sample(&mut generator(1));
/// assert!((x - 20.0).abs() < 0.6);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Normal<T> {
    mean: T,
    sd: T,
}

impl<T: Float> Normal<T> {
    /// Takes the standard deviation, not the variance.
    #[inline]
    pub fn new(mean: T, sd: T) -> Result<Self, Error> {
        require(mean.is_finite(), "the normal mean must be finite")?;
        require(is_positive(sd), "the normal sd must be positive and finite")?;
        Ok(Self { mean, sd })
    }
}

impl<T: Float> Variate for Normal<T> {
    type Value = T;
    type Float = T;

    #[inline]
    fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> T {
        self.mean + self.sd * standard_normal(rng)
    }

    #[inline]
    fn log_density(&self, &x: &T) -> T {
        log_density::normal(x, self.mean, self.sd)
    }
}
