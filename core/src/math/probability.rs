//! Probabilities and their logarithms, without overflow or cancellation.

use super::{erfc, exp, ln, ln_1p};
use crate::Float;
use core::f64::consts::FRAC_1_SQRT_2;

/// ½ ln 2π.
pub(crate) const HALF_LN_TAU: f64 = 0.918_938_533_204_672_8;

/// 1 / (1 + exp(−x)): the probability that has log-odds x.
#[doc = example!("math::logistic(0.0)" => "0.5")]
#[inline]
pub fn logistic<T: Float>(x: T) -> T {
    let odds = exp(-x.abs());
    (if x < T::ZERO { odds } else { T::ONE }) / (T::ONE + odds)
}

/// ln(p / (1 − p)): the log-odds of a probability.
#[doc = example!("math::logit(0.75)" => "1.09861")]
#[inline]
pub fn logit<T: Float>(p: T) -> T {
    if p < T::of(0.25) { ln(p / (T::ONE - p)) } else { ln_1p((p + p - T::ONE) / (T::ONE - p)) }
}

/// ln(1 + exp(x)).
#[doc = example!("math::softplus(1000.0)" => "1000.0")]
#[inline]
pub fn softplus<T: Float>(x: T) -> T {
    x.at_least(T::ZERO) + ln_1p(exp(-x.abs()))
}

/// ln(exp(a) + exp(b)): the log-density of a mixture, from those of its weighted parts.
#[doc = example!("math::ln_add_exp(-200.0, -200.0)" => "-199.30685")]
#[inline]
pub fn ln_add_exp<T: Float>(a: T, b: T) -> T {
    // Equal infinities have no difference.
    let gap = if a == b { T::ZERO } else { (a - b).abs() };
    a.at_least(b) + ln_1p(exp(-gap))
}

/// x ln y, and 0 whenever x is 0, as a likelihood of zero counts needs.
#[doc = example!("math::x_ln_y(0.0, 0.0)" => "0.0")]
#[inline]
pub fn x_ln_y<T: Float>(x: T, y: T) -> T {
    if x == T::ZERO { T::ZERO } else { x * ln(y) }
}

/// Φ(z): the probability that a standard normal is below z.
#[doc = example!("math::normal_cdf(1.96)" => "0.975")]
pub fn normal_cdf<T: Float>(z: T) -> T {
    T::of(0.5) * erfc(z * T::of(-FRAC_1_SQRT_2))
}

/// ln Φ(z), accurate far into both tails: the log-likelihood of a reading that saturated.
#[doc = example!("math::ln_normal_cdf(-20.0)" => "-203.91716")]
pub fn ln_normal_cdf<T: Float>(z: T) -> T {
    if z > T::ZERO {
        ln_1p(-normal_cdf(-z))
    } else if z > T::of(-5.0) {
        ln(normal_cdf(z))
    } else {
        ln(mills_ratio(-z)) - T::of(0.5) * z * z - T::of(HALF_LN_TAU)
    }
}

/// The standard normal's mass above z over its density at z, for z from 0 on.
pub(crate) fn mills_ratio<T: Float>(z: T) -> T {
    if z < T::of(5.0) {
        return normal_cdf(-z) * exp(T::of(0.5) * z * z + T::of(HALF_LN_TAU));
    }
    // Laplace's continued fraction.
    let depth = if T::IS_F32 { 10 } else { 32 };
    T::ONE / (1..depth).rev().fold(z, |rest, k| z + T::from_u32(k) / rest)
}
