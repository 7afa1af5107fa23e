//! Bell-shaped noise for random walks, at half a random word a draw and with no branch.
//!
//! A walk is exact whenever its noise is symmetric, so it need not pay for exact normals. A normal
//! is a uniform on (−1, 1) times a radius with the χ₃ distribution. Here the uniform is one of 512
//! odd numbers and the radius one of 128 equally likely values.

use crate::math::compile_time;
use crate::math::fixed_point::times;
use crate::{Float, Rng};

/// A draw has nine fraction bits from its uniform, and the rest from its radius.
const FRACTION_BITS: i32 = 22;
const NOISE_UNIT: f64 = 1.0 / (1 << FRACTION_BITS) as f64;
const RADIUS_ONE: f64 = (1 << (FRACTION_BITS - 9)) as f64;

/// The root mean square of each 128th of the χ₃ distribution, which keeps the variance at 1.
static RADII: [u16; 128] = {
    const STEP: f64 = 1.0 / 1024.0;
    let cell_mass = compile_time::sqrt(core::f64::consts::FRAC_PI_2) / 128.0;
    let (mut radii, mut cell) = ([0; 128], 0);
    let (mut r, mut mass, mut squares) = (STEP / 2.0, 0.0, 0.0);
    while cell < 128 {
        let slice = r * r * compile_time::exp(-0.5 * r * r) * STEP;
        mass += slice;
        squares += slice * r * r;
        if mass >= cell_mass || r > 7.0 {
            // What the cell cannot hold of this slice opens the next.
            mass -= cell_mass;
            let mean_square = (squares - mass * r * r) / cell_mass;
            radii[cell] = (compile_time::sqrt(mean_square) * RADIUS_ONE + 0.5) as u16;
            squares = mass * r * r;
            cell += 1;
        }
        r += STEP;
    }
    radii
};

/// N independent draws, each exactly symmetric about 0, with the standard deviation of its axis.
#[inline(always)]
pub(super) fn noise<T: Float, const N: usize>(
    rng: &mut impl Rng,
    sd: impl Fn(usize) -> T,
) -> [T; N] {
    let mut draws = [T::ZERO; N];
    for first in (0..N / 2).map(|pair| 2 * pair) {
        let [a, b] = pair(rng);
        (draws[first], draws[first + 1]) = (scaled(a, sd(first)), scaled(b, sd(first + 1)));
    }
    if N % 2 == 1 {
        draws[N - 1] = scaled(pair(rng)[0], sd(N - 1));
    }
    draws
}

#[inline]
fn pair(rng: &mut impl Rng) -> [i32; 2] {
    // Every bit counts here, and xorshift's bits are XORs of those before. Unscrambled, that
    // correlates the axes of a long chain. An odd multiplier keeps the word uniform.
    split(rng.next_u32().wrapping_mul(0x9e37_79b1))
}

/// A draw is below 2²⁴ in size, so it converts exactly.
#[inline]
fn scaled<T: Float>(draw: i32, sd: T) -> T {
    if T::IS_F32 {
        T::from_f32(times(draw, FRACTION_BITS, sd.to_f32()))
    } else {
        T::of(draw.into()) * (sd * T::of(NOISE_UNIT))
    }
}

/// Each half of the word gives nine bits to the uniform and seven to the radius.
#[inline]
fn split(word: u32) -> [i32; 2] {
    let odd = (word | 0x0040_0040) as i32;
    let radius = |bits: u32| i32::from(RADII[(bits % 128) as usize]);
    [(odd >> 22) * radius(word >> 16), (odd << 16 >> 22) * radius(word)]
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::vec::Vec;

    use super::*;
    use crate::math;

    /// Every value that one half of the word gives, in order.
    fn all_draws(half: usize) -> Vec<i32> {
        let word = |bits: u32| [bits << 16 | 0x1234, 0x1234 << 16 | bits][half];
        let mut draws: Vec<_> = (0..1 << 16).map(|bits| split(word(bits))[half]).collect();
        draws.sort_unstable();
        draws
    }

    #[test]
    fn the_noise_is_exactly_symmetric() {
        let draws = all_draws(0);
        assert_eq!(draws, all_draws(1));
        assert!(draws.iter().zip(draws.iter().rev()).all(|(a, b)| *a == -b));
    }

    #[test]
    fn the_noise_is_as_close_to_normal_as_the_docs_say() {
        let draws: Vec<_> = all_draws(0).iter().map(|&x| f64::from(x) * NOISE_UNIT).collect();
        let count = draws.len() as f64;
        let variance = draws.iter().map(|z| z * z).sum::<f64>() / count;
        let gap = |(rank, &z): (usize, &f64)| (math::normal_cdf(z) - rank as f64 / count).abs();
        let widest_gap = draws.iter().enumerate().map(gap).fold(0.0, f64::max);
        assert!((variance - 1.0).abs() < 1e-4, "{variance}");
        assert!(widest_gap < 5e-4, "{widest_gap}");
        assert!((3.7..3.8).contains(&-draws[0]));
    }
}
