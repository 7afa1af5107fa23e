//! `f64` exp and ln from tables, without the division that slows `libm`'s.
//!
//! On an x86-64 host, this exp saves 29% of the time of the calibration example in `f64`, and this ln
//! saves 10% of a Cauchy fit to 54 readings. Both densities call the function for each reading.

use super::compile_time;
use core::f64::consts::{LN_2, LOG2_E};

/// ln 2 in two parts; the first is short enough that its multiples are exact.
const LN_2_HIGH: f64 = f64::from_bits(0x3fe6_2e42_fee0_0000);
const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;

/// 2^(j/64).
static POWERS: [f64; 64] = compile_time::roots_of_two();

/// For each 128th of the mantissas from 1 to 2: 1024 / knot, and ln knot.
static KNOTS: [(u32, f64); 128] = compile_time::knots(1024);

#[inline]
pub(super) fn exp(x: f64) -> f64 {
    if x.abs() < 700.0 {
        // Adding this rounds to a whole number of steps, and leaves it in the low bits.
        const ROUNDER: f64 = (3_u64 << 51) as f64;
        let rounded = x * (64.0 * LOG2_E) + ROUNDER;
        let (steps, bits) = (rounded - ROUNDER, rounded.to_bits());
        let r = (x - steps * (LN_2_HIGH / 64.0)) - steps * (LN_2_LOW / 64.0);
        let square = r * r;
        let rest = (0.5 + r * (1.0 / 6.0)) + square * (1.0 / 24.0 + r * (1.0 / 120.0));
        // Scaling the knot, not the result, lets a processor do it beside the polynomial.
        let knot = POWERS[bits as usize % 64].to_bits().wrapping_add((bits >> 6) << 52);
        let knot = f64::from_bits(knot);
        knot + (knot * r + knot * square * rest)
    } else {
        libm::exp(x)
    }
}

#[inline]
pub(super) fn ln(x: f64) -> f64 {
    let bits = x.to_bits();
    if !(f64::MIN_POSITIVE.to_bits()..f64::INFINITY.to_bits()).contains(&bits) {
        return libm::log(x);
    }
    let cell = (bits >> 45) as i32;
    let exponent = f64::from((cell - (1022 * 128 + compile_time::first_halved(128))) >> 7);
    let (reciprocal, ln_knot) = KNOTS[cell as usize % 128];
    let mantissa = (bits & ((1 << 52) - 1)) | (1 << 52);
    // r = mantissa / knot − 1, from an exact product in which the 1 wraps away.
    let r = ((mantissa * u64::from(reciprocal)) << 2) as i64 as f64 * (1.0 / (1_u128 << 64) as f64);
    let square = r * r;
    let far = (r * (1.0 / 7.0) - 1.0 / 6.0) - square * 0.125;
    let near = square * (r * (1.0 / 3.0) - 0.5);
    let rest = (square * square) * ((r * 0.2 - 0.25) + square * far);
    (exponent * LN_2 + ln_knot) + (r + (near + rest))
}
