//! `f32` exp and ln in fixed point, which is fast with or without a floating-point unit.
//!
//! Both look up one of 32 knots and bridge the rest with a short Taylor series. "Qn" marks an
//! integer that stands for itself divided by 2ⁿ.

use super::compile_time::{self, fixed};
use core::f64::consts::{LN_2, LOG2_E};

/// 2^(j/32), Q30.
static POWERS: [i32; 32] = {
    let mut table = [0; 32];
    let mut j = 0;
    while j < 32 {
        table[j] = fixed(compile_time::exp(j as f64 * LN_2 / 32.0), 30);
        j += 1;
    }
    table
};

/// For each 32nd of the mantissas from 1 to 2, a knot within 1/32 of them.
struct Knots {
    /// 1 / knot, Q8: so short that its product with a mantissa is exact.
    reciprocal: [u16; 32],
    /// ln knot, less ln 2 from `FIRST_HALVED` on, Q31.
    ln: [i32; 32],
}

/// Mantissas from about √2 on are halved, so that x near 1 has the exponent 0 on both sides.
const FIRST_HALVED: u32 = 13;

static KNOTS: Knots = {
    let mut knots = Knots {
        reciprocal: [256; 32],
        ln: [0; 32],
    };
    // The first knot stays 1 and the last is 2, so nothing cancels where ln x is near 0.
    knots.reciprocal[31] = 128;
    let mut j = 1;
    while j < 31 {
        let reciprocal = fixed(32.0 / (j as f64 + 32.5), 8);
        let one = if j < FIRST_HALVED as usize {
            256.0
        } else {
            128.0
        };
        knots.reciprocal[j] = reciprocal as u16;
        knots.ln[j] = fixed(compile_time::ln(one / reciprocal as f64), 31);
        j += 1;
    }
    knots
};

/// a b / 2³², rounded down.
#[inline(always)]
fn high_product(a: i32, b: i32) -> i32 {
    ((i64::from(a) * i64::from(b)) >> 32) as i32
}

/// x 2ⁿ, where that is a normal number.
#[inline(always)]
fn scaled(x: f32, n: i32) -> f32 {
    f32::from_bits(x.to_bits().wrapping_add_signed(n << 23))
}

pub(super) fn exp(x: f32) -> f32 {
    if x.to_bits() << 1 < 87.0_f32.to_bits() << 1 {
        let (mantissa, exponent) = exp_parts(x);
        scaled(mantissa, exponent)
    } else {
        exp_near_limits(x)
    }
}

/// m and n for which eˣ = m 2ⁿ, for |x| below 128.
#[inline(always)]
fn exp_parts(x: f32) -> (f32, i32) {
    const STEP: i32 = fixed(LN_2 / 32.0, 37);
    let x = scaled(x, 24) as i32; // Q24
    // x is a whole number of steps of ln 2 / 32, plus r. Wrapping drops only bits that cancel.
    let steps = ((x >> 16) * const { fixed(LOG2_E, 15) } + (1 << 17)) >> 18;
    let r = (x << 13).wrapping_sub(steps.wrapping_mul(STEP)); // Q37, below 1/64
    let short = r >> 16; // Q21
    let half_square = (short * short) >> 6; // Q37
    let sixth_cube = ((half_square >> 11) * ((short * 21_845) >> 16)) >> 10; // 21,845 is ⅓, Q16
    let knot = POWERS[steps as usize % 32];
    let mantissa = knot + (high_product(knot, r + half_square + sixth_cube) >> 5);
    (mantissa as f32, (steps >> 5) - 30)
}

#[cold]
fn exp_near_limits(x: f32) -> f32 {
    if x < -104.0 {
        0.0
    } else if x < 89.0 {
        // The product rounds to a subnormal number, or overflows, as it should.
        let (mantissa, exponent) = exp_parts(x);
        scaled(mantissa, exponent / 2) * scaled(1.0, exponent - exponent / 2)
    } else {
        x * f32::INFINITY
    }
}

pub(super) fn ln(x: f32) -> f32 {
    let smallest = f32::MIN_POSITIVE.to_bits();
    if (smallest..f32::INFINITY.to_bits()).contains(&x.to_bits()) {
        ln_of_normal(x.to_bits() as i32)
    } else {
        ln_near_limits(x)
    }
}

/// ln of the number with these bits, whose exponent field may be 0 or negative.
#[inline(always)]
fn ln_of_normal(bits: i32) -> f32 {
    let cell = (bits >> 18) as usize % 32;
    let exponent = (bits - const { (126 << 23) + (FIRST_HALVED << 18) as i32 }) >> 23;
    let mantissa = (bits & 0x7f_ffff) | 0x80_0000; // Q23
    // r = mantissa / knot − 1, Q32; the 1 wraps away.
    let r = mantissa.wrapping_mul(KNOTS.reciprocal[cell].into()) << 1;
    // ln(1 + r) = r (1 − shortfall), where shortfall = r/2 − r²/3 + r³/4 − r⁴/5.
    let short = r >> 16; // Q16
    let inner = (1 << 18) - ((short * const { fixed(0.2, 20) }) >> 16); // Q20
    let inner = const { fixed(1.0 / 3.0, 24) } - ((short * inner) >> 12); // Q24
    let shortfall = (r >> 1) - high_product(high_product(r, r), inner << 8); // Q32
    let fraction = KNOTS.ln[cell] + ((r - high_product(r, shortfall)) >> 1); // Q31
    if exponent != 0 {
        let sum = exponent * const { fixed(LN_2, 24) } + ((fraction + 64) >> 7);
        scaled(sum as f32, -24)
    } else if KNOTS.ln[cell] != 0 {
        scaled(fraction as f32, -31)
    } else {
        // Near 1, fixed point would lose the leading digits.
        r as f32 * scaled(((1 << 30) - (shortfall >> 2)) as f32, -62)
    }
}

#[cold]
fn ln_near_limits(x: f32) -> f32 {
    if x == 0.0 {
        f32::NEG_INFINITY
    } else if x == f32::INFINITY {
        x
    } else if x > 0.0 {
        // A subnormal number's bits are a whole number of 2⁻¹⁴⁹.
        ln_of_normal((x.to_bits() as f32).to_bits() as i32 - (149 << 23))
    } else {
        f32::NAN
    }
}

pub(super) fn ln_1p(x: f32) -> f32 {
    let sum = 1.0 + x;
    if x > -0.5 && x < 1e7 {
        // The second term restores what rounding took from the sum.
        ln(sum) + (x - (sum - 1.0)) / sum
    } else {
        ln(sum)
    }
}
