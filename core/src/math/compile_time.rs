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

/// ln x, for a positive x.
pub(crate) const fn ln(x: f64) -> f64 {
    if x * SQRT_2 < 1.0 {
        ln(2.0 * x) - LN_2
    } else if x > 2.0 {
        ln(0.5 * x) + LN_2
    } else {
        ln_ratio(x, 1.0)
    }
}

/// ln(a / b), from the series of 2 atanh((a − b) / (a + b)).
const fn ln_ratio(a: f64, b: f64) -> f64 {
    let gap = (a - b) / (a + b);
    let (mut sum, mut order) = (0.0, 41.0);
    while order > 1.0 {
        sum = (sum + 1.0 / order) * gap * gap;
        order -= 2.0;
    }
    2.0 * (gap + gap * sum)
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

/// 2^(j/N) for each j below N.
pub(super) const fn roots_of_two<const N: usize>() -> [f64; N] {
    let (mut roots, mut j) = ([0.0; N], 0);
    while j < N {
        roots[j] = exp(j as f64 * LN_2 / N as f64);
        j += 1;
    }
    roots
}

/// Mantissas from about √2 on count as halved, so that x near 1 has the exponent 0 on both sides.
pub(super) const fn first_halved(cells: i32) -> i32 {
    cells * 13 / 32
}

/// For each Nth of the mantissas from 1 to 2, a knot near it: the whole number `one` / knot, whose
/// product with a mantissa is exact, and the logarithm of the knot, halved or not.
pub(super) const fn knots<const N: usize>(one: u32) -> [(u32, f64); N] {
    // The first knot is 1 and the last is 2, so nothing cancels where a logarithm is near 0.
    let mut knots = [(one, 0.0); N];
    knots[N - 1].0 = one / 2;
    let mut j = 1;
    while j < N - 1 {
        let reciprocal = (one as f64 / (1.0 + (j as f64 + 0.5) / N as f64) + 0.5) as u32;
        let top = if (j as i32) < first_halved(N as i32) { one } else { one / 2 };
        knots[j] = (reciprocal, ln_ratio(top as f64, reciprocal as f64));
        j += 1;
    }
    knots
}
