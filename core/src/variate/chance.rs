//! A coin whose probability is given by its logarithm, as in an accept test.

use crate::math::{self, compile_time};
use crate::{Float, Rng};

/// ln(k / cells), for k from 0 to the number of cells.
const fn ln_edges<const EDGES: usize>() -> [f64; EDGES] {
    let (mut edges, mut k) = ([-0.0; EDGES], 1);
    edges[0] = f64::NEG_INFINITY;
    while k < EDGES - 1 {
        edges[k] = compile_time::ln(k as f64 / (EDGES - 1) as f64);
        k += 1;
    }
    edges
}

static DOUBLE_EDGES: [f64; 257] = ln_edges();

/// As the bits of an `f32`, which a processor without floats compares quickly. Those of negative
/// numbers grow as the numbers fall, and those of positive numbers are below them all.
static SINGLE_EDGES: [u32; 65] = {
    let (exact, mut edges, mut k) = (ln_edges::<65>(), [0; 65], 0);
    while k < 65 {
        edges[k] = (exact[k] as f32).to_bits();
        k += 1;
    }
    edges
};

/// True with probability min(1, exp(`log_probability`)); false for NaN.
///
/// The first bits of a uniform draw settle 63 calls in 64 from a table, and in `f64` 255 in 256. The
/// rest extend it to 64 bits, so probabilities keep their accuracy down to about 10⁻¹⁸.
///
/// ```
/// use chainless::variate::{generator, log_chance};
///
/// let mut rng = generator(1);
/// assert!(log_chance(&mut rng, 0.0_f32));
/// assert!(!log_chance(&mut rng, f32::NEG_INFINITY));
/// ```
#[inline]
pub fn log_chance<T: Float>(rng: &mut (impl Rng + ?Sized), log_probability: T) -> bool {
    let word = rng.next_u32();
    if T::IS_F32 {
        let (cell, bits) = ((word >> 26) as usize, log_probability.to_f32().to_bits());
        if bits > SINGLE_EDGES[cell] {
            return false;
        } else if bits < SINGLE_EDGES[cell + 1] {
            // Of the NaNs, only those with a positive sign get here.
            return bits as i32 <= f32::INFINITY.to_bits() as i32;
        }
    } else {
        let (cell, value) = ((word >> 24) as usize, log_probability.to_f64());
        if value < DOUBLE_EDGES[cell] {
            return false;
        } else if value > DOUBLE_EDGES[cell + 1] {
            return true;
        }
    }
    settle(word, rng.next_u32(), log_probability)
}

/// Compares a 64-bit uniform with the probability itself.
#[cold]
fn settle<T: Float>(high: u32, low: u32, log_probability: T) -> bool {
    let word = T::of(4_294_967_296.0);
    T::from_u32(high) * word + T::from_u32(low | 1) <= math::exp(log_probability) * (word * word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edges_are_the_nearest_logarithms() {
        for (k, &bits) in SINGLE_EDGES.iter().enumerate() {
            assert_eq!(f32::from_bits(bits), libm::log(k as f64 / 64.0) as f32);
        }
        for (k, &edge) in DOUBLE_EDGES.iter().enumerate() {
            assert!((libm::exp(edge) - k as f64 / 256.0).abs() < 1e-15, "{k}");
        }
    }
}
