//! Common steps as ordinary functions.
//!
//! Variates and the accept rule are inlined wherever they are used, which suits a bare random walk.
//! Warm-up uses them in many places, and through these a build for size keeps one copy of each.
//! A host inlines them even so, since a call takes the generator through memory.

use super::Shape;
use crate::kernel::{Candidate, Outcome, Point};
use crate::{Float, Rng, Target, math, variate};

#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn unit<T: Float>(rng: &mut impl Rng) -> T {
    variate::unit(rng)
}

/// A nearly uniform whole number below a small `bound`.
#[inline(never)]
pub(super) fn below(rng: &mut impl Rng, bound: u32) -> u32 {
    (unit::<f32>(rng) * bound as f32) as u32
}

#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn normal<T: Float>(rng: &mut impl Rng) -> T {
    variate::standard_normal(rng)
}

#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn normals<T: Float, const N: usize>(rng: &mut impl Rng) -> [T; N] {
    let mut draws = [T::ZERO; N];
    for draw in &mut draws {
        *draw = normal(rng);
    }
    draws
}

/// A χ² draw for a `dof` of at least 2. In `f32` it is a sum of exponentials, which is slower than a
/// gamma draw but far less code.
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn chi_squared<T: Float>(rng: &mut impl Rng, dof: u32) -> T {
    if !T::IS_F32 {
        return T::of(2.0) * variate::standard_gamma(rng, T::of(0.5) * T::from_u32(dof));
    }
    let (mut ln_product, mut product) = (T::ZERO, T::ONE);
    for _ in 0..dof / 2 {
        if product < T::of(1e-30) {
            (ln_product, product) = (ln_product + math::ln(product), T::ONE);
        }
        product *= unit(rng);
    }
    let odd = if dof % 2 == 1 { normal(rng) } else { T::ZERO };
    odd * odd - T::of(2.0) * (ln_product + math::ln(product))
}

#[inline(never)]
pub(super) fn advance<T, const N: usize>(
    shape: &impl Shape<T, N>,
    x: &mut [T; N],
    column: usize,
    amount: T,
) {
    shape.advance(x, column, amount);
}

/// The log-density at a point.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn height<S, D: Target<S>>(point: &mut Point<S>, target: &mut D) -> D::Float {
    point.log_density(target)
}

#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn offer<S, D: Target<S>>(
    candidate: Candidate<S, D::Float>,
    log_hastings: D::Float,
    point: &mut Point<S>,
    target: &mut D,
    rng: &mut impl Rng,
) -> Outcome {
    candidate.offer_from(height(point, target), point, log_hastings, rng)
}
