//! The Poisson distribution.

use super::counts::{self, Hat};
use super::{Variate, log_density, require};
use crate::{Error, Float, Rng, math};

/// The distribution of a count of independent events: P(k) = meanᵏ exp(−mean) / k!.
///
/// Draws use inversion below a mean of 10, and from there Hörmann (1993), "The transformed rejection
/// method for generating Poisson random variables".
///
/// ```
/// use chainless::variate::{Poisson, Variate, generator};
///
/// let count = Poisson::new(100.0_f32)?.sample(&mut generator(1));
/// assert!((50..150).contains(&count));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Poisson<T> {
    mean: T,
}

impl<T: Float> Poisson<T> {
    /// The mean may be from 0 to 10⁷ in `f32`, which cannot count much further, or to 10⁹ in `f64`.
    #[inline]
    pub fn new(mean: T) -> Result<Self, Error> {
        require(
            mean >= T::ZERO && mean <= T::from_u32(counts::limit::<T>()),
            "the Poisson mean must be from 0 to 1e7 in f32, or to 1e9 in f64",
        )?;
        Ok(Self { mean })
    }
}

impl<T: Float> Variate for Poisson<T> {
    type Value = u32;
    type Float = T;

    #[inline]
    fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> u32 {
        let mean = self.mean;
        if mean < T::of(counts::SMALL_MEAN) {
            return counts::invert(rng, math::exp(-mean), |k| mean / T::from_u32(k));
        }
        let b = T::of(0.931) + T::of(2.53) * math::sqrt(mean);
        let hat = Hat {
            a: T::of(-0.059) + T::of(0.02483) * b,
            b,
            mean,
            shift: T::of(0.43),
            height: T::of(1.1239) + T::of(1.1328) / (b - T::of(3.4)),
            squeeze: T::of(0.9277) - T::of(3.6224) / (b - T::of(2.0)),
        };
        hat.sample(rng, |k| self.log_density(&k))
    }

    #[inline]
    fn log_density(&self, &count: &u32) -> T {
        log_density::poisson(count, self.mean)
    }
}
