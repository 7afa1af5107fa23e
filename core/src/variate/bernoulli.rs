//! The Bernoulli distribution.

use super::{Variate, is_probability, log_density, require, uniform::fine_unit};
use crate::{Error, Float, Rng};

/// A coin that is true with probability p. For a probability given as a logarithm, see
/// [`log_chance`](super::log_chance).
///
/// ```
/// use chainless::variate::{Bernoulli, Variate, generator};
///
/// let heads = Bernoulli::new(1.0_f32)?.sample(&mut generator(1));
/// assert!(heads);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Bernoulli<T> {
    p: T,
}

impl<T: Float> Bernoulli<T> {
    /// `p` may be 0 or 1.
    #[inline]
    pub fn new(p: T) -> Result<Self, Error> {
        require(is_probability(p), "the Bernoulli probability must be from 0 to 1")?;
        Ok(Self { p })
    }
}

impl<T: Float> Variate for Bernoulli<T> {
    type Value = bool;
    type Float = T;

    #[inline]
    fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> bool {
        fine_unit::<T>(rng) < self.p
    }

    #[inline]
    fn log_density(&self, &outcome: &bool) -> T {
        log_density::bernoulli(outcome, self.p)
    }
}
