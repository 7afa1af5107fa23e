//! `f32` trigonometry without `f64`.

use super::elementary::polynomial;
use core::f32::consts::FRAC_PI_4;

/// The bits of 2/π, after a word of zeros for the whole part.
static TWO_OVER_PI: [u32; 8] =
    [0, 0xa2f9_836e, 0x4e44_1529, 0xfc27_57d1, 0xf534_ddc0, 0xdb62_9599, 0x3c43_9041, 0xfe51_63ab];

/// Splits an angle into quarter turns and a rest within ±π/4 (Payne and Hanek, 1983).
fn reduce(angle: f32) -> (u32, f32) {
    let bits = angle.abs().to_bits();
    if bits <= FRAC_PI_4.to_bits() {
        return (0, angle);
    } else if !angle.is_finite() {
        return (0, f32::NAN);
    }
    // Earlier bits of 2/π add only whole turns, and later ones are too small to matter.
    let first_bit = (bits >> 23) - 120;
    let word = |i: u32| u64::from(TWO_OVER_PI[(first_bit / 32 + i) as usize % 8]);
    let window = |i| (((word(i) << 32) | word(i + 1)) << (first_bit % 32)) >> 32;
    let mantissa = u64::from((bits & 0x7f_ffff) | 0x80_0000);
    let turns = ((mantissa * window(0)) << 32)
        .wrapping_add(mantissa * window(1))
        .wrapping_add((mantissa * window(2)) >> 32);
    let quarters = (turns.wrapping_add(1 << 61) >> 62) as u32;
    let fraction = (turns << 2) as i64;

    // Multiplying by π/2 as integers leaves a single rounding.
    let zeros = (fraction.unsigned_abs() | 1).leading_zeros();
    let leading = (fraction.unsigned_abs() << zeros) >> 32;
    let radians =
        ((leading * 0xc90f_daa2) >> 32) as u32 as f32 * f32::from_bits((96 - zeros) << 23);
    let rest = if fraction < 0 { -radians } else { radians };
    if angle.is_sign_negative() { (quarters.wrapping_neg(), -rest) } else { (quarters, rest) }
}

/// The sine of a number of quarter turns plus a rest, by Taylor series.
fn sine(quarters: u32, rest: f32) -> f32 {
    let square = rest * rest;
    let value = if quarters & 1 == 0 {
        let terms = [-1.0 / 6.0, 1.0 / 120.0, -1.0 / 5_040.0, 1.0 / 362_880.0];
        rest + rest * square * polynomial(square, terms)
    } else {
        let terms = [-0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0];
        1.0 + square * polynomial(square, terms)
    };
    if quarters & 2 == 0 { value } else { -value }
}

pub(super) fn sin(angle: f32) -> f32 {
    let (quarters, rest) = reduce(angle);
    sine(quarters, rest)
}

pub(super) fn cos(angle: f32) -> f32 {
    let (quarters, rest) = reduce(angle);
    sine(quarters.wrapping_add(1), rest)
}

pub(super) fn tan(angle: f32) -> f32 {
    let (quarters, rest) = reduce(angle);
    sine(quarters, rest) / sine(quarters.wrapping_add(1), rest)
}

pub(super) fn hypot(x: f32, y: f32) -> f32 {
    const HUGE: f32 = (1_u128 << 90) as f32;
    let length = |x: f32, y: f32| super::root::sqrt(x * x + y * y);
    // Magnitudes are ordered as their bits are.
    let longer = x.abs().to_bits().max(y.abs().to_bits());
    if longer < 1e-15_f32.to_bits() {
        length(x * HUGE, y * HUGE) / HUGE
    } else if longer < 1e15_f32.to_bits() {
        length(x, y)
    } else {
        length(x / HUGE, y / HUGE) * HUGE
    }
}
