//! Standard normal draws by the ziggurat method (Marsaglia and Tsang, 2000).
//!
//! A stack of layers of equal area covers the density. A draw picks a layer and a point along it,
//! and nearly always that point is under the layer above, and so under the curve. The lowest layer
//! ends in an exponential envelope of the tail, so any rejection simply starts again.

use super::{TRIES, uniform::fine_unit_from};
use crate::math::{self, compile_time};
use crate::{Float, Rng};

/// Where the tail starts: the one value for which the top layer ends at the density's peak.
const SINGLE_TAIL: f64 = 3.4442864767612837;
const DOUBLE_TAIL: f64 = 3.6554204190269415;

/// A random `i32` or `i64` spans −this to this.
const SINGLE_SPAN: f64 = (1_u64 << 31) as f64;
const DOUBLE_SPAN: f64 = (1_u64 << 63) as f64;

#[derive(Clone, Copy)]
struct Layer<T> {
    /// The share of the layer that is under the one above, times 2³¹, rounded down.
    covered: u32,
    /// The layer's half-width divided by the span.
    scale: T,
}

static DOUBLE: [Layer<f64>; 256] = stack(DOUBLE_TAIL, DOUBLE_SPAN);
static SINGLE: [Layer<f32>; 128] = {
    let exact: [_; 128] = stack(SINGLE_TAIL, SINGLE_SPAN);
    let mut layers = [Layer {
        covered: 0,
        scale: 0.0,
    }; 128];
    let mut i = 0;
    while i < 128 {
        layers[i] = Layer {
            covered: exact[i].covered,
            scale: exact[i].scale as f32,
        };
        i += 1;
    }
    layers
};

const fn stack<const N: usize>(tail: f64, span: f64) -> [Layer<f64>; N] {
    let mut layers = [Layer {
        covered: 0,
        scale: 0.0,
    }; N];
    let mut width = tail + 1.0 / tail;
    let area = width * compile_time::exp(-0.5 * tail * tail);
    let (mut height, mut i) = (0.0, 0);
    while i < N {
        height += area / width;
        let above = if i + 1 < N {
            compile_time::sqrt(-2.0 * compile_time::ln(height))
        } else {
            0.0
        };
        layers[i] = Layer {
            covered: (above / width * SINGLE_SPAN) as u32,
            scale: width / span,
        };
        width = above;
        i += 1;
    }
    layers
}

/// The layer that the lowest bits of a word pick.
#[inline(always)]
fn layer<T: Float>(word: u32) -> Layer<T> {
    if T::IS_F32 {
        let Layer { covered, scale } = SINGLE[word as usize % SINGLE.len()];
        Layer {
            covered,
            scale: T::from_f32(scale),
        }
    } else {
        let Layer { covered, scale } = DOUBLE[word as usize % DOUBLE.len()];
        Layer {
            covered,
            scale: T::of(scale),
        }
    }
}

/// A draw from the normal distribution with mean 0 and standard deviation 1.
///
/// ```
/// use chainless::variate::{generator, standard_normal};
///
/// let z: f32 = standard_normal(&mut generator(1));
/// assert!(z.abs() < 6.0);
/// ```
#[inline(always)]
pub fn standard_normal<T: Float>(rng: &mut (impl Rng + ?Sized)) -> T {
    for _ in 0..TRIES {
        // The bits that pick the layer lie below those that the float keeps of a typical point.
        let (low, high, point) = if T::IS_F32 {
            let word = rng.next_u32();
            (word, word as i32, T::from_f32(word as i32 as f32))
        } else {
            let word = rng.next_u64();
            (word as u32, (word >> 32) as i32, T::of(word as i64 as f64))
        };
        let layer = layer::<T>(low);
        let z = point * layer.scale;
        if ((high ^ (high >> 31)) as u32) < layer.covered {
            return z;
        }
        // Passing a word, not the generator, lets the generator stay in registers.
        if let Some(z) = overhang(low, z, rng.next_u32()) {
            return z;
        }
    }
    T::ZERO
}

/// N independent draws of [`standard_normal`].
///
/// ```
/// use chainless::variate::{generator, standard_normals};
///
/// let [x, y] = standard_normals::<f32, 2>(&mut generator(1));
/// assert_ne!(x, y);
/// ```
#[inline(always)]
pub fn standard_normals<T: Float, const N: usize>(rng: &mut (impl Rng + ?Sized)) -> [T; N] {
    let mut draws = [T::ZERO; N];
    for draw in &mut draws {
        *draw = standard_normal(rng);
    }
    draws
}

/// Accepts or rejects a point that the layer above does not cover.
#[cold]
#[inline(never)]
fn overhang<T: Float>(picked: u32, z: T, word: u32) -> Option<T> {
    let span = T::of(if T::IS_F32 { SINGLE_SPAN } else { DOUBLE_SPAN });
    let top = if T::IS_F32 {
        SINGLE.len()
    } else {
        DOUBLE.len()
    } as u32
        - 1;
    let index = picked & top;
    let outer = layer::<T>(index).scale * span;
    let inner = if index == top {
        T::ZERO
    } else {
        layer::<T>(index + 1).scale * span
    };
    let density = |z: T| math::exp(T::of(-0.5) * z * z);
    let uniform = fine_unit_from::<T>(word);
    if index > 0 {
        let floor = density(outer);
        (floor + uniform * (density(inner) - floor) < density(z)).then_some(z)
    } else {
        // The overhang is 1 / inner long, and the place along it is a spare uniform draw.
        let excess = -math::ln(uniform) / inner;
        let signed = if z < T::ZERO {
            -(inner + excess)
        } else {
            inner + excess
        };
        ((z.abs() - inner) * inner < density(excess)).then_some(signed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_layers<T: Float>(count: u32, span: f64, tolerance: f64) {
        let width = |i| {
            if i < count {
                layer::<T>(i).scale.to_f64() * span
            } else {
                0.0
            }
        };
        let density = |z: f64| libm::exp(-0.5 * z * z);
        let tail = width(1);
        let area = (tail + 1.0 / tail) * density(tail);
        for i in 0..count {
            let floor = if i == 0 { 0.0 } else { density(width(i)) };
            let found = width(i) * (density(width(i + 1)) - floor);
            assert!((found / area - 1.0).abs() < tolerance, "area of layer {i}");
            let covered = f64::from(layer::<T>(i).covered) / SINGLE_SPAN;
            assert!((covered - width(i + 1) / width(i)).abs() < 1e-9 + T::EPSILON.to_f64());
        }
    }

    #[test]
    fn layers_have_equal_areas_and_reach_the_peak() {
        check_layers::<f32>(128, SINGLE_SPAN, 2e-5);
        check_layers::<f64>(256, DOUBLE_SPAN, 1e-11);
    }
}
