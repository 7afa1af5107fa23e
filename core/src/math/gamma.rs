//! The gamma function, and a way to use it in densities without cancellation.

use super::elementary::polynomial;
use super::{HALF_LN_TAU, ln, x_ln_y};
use crate::Float;

/// ln Γ(x), which is ln (x − 1)! for a whole x. It is NaN for a negative x.
#[doc = example!("math::ln_gamma(5.0)" => "3.17805")]
pub fn ln_gamma<T: Float>(x: T) -> T {
    if x < T::ZERO {
        T::NAN
    } else if T::IS_F32 {
        T::from_f32(ln_gamma_single(x.to_f32()))
    } else {
        T::of(libm::lgamma(x.to_f64()))
    }
}

fn ln_gamma_single(x: f32) -> f32 {
    if x < 0.5 {
        ln_gamma_of_two_plus(x) - ln(x + x * x)
    } else if x < 1.5 {
        ln_gamma_of_two_plus(x - 1.0) - ln(x)
    } else if x < 8.0 {
        let (mut x, mut product) = (x, 1.0);
        while x > 2.5 {
            x -= 1.0;
            product *= x;
        }
        ln_gamma_of_two_plus(x - 2.0) + ln(product)
    } else {
        (x - 0.5) * (ln(x) - 1.0) + ((HALF_LN_TAU - 0.5) as f32 + stirling_remainder(x))
    }
}

/// ln Γ(2 + t) = (1 − γ) t + Σ (ζ(k) − 1) (−t)ᵏ / k, for |t| up to ½.
fn ln_gamma_of_two_plus(t: f32) -> f32 {
    const SERIES: [f32; 12] = [
        0.42278433,
        0.32246703,
        -0.0673523,
        0.020580808,
        -0.007385551,
        0.0028905103,
        -0.0011927539,
        0.00050966954,
        -0.00022315476,
        9.945751e-05,
        -4.4926237e-05,
        2.0507212e-05,
    ];
    t * polynomial(t, SERIES)
}

/// ln x! − (x ln x − x + ½ ln 2πx), for x from 8 in `f32` and from 32 in `f64`.
fn stirling_remainder<T: Float>(x: T) -> T {
    let inverse = T::ONE / x;
    let series =
        [T::of(1.0 / 12.0), T::of(-1.0 / 360.0), T::of(1.0 / 1_260.0), T::of(-1.0 / 1_680.0)];
    inverse * polynomial(inverse * inverse, series)
}

/// k ln m − m − ln k!, for any real k and finite m from 0 on.
///
/// The three terms nearly cancel for a large k, so they are regrouped as in Loader (2000), "Fast
/// and accurate computation of binomial probabilities".
pub(crate) fn ln_poisson_term<T: Float>(k: T, m: T) -> T {
    if k < T::of(if T::IS_F32 { 8.0 } else { 32.0 }) {
        return x_ln_y(k, m) - m - ln_gamma(k + T::ONE);
    }
    let gap = (k - m) / (k + m);
    let deviance = if gap.abs() < T::of(0.2) {
        // ln(k/m) = 2 atanh(gap), and the first term of that series cancels exactly.
        let square = gap * gap;
        let terms = if T::IS_F32 { 4 } else { 11 };
        let sum =
            (0..terms).rev().fold(T::ZERO, |sum, j| sum * square + T::ONE / T::from_u32(2 * j + 3));
        gap * (k - m + T::of(2.0) * k * square * sum)
    } else if (k / m).is_finite() {
        k * ln(k / m) + m - k
    } else {
        k * (ln(k) - ln(m)) - k
    };
    -(deviance + stirling_remainder(k) + T::of(0.5) * ln(k) + T::of(HALF_LN_TAU))
}
