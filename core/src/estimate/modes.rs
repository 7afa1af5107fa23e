//! Whether a marginal has several modes, which is whether its histogram has a valley.

use crate::Float;
use crate::sink::parts::valley::{BINS, DEPTH, rims};
use crate::sink::parts::{Histogram, Ranks};

// These were chosen, and are held to the flags and false alarms in the tests of modes.
/// The share of the draws that is left out at each end, so that outliers do not set the bins.
const TRIM: f64 = 0.005;
/// Each side of a valley needs this share of the draws, and this many effective ones: one excursion
/// into a tail makes a bump, but not a mode.
const LEAST_SHARE: f64 = 0.02;
const LEAST_EFFECTIVE: f64 = 5.0;
/// The fewest moves that a valley must lack, beside bins that are level with its rim.
const LEAST_MISSING: f64 = 30.0;

/// Whether there is a valley with real mass on either side, in a run with these `moves` and `ess`.
pub(super) fn are_several<'a, T: Float>(
    ranks: &Ranks<impl Iterator<Item = &'a Histogram<T>> + Clone>,
    moves: T,
    ess: T,
) -> bool {
    let (Some(low), Some(high)) = (ranks.quantile(T::of(TRIM)), ranks.quantile(T::of(1.0 - TRIM)))
    else {
        return false;
    };
    // Bins are no narrower than the step of a discrete variable, or every other would be empty.
    let mut step = high - low;
    for histogram in ranks.0.clone() {
        for [left, right] in histogram.cells().array_windows() {
            step = step.at_most(right.low - left.high);
        }
    }
    let width = ((high - low) / T::from_u32(BINS as u32 - 1)).at_least(step);
    let total = ranks.total();
    let mut below = [T::ZERO; BINS + 1];
    for (edge, below) in below.iter_mut().enumerate() {
        *below = ranks.at(low + (T::from_u32(edge as u32) - T::of(0.5)) * width).0 / total;
    }
    let side = (T::of(LEAST_EFFECTIVE) / ess).at_least(T::of(LEAST_SHARE));
    let heights = core::array::from_fn(|bin| below[bin + 1] - below[bin]);
    let mut missing = T::ZERO;
    for (&[before, after], &rim) in below.array_windows().zip(&rims(&heights)) {
        if T::of(DEPTH) * (after - before) < rim && before > side && after < T::ONE - side {
            missing += rim * moves;
        }
    }
    missing > T::of(LEAST_MISSING)
}
