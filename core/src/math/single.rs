//! `f32` exp and ln in fixed point, which is fast with or without a floating-point unit.
//!
//! Both look up a nearby knot and bridge the rest with a short Taylor series.

use super::compile_time;
use super::fixed_point::{fixed, high_product, scaled, to_float};
use core::f64::consts::{LN_2, LOG2_E};

/// 2^(j/32), Q30.
static POWERS: [i32; 32] = {
    let exact: [_; 32] = compile_time::roots_of_two();
    let (mut table, mut j) = ([0; 32], 0);
    while j < 32 {
        table[j] = fixed(exact[j], 30);
        j += 1;
    }
    table
};

/// For each 64th of the mantissas from 1 to 2: 1 / knot in Q9, and ln knot in Q31.
static KNOTS: ([u16; 64], [i32; 64]) = {
    let exact: [_; 64] = compile_time::knots(512);
    let (mut table, mut j) = (([0; 64], [0; 64]), 0);
    while j < 64 {
        (table.0[j], table.1[j]) = (exact[j].0 as u16, fixed(exact[j].1, 31));
        j += 1;
    }
    table
};

pub(super) fn exp(x: f32) -> f32 {
    if x.to_bits() << 1 < 87.0_f32.to_bits() << 1 {
        let (mantissa, exponent) = exp_parts(x);
        scaled(mantissa, exponent)
    } else {
        exp_near_limits(x)
    }
}

/// m and n for which eˣ = m 2ⁿ, for |x| below 128.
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
fn ln_of_normal(bits: i32) -> f32 {
    let cell = (bits >> 17) as usize % 64;
    let exponent = (bits - const { (126 * 64 + compile_time::first_halved(64)) << 17 }) >> 23;
    let (reciprocal, ln_knot) = (KNOTS.0[cell], KNOTS.1[cell]);
    let mantissa = (bits & 0x7f_ffff) | 0x80_0000; // Q23
    // r = mantissa / knot − 1, Q32; the 1 wraps away.
    let r = mantissa.wrapping_mul(reciprocal.into());
    // ln(1 + r) = r (1 − shortfall), where shortfall = r/2 − r²/3 + r³/4.
    let inner = const { fixed(1.0 / 3.0, 32) } - (r >> 2);
    let shortfall = (r >> 1) - high_product(high_product(r, r), inner); // Q32
    let fraction = ln_knot + ((r - high_product(r, shortfall)) >> 1); // Q31
    if exponent != 0 {
        to_float(exponent * const { fixed(LN_2, 24) } + ((fraction + 64) >> 7), 24)
    } else if ln_knot != 0 {
        to_float(fraction, 31)
    } else {
        // Near 1, fixed point would lose the leading digits.
        r as f32 * to_float((1 << 30) - (shortfall >> 2), 62)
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
