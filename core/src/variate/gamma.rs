//! The gamma distribution, from which the beta, Dirichlet and Student-t are drawn too.

use super::{
    TRIES, Variate, is_positive, keep_positive, log_density, require, standard_exponential,
    uniform::fine_unit_from,
    ziggurat::{normal_from, random_bits},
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
        require(
            is_positive(shape),
            "the gamma shape must be positive and finite",
        )?;
        require(
            is_positive(rate),
            "the gamma rate must be positive and finite",
        )?;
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
#[inline(always)]
pub(super) fn gamma_of_any_shape<T: Float>(rng: &mut (impl Rng + ?Sized), shape: T) -> T {
    // Positive floats are ordered as their bits are.
    let small = if T::IS_F32 {
        shape.to_f32().to_bits() < 1.0_f32.to_bits()
    } else {
        shape < T::ONE
    };
    if small {
        gamma_of_small_shape(rng, shape)
    } else {
        standard_gamma(rng, shape)
    }
}

#[inline(never)]
fn gamma_of_small_shape<T: Float>(rng: &mut (impl Rng + ?Sized), shape: T) -> T {
    standard_gamma(rng, shape + T::ONE) * math::exp(ln_shrinkage(rng, shape))
}

/// The logarithm of a draw with rate 1, which stays finite however small the shape is.
pub(super) fn ln_gamma_draw<T: Float>(rng: &mut (impl Rng + ?Sized), shape: T) -> T {
    let ln_draw = math::ln(standard_gamma(rng, shape + T::ONE));
    (ln_draw + ln_shrinkage(rng, shape)).at_least(-T::MAX)
}

/// ln U^(1 / shape): the factor that turns a draw of shape + 1 into one of this shape.
#[inline(always)]
fn ln_shrinkage<T: Float>(rng: &mut (impl Rng + ?Sized), shape: T) -> T {
    -standard_exponential::<T>(rng) / shape
}

/// A draw from the gamma distribution with rate 1, for a `shape` of at least 1.
///
/// It proposes d (1 + t)³, where d = shape − ⅓ and t is normal. The test is exact for any standard
/// deviation of t from 1 / √(9d) upwards, so a rough square root costs only a few rejections.
#[inline(always)]
pub(crate) fn standard_gamma<T: Float>(rng: &mut (impl Rng + ?Sized), shape: T) -> T {
    let d = shape - T::of(1.0 / 3.0);
    let first = Proposal::new(rng, d);
    let t = if first.surely_passes() {
        first.t
    } else {
        persevere(rng, d, first.z, first.t, first.word)
    };
    let root = T::ONE + t;
    d * (root * root * root)
}

/// Tests a proposal in full, and tries again until one passes. Returns its t.
#[cold]
#[inline(never)]
fn persevere<T: Float>(rng: &mut (impl Rng + ?Sized), d: T, z: T, t: T, word: u32) -> T {
    let mut proposal = Proposal { z, t, word };
    for _ in 0..TRIES {
        if proposal.passes(d) {
            return proposal.t;
        }
        proposal = Proposal::new(rng, d);
    }
    T::ZERO
}

/// A standard normal z, its multiple t, and a uniform word to test them against.
struct Proposal<T> {
    z: T,
    t: T,
    word: u32,
}

impl<T: Float> Proposal<T> {
    #[inline(always)]
    fn new(rng: &mut (impl Rng + ?Sized), d: T) -> Self {
        let (bits, word) = (random_bits::<T>(rng), rng.next_u32());
        let z = normal_from(bits, rng);
        Self {
            z,
            t: spread(d) * z,
            word,
        }
    }

    /// A squeeze in integers: for |t| < ½, the chance of rejection is below z² (0.002 + 0.168 t²).
    #[inline(always)]
    fn surely_passes(&self) -> bool {
        // With |t| raised to ⅛, that is below 0.3 z² t². A float's bits are 2²³ (log₂ + 127), less
        // up to 0.09 × 2²³, so the square roots of both sides can be compared by adding bits.
        let (z, t) = (
            self.z.to_f32().abs().to_bits(),
            self.t.to_f32().abs().to_bits(),
        );
        let root_of_uniform = ((self.word as f32).to_bits() >> 1) + (175 << 23);
        t < 0.5_f32.to_bits() && z + t.max(0.125_f32.to_bits()) < root_of_uniform
    }

    fn passes(&self, d: T) -> bool {
        let Self { z, t, word } = *self;
        // 1 − v + ln v for v = (1 + t)³, by its series where the terms would cancel.
        let shortfall = if t.abs() < T::of(if T::IS_F32 { 0.03 } else { 1e-4 }) {
            t * t * (T::of(-4.5) + t * t * (T::of(-0.75) + t * T::of(0.6)))
        } else {
            T::of(3.0) * (math::ln_1p(t) - t) - t * t * (T::of(3.0) + t)
        };
        // False if t is −1 or less.
        T::ONE - fine_unit_from::<T>(word) < math::exp(T::of(0.5) * z * z + d * shortfall)
    }
}

/// 1 / √(9d), or in `f32` up to 0.2% more.
#[inline(always)]
fn spread<T: Float>(d: T) -> T {
    if T::IS_F32 {
        // Halving the exponent guesses 1 / √d within 3.5%, and a Newton step ends up to 0.18% low.
        let d = d.to_f32();
        let guess = f32::from_bits(0x5f37_5a86_u32.wrapping_sub(d.to_bits() >> 1));
        T::from_f32(guess * (const { 1.0018 / 2.0 } - const { 1.0018 / 6.0 } * (d * guess * guess)))
    } else {
        T::of(1.0 / 3.0) / math::sqrt(d)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shapes() -> impl Iterator<Item = f32> {
        (0.66_f32.to_bits()..f32::MAX.to_bits())
            .step_by(99_991)
            .map(f32::from_bits)
    }

    #[test]
    fn the_rough_spread_is_never_too_small() {
        for d in shapes() {
            let ratio = f64::from(spread(d)) * 3.0 * libm::sqrt(d.into());
            assert!((1.0..1.002).contains(&ratio), "{d}: {ratio}");
        }
    }

    #[test]
    fn the_squeeze_accepts_nothing_that_the_test_rejects() {
        for d in shapes().take(2_000).step_by(23) {
            for z in (-600..600).map(|i| i as f32 / 100.0) {
                let t = spread(d) * z;
                for word in (0..256).map(|i| libm::exp2(f64::from(i) / 8.0) as u32) {
                    let exact = Proposal::<f64> {
                        z: z.into(),
                        t: t.into(),
                        word,
                    }
                    .passes(d.into());
                    assert!(
                        exact || !Proposal { z, t, word }.surely_passes(),
                        "{d} {z} {word}"
                    );
                }
            }
        }
    }
}
