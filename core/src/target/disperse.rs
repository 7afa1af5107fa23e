//! Starts that are spread out, so that chains which agree have not merely begun together.

use super::Target;
use crate::{Float, Rng, variate};

/// A random start for one of several chains. Its density is finite if that of `start` is.
///
/// It comes from [`Target::scatter`] where the target knows a region. Otherwise each coordinate moves
/// by up to its own size (or 1), or by as much of that as lowers the log-density by less than 25.
/// It takes at most 33 + 64 N evaluations.
///
/// ```
/// use chainless::{target::disperse, variate::stream};
///
/// let mut narrow = |x: &[f32; 1]| -0.5 * (x[0] / 0.001) * (x[0] / 0.001);
/// let [x] = disperse(&mut narrow, [0.0], &mut stream(1, 2));
/// assert!(x.abs() > 0.003 && x.abs() < 0.008);
/// ```
pub fn disperse<T: Float, const N: usize>(
    target: &mut impl Target<[T; N], Float = T>,
    start: [T; N],
    rng: &mut impl Rng,
) -> [T; N] {
    let mut height = target.log_density(&start);
    if !height.is_finite() {
        return start;
    }
    for _ in 0..32 {
        let mut x = start;
        if target.scatter(&mut x, rng) && target.log_density(&x).is_finite() {
            return x;
        }
    }
    let mut x = start;
    for i in 0..N {
        let mut shift =
            start[i].abs().at_least(T::ONE) * (T::of(2.0) * variate::unit(rng) - T::ONE);
        for _ in 0..64 {
            let mut moved = x;
            moved[i] += shift;
            let there = target.log_density(&moved);
            if there.is_finite() && there > height - T::of(25.0) {
                (x, height) = (moved, there);
                break;
            }
            shift *= T::of(0.5);
        }
    }
    x
}
