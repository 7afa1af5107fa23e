//! What the quantiles say about the two ends of a marginal.

use crate::Float;
use crate::sink::parts::{Histogram, Ranks};

/// The width of the central 98% over that of the central 80%, beyond which tails are heavy. Chosen
/// between the 2.8 of a Student-t with 3 degrees of freedom and the 3.7 of one with 2, which has no
/// variance. A normal has 1.8, and a Cauchy 10.3.
const HEAVY_RATIO: f64 = 3.3;

/// An end is a bound if its last 5% of the draws are over this share as dense as the next 20%. Chosen:
/// a flat density has 1, a normal that is cut 1 sd from its centre has 0.78, and a whole one about 0.2.
const BOUND_DENSITY: f64 = 0.6;

/// Whether the tails fall off so slowly that there may be no variance.
pub(super) fn are_heavy<'a, T: Float>(
    ranks: &Ranks<impl Iterator<Item = &'a Histogram<T>> + Clone>,
) -> bool {
    let quantile = |p| ranks.quantile(p).unwrap_or(T::NAN);
    let width = |p: T| quantile(T::ONE - p) - quantile(p);
    let body = width(T::of(0.1));
    body > T::ZERO && width(T::of(0.01)) > T::of(HEAVY_RATIO) * body
}

/// Whether the draws stop short at an end, given that end and the quantiles 5% and 25% in from it.
pub(super) fn is_a_bound<T: Float>(end: T, near: T, quartile: T) -> bool {
    T::of(BOUND_DENSITY * 20.0 / 5.0) * (near - end).abs() < (quartile - near).abs()
}

/// The kurtosis, with every draw taken to lie in the middle of its cell.
pub(super) fn kurtosis<T: Float>(histogram: &Histogram<T>, mean: T, variance: T) -> T {
    let (mut second, mut fourth) = (T::ZERO, T::ZERO);
    for cell in histogram.cells() {
        let share = T::from_u32(cell.weight()) / histogram.counted();
        let deviation = cell.middle() - mean;
        let square = deviation * deviation / variance;
        second += share * square;
        fourth += share * square * square;
    }
    fourth / (second * second)
}
