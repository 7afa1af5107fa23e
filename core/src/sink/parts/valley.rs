//! What counts as a valley between two modes, in a histogram with bins of one width.

/// The number of bins. Chosen.
pub(crate) const BINS: usize = 32;

/// A bin is in a valley if its rim is over this many times as high. Chosen to clear the dip in the
/// marginal of a thin ring, which is 6. Two equal normals pass it at 5 sd apart.
pub(crate) const DEPTH: f64 = 10.0;

/// Each bin's rim: the lower of the highest bins on its two sides, itself included.
pub(crate) fn rims<H: Copy + Default + PartialOrd>(heights: &[H; BINS]) -> [H; BINS] {
    let (mut rims, &[mut left, .., mut right]) = ([H::default(); BINS], heights);
    for (rim, &height) in rims.iter_mut().zip(heights).rev() {
        right = if height > right { height } else { right };
        *rim = right;
    }
    for (rim, &height) in rims.iter_mut().zip(heights) {
        left = if height > left { height } else { left };
        *rim = if left < *rim { left } else { *rim };
    }
    rims
}
