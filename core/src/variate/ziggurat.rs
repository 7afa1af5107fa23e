//! Standard normal draws by the ziggurat method (Marsaglia and Tsang, 2000).
//!
//! A stack of layers of equal area covers the density. A draw picks a layer and a point along it,
//! and nearly always that point is under the layer above, and so under the curve. The lowest layer
//! ends in an exponential envelope of the tail, so any rejection simply starts again.

use super::{TRIES, uniform::fine_unit};
use crate::math::fixed_point::{fixed, high_product, to_float};
use crate::math::{self, compile_time};
use crate::{Float, Rng};

/// Where the tail starts: the one value for which the top layer ends at the density's peak.
const SINGLE_TAIL: f64 = 3.4442864767612837;
const DOUBLE_TAIL: f64 = 3.6554204190269415;

/// The half-width of each layer at its lower edge, and last that of the peak.
static DOUBLE: [f64; 257] = stack(DOUBLE_TAIL);

/// The same in Q29, which spares a processor without floats a slow multiplication.
static SINGLE: [i32; 129] = {
    let (exact, mut half_widths, mut i) = (stack::<129>(SINGLE_TAIL), [0; 129], 0);
    while i < 129 {
        half_widths[i] = fixed(exact[i], 29);
        i += 1;
    }
    half_widths
};

const fn stack<const N: usize>(tail: f64) -> [f64; N] {
    let (mut half_widths, mut height, mut i) = ([0.0; N], 0.0, 1);
    half_widths[0] = tail + 1.0 / tail;
    let area = half_widths[0] * compile_time::exp(-0.5 * tail * tail);
    while i < N - 1 {
        height += area / half_widths[i - 1];
        half_widths[i] = compile_time::sqrt(-2.0 * compile_time::ln(height));
        i += 1;
    }
    half_widths
}

/// A draw from the normal distribution with mean 0 and standard deviation 1.
///
/// ```
/// use chainless::variate::{generator, standard_normal};
///
/// let z: f32 = standard_normal(&mut generator(1));
/// assert!(z.abs() < 6.0);
/// ```
pub fn standard_normal<T: Float>(rng: &mut (impl Rng + ?Sized)) -> T {
    let bits = random_bits::<T>(rng);
    normal_from(bits, rng)
}

/// N independent draws of [`standard_normal`].
///
/// ```
/// use chainless::variate::{generator, standard_normals};
///
/// let [x, y] = standard_normals::<f32, 2>(&mut generator(1));
/// assert_ne!(x, y);
/// ```
pub fn standard_normals<T: Float, const N: usize>(rng: &mut (impl Rng + ?Sized)) -> [T; N] {
    // Taking all the bits first loads and stores the generator's state only once.
    let bits: [u64; N] = core::array::from_fn(|_| random_bits::<T>(rng));
    let mut draws = [T::ZERO; N];
    for i in 0..N {
        draws[i] = normal_from(bits[i], rng);
    }
    draws
}

/// The bits for one try: 32 for an `f32`, 64 for an `f64`.
#[inline]
pub(super) fn random_bits<T: Float>(rng: &mut (impl Rng + ?Sized)) -> u64 {
    if T::IS_F32 { rng.next_u32().into() } else { rng.next_u64() }
}

/// A standard normal draw, which needs the generator only if the bits do not settle it.
#[inline]
pub(super) fn normal_from<T: Float>(bits: u64, rng: &mut (impl Rng + ?Sized)) -> T {
    match point(bits) {
        (_, z, true) => z,
        (layer, z, false) => persevere(rng, layer, z),
    }
}

/// The layer that the lowest bits pick, the point along it that the others pick, and whether the
/// layer above covers that point.
#[inline]
fn point<T: Float>(bits: u64) -> (u8, T, bool) {
    if T::IS_F32 {
        let layer = bits as usize % 128;
        let z = high_product(bits as i32, SINGLE[layer]); // Q28
        let covered = (z ^ (z >> 31)) < SINGLE[layer + 1] >> 1;
        (layer as u8, T::from_f32(to_float(z, 28)), covered)
    } else {
        let layer = bits as usize % 256;
        let z = bits as i64 as f64 * (1.0 / (1_u64 << 63) as f64) * DOUBLE[layer];
        (layer as u8, T::of(z), z.abs() < DOUBLE[layer + 1])
    }
}

/// Tests a point that is not covered, and tries again until one is accepted.
#[cold]
fn persevere<T: Float>(rng: &mut (impl Rng + ?Sized), mut layer: u8, mut z: T) -> T {
    let mut covered = false;
    for _ in 0..TRIES {
        if covered {
            break;
        } else if let Some(accepted) = try_uncovered(layer, z, fine_unit(rng)) {
            return accepted;
        }
        (layer, z, covered) = point(random_bits::<T>(rng));
    }
    z
}

/// Tests a point against the curve, or in the lowest layer against the tail.
fn try_uncovered<T: Float>(layer: u8, z: T, uniform: T) -> Option<T> {
    if layer == 0 {
        return try_tail(z, uniform);
    }
    let (floor, ceiling) = heights::<T>(layer);
    (floor + uniform * (ceiling - floor) < density(z)).then_some(z)
}

/// Trades a point in the lowest layer's overhang for one under the tail's envelope, and tests it.
fn try_tail<T: Float>(z: T, uniform: T) -> Option<T> {
    let tail = T::of(if T::IS_F32 { SINGLE_TAIL } else { DOUBLE_TAIL });
    // The overhang is 1 / tail long, and the place along it is a spare uniform draw.
    let spare = (z.abs() - tail) * tail;
    let depth = -math::ln(uniform) / tail;
    let signed = if z < T::ZERO { -(tail + depth) } else { tail + depth };
    (spare < density(depth)).then_some(signed)
}

#[inline]
fn density<T: Float>(z: T) -> T {
    math::exp(T::of(-0.5) * z * z)
}

/// The heights of a layer's lower and upper edges. Few draws need them, so they have no table.
fn heights<T: Float>(layer: u8) -> (T, T) {
    let half_width = |above: usize| match T::IS_F32 {
        true => T::from_f32(to_float(SINGLE[usize::from(layer) % 128 + above], 29)),
        false => T::of(DOUBLE[usize::from(layer) + above]),
    };
    (density(half_width(0)), density(half_width(1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(half_widths: &[f64], tail: f64, tolerance: f64) {
        let density = |z: f64| libm::exp(-0.5 * z * z);
        let area = (tail + 1.0 / tail) * density(tail);
        assert!((half_widths[1] - tail).abs() < tolerance);
        assert!((half_widths[0] * density(half_widths[1]) - area).abs() < tolerance);
        assert_eq!(half_widths.last(), Some(&0.0));
        for (i, &[lower, upper]) in half_widths.array_windows().enumerate().skip(1) {
            let found = lower * (density(upper) - density(lower));
            assert!((found - area).abs() < tolerance, "layer {i}");
        }
    }

    #[test]
    fn layers_touch_the_curve_and_have_equal_areas() {
        check(&SINGLE.map(|q29| f64::from(q29) / f64::from(1 << 29)), SINGLE_TAIL, 1e-7);
        check(&DOUBLE, DOUBLE_TAIL, 1e-14);
    }
}
