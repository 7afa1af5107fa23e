//! Uniform draws: on an interval, on the unit interval, and of an index.

use super::{TRIES, Variate, is_positive, log_density, require};
use crate::math::fixed_point::scaled;
use crate::{Error, Float, Rng};

/// The uniform distribution, with density 1 / (high − low) from `low` to `high`.
///
/// ```
/// use chainless::variate::{Uniform, Variate, generator};
///
/// let x = Uniform::new(2.0_f32, 3.0)?.sample(&mut generator(1));
/// assert!((2.0..=3.0).contains(&x));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Uniform<T> {
    low: T,
    high: T,
}

impl<T: Float> Uniform<T> {
    /// `low` must be below `high`, by a finite distance.
    #[inline]
    pub fn new(low: T, high: T) -> Result<Self, Error> {
        require(
            is_positive(high - low),
            "the uniform bounds must be finite, with the lower below the upper",
        )?;
        Ok(Self { low, high })
    }
}

impl<T: Float> Variate for Uniform<T> {
    type Value = T;
    type Float = T;

    #[inline]
    fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> T {
        (self.low + (self.high - self.low) * unit(rng)).at_most(self.high)
    }

    #[inline]
    fn log_density(&self, &x: &T) -> T {
        log_density::uniform(x, self.low, self.high)
    }
}

/// A uniform draw strictly between 0 and 1: the middle of one of 2²³ cells, or 2⁵² in `f64`.
///
/// ```
/// use chainless::variate::{generator, unit};
///
/// let u: f32 = unit(&mut generator(1));
/// assert!(0.0 < u && u < 1.0);
/// ```
pub fn unit<T: Float>(rng: &mut (impl Rng + ?Sized)) -> T {
    let one_to_two = if T::IS_F32 {
        T::from_f32(f32::from_bits(1.0_f32.to_bits() | (rng.next_u32() >> 9)))
    } else {
        T::of(f64::from_bits(1.0_f64.to_bits() | (rng.next_u64() >> 12)))
    };
    one_to_two - (T::ONE - T::EPSILON * T::of(0.5))
}

/// Like [`unit`], but an `f32` uses all 32 bits near 0, where tails and rare events come from.
#[inline]
pub(super) fn fine_unit<T: Float>(rng: &mut (impl Rng + ?Sized)) -> T {
    if T::IS_F32 {
        // Larger words would round to 1.
        fine_unit_from(rng.next_u32().min(0xffff_ff00))
    } else {
        unit(rng)
    }
}

/// A word as a fraction above 0. In `f32` it can round to 1.
#[inline]
pub(super) fn fine_unit_from<T: Float>(word: u32) -> T {
    if T::IS_F32 {
        T::from_f32(scaled((word | 1) as f32, -32))
    } else {
        T::from_u32(word | 1) * T::of(1.0 / 4_294_967_296.0)
    }
}

/// An exactly uniform index below `bound`, or 0 if `bound` is 0.
///
/// The method is from Lemire (2019), "Fast random integer generation in an interval".
///
/// ```
/// use chainless::variate::{below, generator};
///
/// assert!(below(&mut generator(1), 6) < 6);
/// ```
pub fn below(rng: &mut (impl Rng + ?Sized), bound: u32) -> u32 {
    for _ in 0..TRIES {
        let product = u64::from(rng.next_u32()) * u64::from(bound);
        // Dropping 2³² mod bound of the words leaves the same number for each index.
        let rest = product as u32;
        if rest >= bound || Some(rest) >= bound.wrapping_neg().checked_rem(bound) {
            return (product >> 32) as u32;
        }
    }
    0
}
