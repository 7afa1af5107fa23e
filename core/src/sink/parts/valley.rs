//! What counts as a valley between two modes, in a histogram with bins of one width.

use crate::Float;

/// The number of bins. Chosen.
pub(crate) const BINS: usize = 32;

/// A bin is in a valley if its rim is over this many times as high. Chosen to clear the dip in the
/// marginal of a thin ring, which is 6. Two equal normals pass it at 5 sd apart.
pub(crate) const DEPTH: f64 = 10.0;

/// Each bin's height with its rim: the lower of the highest bins on its two sides, itself included.
pub(crate) fn with_rims<T: Float>(
    mut heights: impl Iterator<Item = T> + Clone,
) -> impl Iterator<Item = (T, T)> {
    let mut left = T::ZERO;
    core::iter::from_fn(move || {
        let height = heights.next()?;
        left = left.at_least(height);
        Some((height, heights.clone().fold(height, T::at_least).at_most(left)))
    })
}
