//! Whether a marginal has several modes.

use crate::Float;
use crate::sink::parts::{Digest, Ranks};

const BINS: u32 = 32;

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
    let width = ((high - low) / T::from_u32(BINS - 1)).at_least(step);
    // One excursion into a tail, or a few draws, make a bump but not a mode.
    let least_side = (T::of(2.0) / ess).at_least(T::of(0.02)).at_most(T::of(0.1));
    let least_peak = (T::of(20.0) / moves).at_least(T::of(0.006));
    let total = ranks.total();
    let share_below = |edge| ranks.at(low + (T::from_u32(edge) - T::of(0.5)) * width).0 / total;
    let (mut peak, mut valley, mut before) = (T::ZERO, T::INFINITY, share_below(0));
    for bin in 1..=BINS {
        let after = share_below(bin);
        let height = after - before;
        if height.at_most(peak) > (T::of(5.0) * valley).at_least(least_peak) {
            return true;
        }
        if height > peak {
            (peak, valley) = (height, T::INFINITY);
        } else if before > least_side && T::ONE - after > least_side {
            valley = valley.at_most(height);
        }
        before = after;
    }
    false
}
