//! Common steps as ordinary functions.
//!
//! Variates and the accept rule are inlined wherever they are used, which suits a bare random walk.
//! Warm-up uses them in many places, and through these a build for size keeps one copy of each.

use super::Shape;
use crate::kernel::{Candidate, Outcome, Point};
use crate::{Float, Rng, Target, math, variate};

#[inline(never)]
pub(super) fn unit<T: Float>(rng: &mut impl Rng) -> T {
    variate::unit(rng)
}

/// A nearly uniform whole number below a small `bound`.
#[inline(never)]
pub(super) fn below(rng: &mut impl Rng, bound: u32) -> u32 {
    (unit::<f32>(rng) * bound as f32) as u32
}

pub(super) fn normal<T: Float>(rng: &mut impl Rng) -> T {
    variate::standard_normal(rng)
}

pub(super) fn normals<T: Float, const N: usize>(rng: &mut impl Rng) -> [T; N] {
    let mut draws = [T::ZERO; N];
    draws.fill_with(|| normal(rng));
    draws
}

/// A χ² draw, as a sum of exponentials: far less code than a general gamma draw.
pub(super) fn chi_squared<T: Float>(rng: &mut impl Rng, dof: u32) -> T {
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
#[inline(never)]
pub(super) fn height<S, D: Target<S>>(point: &mut Point<S>, target: &mut D) -> D::Float {
    point.log_density(target)
}

pub(super) fn offer<S, D: Target<S>>(
    candidate: Candidate<S, D::Float>,
    log_hastings: D::Float,
    point: &mut Point<S>,
    target: &mut D,
    rng: &mut impl Rng,
) -> Outcome {
    candidate.offer_from(height(point, target), point, log_hastings, rng)
}
