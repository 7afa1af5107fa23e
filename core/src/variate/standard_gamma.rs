//! Gamma draws with rate 1, after Marsaglia and Tsang (2000).

use super::ziggurat::{normal_from, random_bits};
use super::{TRIES, uniform::fine_unit_from};
use crate::math::fixed_point::HARD_FLOAT;
use crate::{Float, Rng, math};

/// A draw from the gamma distribution with rate 1, for a `shape` of at least 1.
///
/// It proposes d (1 + t)³, where d = shape − ⅓ and t is normal. The test is exact for any standard
/// deviation of t from 1 / √(9d) upwards, so a rough square root costs only a few rejections.
pub(crate) fn standard_gamma<T: Float>(rng: &mut (impl Rng + ?Sized), shape: T) -> T {
    let d = shape - T::of(1.0 / 3.0);
    let is_soft_f32 = T::IS_F32 && !HARD_FLOAT;
    for _ in 0..TRIES {
        let proposal = Proposal::new(rng, d);
        if is_soft_f32 && proposal.passes_rough_squeeze()
            || proposal.passes_squeeze()
            || proposal.passes(d)
        {
            let root = T::ONE + proposal.t;
            return d * (root * root * root);
        }
    }
    d
}

/// A standard normal z, its multiple t, and a uniform word to test them against.
#[derive(Clone, Copy)]
struct Proposal<T> {
    z: T,
    t: T,
    word: u32,
}

impl<T: Float> Proposal<T> {
    #[inline]
    fn new(rng: &mut (impl Rng + ?Sized), d: T) -> Self {
        let (bits, word) = (random_bits::<T>(rng), rng.next_u32());
        let z = normal_from(bits, rng);
        Self { z, t: spread(d) * z, word }
    }

    /// The chance of rejection is below z² (0.002 + 0.084 t²) / (1 − |t|). The first term is for
    /// the rough square root, and the second bounds the remainder of the series of ln(1 + t).
    #[inline]
    fn passes_squeeze(&self) -> bool {
        let Self { z, t, word } = *self;
        const WORDS: f64 = 4_294_967_296.0;
        z * z * (T::of(0.084 * WORDS) * t * t + T::of(0.002 * WORDS))
            < T::from_u32(word | 1) * (T::ONE - t.abs())
    }

    /// A looser squeeze in integers, for an `f32` with |t| below ½. It passes nothing that the
    /// other does not, so every chip draws alike. On a Cortex-M0 it saves 7% of the pumps job.
    #[inline]
    fn passes_rough_squeeze(&self) -> bool {
        // With |t| raised to ⅛, the chance is below 0.3 z² t². A float's bits are 2²³ (log₂ + 127),
        // less up to 0.09 × 2²³, so adding bits multiplies, and doubling them squares.
        let square = |x: T| x.to_f32().to_bits() << 1;
        let (z, t) = (square(self.z), square(self.t));
        let bound = t.max(0.125_f32.to_bits() << 1).wrapping_add(z).wrapping_sub(350 << 23);
        t < 0.5_f32.to_bits() << 1 && (bound as i32) < (self.word as f32).to_bits() as i32
    }

    #[cold]
    fn passes(self, d: T) -> bool {
        let Self { z, t, word } = self;
        // 1 − v + ln v for v = (1 + t)³, by its series where the terms would cancel.
        let shortfall = if t.abs() < T::of(if T::IS_F32 { 0.03 } else { 1e-4 }) {
            t * t * (T::of(-4.5) + t * t * (T::of(-0.75) + t * T::of(0.6)))
        } else {
            // The rounding of the root cancels between its logarithm and its excess over 1.
            let root = T::ONE + t;
            T::of(3.0) * (math::ln(root) - (root - T::ONE)) - t * t * (T::of(3.0) + t)
        };
        // False if t is −1 or less.
        math::ln(T::ONE - fine_unit_from::<T>(word)) < T::of(0.5) * z * z + d * shortfall
    }
}

/// 1 / √(9d), or up to 0.2% more.
#[inline]
fn spread<T: Float>(d: T) -> T {
    // Halving the exponent guesses the root, and a Newton step refines it. The constants give the
    // least excess for which no result is too small.
    let guess = if T::IS_F32 {
        T::from_f32(f32::from_bits(0x5ec8_1800_u32.wrapping_sub(d.to_f32().to_bits() >> 1)))
    } else {
        T::of(f64::from_bits((0x5fd9_0300_u64 << 32).wrapping_sub(d.to_f64().to_bits() >> 1)))
    };
    guess * (T::of(0.909_748) - d * guess * guess)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shapes() -> impl Iterator<Item = f32> {
        (0.66_f32.to_bits()..f32::MAX.to_bits()).step_by(99_991).map(f32::from_bits)
    }

    #[test]
    fn the_rough_spread_is_never_too_small() {
        for d in shapes() {
            let wide = f64::from(d);
            for (d, spread) in [
                (wide, spread(d).into()),
                (wide, spread(wide)),
                (wide * 1e269, spread(wide * 1e269)),
            ] {
                let ratio = spread * 3.0 * libm::sqrt(d);
                assert!((1.0..1.002).contains(&ratio), "{d}: {ratio}");
            }
        }
    }

    #[test]
    fn the_squeezes_pass_nothing_that_the_test_rejects() {
        for d in shapes().take(2_000).step_by(23) {
            for z in (-600..600).map(|i| i as f32 / 100.0) {
                let t = spread(d) * z;
                for word in (0..256).map(|i| libm::exp2(f64::from(i) / 8.0) as u32) {
                    let exact = Proposal::<f64> { z: z.into(), t: t.into(), word }.passes(d.into());
                    let proposal = Proposal { z, t, word };
                    let squeezed = proposal.passes_squeeze();
                    assert!(exact || !squeezed, "{d} {z} {word}");
                    // Only some chips use the rough one, and all must draw alike.
                    assert!(squeezed || !proposal.passes_rough_squeeze());
                }
            }
        }
    }
}
