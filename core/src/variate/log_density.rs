//! Normalised log-densities, for writing models.
//!
//! Each is −∞ outside its support and for invalid parameters, and never NaN, so a sampler simply
//! rejects a proposal with a negative standard deviation.
//!
//! ```
//! use chainless::variate::log_density::{exponential, normal};
//!
//! let readings = [9.8, 10.1, 10.3];
//! let posterior = |&[level, sd]: &[f32; 2]| {
//!     exponential(sd, 1.0) + readings.iter().map(|&y| normal(y, level, sd)).sum::<f32>()
//! };
//! assert!(posterior(&[10.0, 0.2]) > posterior(&[11.0, 0.2]));
//! assert_eq!(posterior(&[10.0, -0.2]), f32::NEG_INFINITY);
//! ```

use super::{is_positive, is_probability};
use crate::Float;
use crate::math::{HALF_LN_TAU, example, ln, ln_1p, ln_gamma, ln_poisson_term, sqrt};
use core::f64::consts::PI;

/// Flat from `low` to `high`.
#[doc = example!("variate::log_density::uniform(0.5, 0.0, 2.0)" => "-0.69315")]
#[inline]
pub fn uniform<T: Float>(x: T, low: T, high: T) -> T {
    within(low <= x && x <= high && low < high, || -ln(high - low))
}

/// The normal distribution, by its standard deviation.
#[doc = example!("variate::log_density::normal(1.0, 0.0, 2.0)" => "-1.73709")]
#[inline]
pub fn normal<T: Float>(x: T, mean: T, sd: T) -> T {
    let z = (x - mean) / sd;
    within(is_positive(sd), || T::of(-0.5) * z * z - (ln(sd) + T::of(HALF_LN_TAU)))
}

/// A positive x whose logarithm is normal, with this mean and standard deviation.
#[doc = example!("variate::log_density::log_normal(1.0, 0.0, 2.0)" => "-1.61209")]
#[inline]
pub fn log_normal<T: Float>(x: T, mean: T, sd: T) -> T {
    let ln_x = ln(x);
    within(is_positive(x), || normal(ln_x, mean, sd) - ln_x)
}

/// The Cauchy distribution. For a half-Cauchy prior, add ln 2 and keep x above the location.
#[doc = example!("variate::log_density::cauchy(0.0, 0.0, 1.0)" => "-1.14473")]
#[inline]
pub fn cauchy<T: Float>(x: T, location: T, scale: T) -> T {
    within(is_positive(scale), || -ln_1p_square((x - location) / scale) - ln(T::of(PI) * scale))
}

/// Student's t distribution with `dof` degrees of freedom.
#[doc = example!("variate::log_density::student_t(0.0, 1.0, 0.0, 1.0)" => "-1.14473")]
#[inline]
pub fn student_t<T: Float>(x: T, dof: T, location: T, scale: T) -> T {
    within(is_positive(dof) && is_positive(scale), || {
        let half = T::of(0.5) * dof;
        let power = half + T::of(0.5);
        // ln Γ(power) − ln Γ(half) − ½ ln half, which tends to 0.
        let excess =
            ln_poisson_term(half, half) - ln_poisson_term(power, half) - ln_1p(T::ONE / dof);
        let z = (x - location) / (scale * sqrt(dof));
        excess - T::of(HALF_LN_TAU) - ln(scale) - power * ln_1p_square(z)
    })
}

/// The exponential distribution with mean 1 / `rate`.
#[doc = example!("variate::log_density::exponential(1.0, 2.0)" => "-1.30685")]
#[inline]
pub fn exponential<T: Float>(x: T, rate: T) -> T {
    within(x >= T::ZERO && is_positive(rate), || ln(rate) - rate * x)
}

/// The gamma distribution with mean `shape / rate`, for x above 0.
#[doc = example!("variate::log_density::gamma(1.0, 2.0, 3.0)" => "-0.80278")]
#[inline]
pub fn gamma<T: Float>(x: T, shape: T, rate: T) -> T {
    within(is_positive(x) && is_positive(shape) && is_positive(rate), || {
        ln_gamma_kernel(shape, rate * x, || ln(rate) + ln(x)) - ln(x)
    })
}

/// The distribution of 1 / X, for a gamma X whose rate is `scale`.
#[doc = example!("variate::log_density::inverse_gamma(1.0, 2.0, 3.0)" => "-0.80278")]
#[inline]
pub fn inverse_gamma<T: Float>(x: T, shape: T, scale: T) -> T {
    within(is_positive(x) && is_positive(shape) && is_positive(scale), || {
        ln_gamma_kernel(shape, scale / x, || ln(scale) - ln(x)) - ln(x)
    })
}

/// The beta distribution with mean `a / (a + b)`, for x strictly between 0 and 1.
#[doc = example!("variate::log_density::beta(0.5, 2.0, 2.0)" => "0.40547")]
#[inline]
pub fn beta<T: Float>(x: T, a: T, b: T) -> T {
    dirichlet(&[x, T::ONE - x], &[a, b])
}

/// The Dirichlet distribution, for positive shares that sum to 1 within rounding.
#[doc = example!("variate::log_density::dirichlet(&[0.2, 0.3, 0.5], &[1.0; 3])" => "0.69315")]
#[inline]
pub fn dirichlet<T: Float, const N: usize>(shares: &[T; N], concentrations: &[T; N]) -> T {
    let slack = T::of(4.0) * T::EPSILON * T::from_u32(N as u32);
    let sums_to_one = (shares.iter().copied().sum::<T>() - T::ONE).abs() <= slack;
    within(sums_to_one, || {
        // Independent gammas, given their sum. This rate puts them all near their modes.
        let total = concentrations.iter().copied().sum();
        let parts = shares.iter().zip(concentrations).map(|(&x, &shape)| gamma(x, shape, total));
        parts.sum::<T>() - gamma(T::ONE, total, total)
    })
}

/// A coin that is true with probability `p`.
#[doc = example!("variate::log_density::bernoulli(false, 0.25)" => "-0.28768")]
#[inline]
pub fn bernoulli<T: Float>(outcome: bool, p: T) -> T {
    within(is_probability(p), || if outcome { ln(p) } else { ln_1p(-p) })
}

/// A count of independent events. A mean of 0 makes a count of 0 certain.
#[doc = example!("variate::log_density::poisson(2, 3.0)" => "-1.49592")]
#[inline]
pub fn poisson<T: Float>(count: u32, mean: T) -> T {
    within(mean >= T::ZERO, || ln_poisson_term(T::from_u32(count), mean))
}

/// The number of successes in independent trials that each succeed with probability `p`.
#[doc = example!("variate::log_density::binomial(1, 2, 0.5)" => "-0.69315")]
#[inline]
pub fn binomial<T: Float>(successes: u32, trials: u32, p: T) -> T {
    within(successes <= trials && is_probability(p), || {
        // Two Poisson counts, given their sum.
        let n = T::from_u32(trials);
        poisson(successes, n * p) + poisson(trials - successes, n * (T::ONE - p))
            - poisson(trials, n)
    })
}

/// The log-density where it is valid and a number, and −∞ elsewhere.
#[inline]
pub(super) fn within<T: Float>(valid: bool, log_density: impl FnOnce() -> T) -> T {
    if valid { log_density().at_least(T::NEG_INFINITY) } else { T::NEG_INFINITY }
}

/// a ln y − y − ln Γ(a). `ln_y` serves where y has underflowed.
fn ln_gamma_kernel<T: Float>(a: T, y: T, ln_y: impl FnOnce() -> T) -> T {
    if y < T::MIN_POSITIVE { a * ln_y() - ln_gamma(a) } else { ln_poisson_term(a, y) + ln(a) }
}

/// ln(1 + z²), even where z² overflows.
fn ln_1p_square<T: Float>(z: T) -> T {
    if z.abs() < T::of(1e9) { ln_1p(z * z) } else { T::of(2.0) * ln(z.abs()) }
}
