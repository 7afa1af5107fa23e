//! Slow series that the compiler runs to fill tables. None of this reaches the firmware.

use core::f64::consts::{LN_2, SQRT_2};

/// eˣ, for |x| up to about 8.
pub(crate) const fn exp(x: f64) -> f64 {
    let (mut sum, mut order) = (1.0, 50.0);
    while order > 0.0 {
        sum = 1.0 + sum * x.abs() / order;
        order -= 1.0;
    }
    if x < 0.0 { 1.0 / sum } else { sum }
}

/// ln x for a positive x, from the series of 2 atanh((x − 1) / (x + 1)).
pub(crate) const fn ln(mut x: f64) -> f64 {
    let mut doublings = 0.0;
    while x * SQRT_2 < 1.0 {
        x *= 2.0;
        doublings += 1.0;
    }
    let ratio = (x - 1.0) / (x + 1.0);
    let (mut sum, mut order) = (0.0, 41.0);
    while order > 0.0 {
        sum = 1.0 / order + sum * ratio * ratio;
        order -= 2.0;
    }
    2.0 * ratio * sum - doublings * LN_2
}

/// √x for x from about 0.001 to 1000, by Newton's method.
pub(crate) const fn sqrt(x: f64) -> f64 {
    let (mut root, mut steps) = (1.0, 0);
    while steps < 12 {
        root = 0.5 * (root + x / root);
        steps += 1;
    }
    root
}

/// The nearest fixed-point number with this many bits after the point, modulo 2³².
pub(crate) const fn fixed(x: f64, fraction_bits: u32) -> i32 {
    (x * (1_u64 << fraction_bits) as f64 + 0.5_f64.copysign(x)) as i64 as i32
}
