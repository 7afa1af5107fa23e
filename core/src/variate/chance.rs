//! A coin whose probability is given by its logarithm, as in an accept test.

use super::rarely;
use crate::math::{self, compile_time};
use crate::{Float, Rng};

const CELLS: usize = 64;

/// The bits of ln(k / 64) as an `f32`. Those of negative numbers grow as the numbers fall, and
/// those of positive numbers are below them all.
static LN_EDGES: [u32; CELLS + 1] = {
    let mut edges = [(-0.0_f32).to_bits(); CELLS + 1];
    edges[0] = f32::NEG_INFINITY.to_bits();
    let mut k = 1;
    while k < CELLS {
        edges[k] = (compile_time::ln(k as f64 / CELLS as f64) as f32).to_bits();
        k += 1;
    }
    edges
};

/// True with probability min(1, exp(`log_probability`)); false for NaN.
///
/// The first six bits of a uniform draw settle 63 calls in 64 by integer comparisons. The rest
/// extend it to 64 bits, so probabilities keep their accuracy down to about 10⁻¹⁸.
///
/// ```
/// use chainless::variate::{generator, log_chance};
///
/// let mut rng = generator(1);
/// assert!(log_chance(&mut rng, 0.0_f32));
/// assert!(!log_chance(&mut rng, f32::NEG_INFINITY));
/// ```
#[inline(always)]
pub fn log_chance<T: Float>(rng: &mut (impl Rng + ?Sized), log_probability: T) -> bool {
    let word = rng.next_u32();
    let cell = (word >> (32 - CELLS.ilog2())) as usize;
    // Rounding keeps order, so strict comparisons that hold in `f32` hold exactly.
    let bits = log_probability.to_f32().to_bits();
    if bits > LN_EDGES[cell] {
        false
    } else if bits < LN_EDGES[cell + 1] {
        // Of the NaNs, only those with a positive sign get here.
        bits as i32 <= f32::INFINITY.to_bits() as i32
    } else {
        rarely::<T, _>(
            #[inline(always)]
            move || settle(word, rng.next_u32(), log_probability),
        )
    }
}

/// Compares a 64-bit uniform with the probability itself.
fn settle<T: Float>(high: u32, low: u32, log_probability: T) -> bool {
    let word = T::of(4_294_967_296.0);
    T::from_u32(high) * word + T::from_u32(low | 1) <= math::exp(log_probability) * (word * word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edges_are_the_nearest_logarithms() {
        for (k, &bits) in LN_EDGES.iter().enumerate() {
            assert_eq!(f32::from_bits(bits), libm::log(k as f64 / 64.0) as f32);
        }
    }
}
