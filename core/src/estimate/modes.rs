//! Whether a marginal has several modes.

use crate::Float;
use crate::sink::parts::{Digest, Ranks};

const BINS: usize = 32;

/// Whether a histogram of the central 99% has a deep valley with real mass on either side.
#[inline(never)]
pub(super) fn are_several<'a, T: Float>(
    ranks: &Ranks<impl Iterator<Item = &'a Digest<T>> + Clone>,
    moves: T,
    ess: T,
) -> bool {
    let (Some(low), Some(high)) = (ranks.quantile(T::of(0.005)), ranks.quantile(T::of(0.995)))
    else {
        return false;
    };
    // Bins are no narrower than the step of a discrete variable, or every other would be empty.
    let mut step = high - low;
    for digest in ranks.0.clone() {
        for [left, right] in digest.cells().array_windows() {
            step = step.at_most(right.low - left.high);
        }
    }
    let width = ((high - low) / T::from_u32(BINS as u32 - 1)).at_least(step);
    let total = ranks.total();
    let below: [T; BINS + 1] = core::array::from_fn(|edge| {
        ranks.at(low + (T::from_u32(edge as u32) - T::of(0.5)) * width).0 / total
    });
    // One excursion into a tail makes a bump, but not a mode: each side needs effective draws.
    let side = (T::of(5.0) / ess).at_least(T::of(0.02));
    let height = |&[before, after]: &[T; 2]| after - before;
    // How many moves the deep bins would hold if they were level with the lower of their rims.
    let (mut missing, mut left_rim) = (T::ZERO, T::ZERO);
    let mut bins = below.array_windows();
    while let Some(bin @ &[before, after]) = bins.next() {
        let rim = bins.clone().map(height).fold(T::ZERO, T::at_least).at_most(left_rim);
        if T::of(5.0) * height(bin) < rim && before > side && after < T::ONE - side {
            missing += rim * moves;
        }
        left_rim = left_rim.at_least(height(bin));
    }
    missing > T::of(30.0)
}
