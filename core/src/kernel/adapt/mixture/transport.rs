//! A triangular transport map with quadratic terms, so that one component can follow a curved ridge.
//!
//! The image of z lies d = L z + Q s² from the location, where sᵢ = dᵢ / Lᵢᵢ and each is squared. Q is
//! strictly lower-triangular, so the map has the determinant of L, and is found by substitution either
//! way. Source: Parno and Marzouk (2018), "Transport map accelerated Markov chain Monte Carlo".
//!
//! Squaring z instead would be simpler, but the curve would then blur with every error in the fit of
//! an unrelated parameter.

use crate::kernel::adapt::location_scale::{LocationScale, Update};
use crate::kernel::adapt::scale::growth;
use crate::vector::squared_length;
use crate::{Float, math};

/// With more parameters, quadratic terms cost more time and noise than they save. Fitted.
const MOST_CURVED: usize = 6;
/// Limits that keep every product here finite in `f32`: on an s², and on a squared distance.
const LARGEST_SQUARE: f64 = 1e12;
const LARGEST_DISTANCE: f64 = 1e36;
/// A draw beyond 5 sd teaches the quadratic terms no more than one at 5 sd. Fitted.
const LARGEST_REGRESSOR: f64 = 25.0;

#[derive(Clone, Debug)]
pub(crate) struct TransportMap<T, const N: usize> {
    pub affine: LocationScale<T, N>,
    /// The entries of Q below its diagonal, [row by row](at).
    quadratic: [T; MOST_TERMS],
}

const MOST_TERMS: usize = MOST_CURVED * (MOST_CURVED - 1) / 2;

/// Where Q keeps what sᵢ² adds to a later coordinate j. The limit only shows that this cannot panic.
fn at(j: usize, i: usize) -> usize {
    ((j * j - j) / 2 + i).min(MOST_TERMS - 1)
}

#[expect(clippy::needless_range_loop, reason = "constant ranges unroll into a triangle")]
impl<T: Float, const N: usize> TransportMap<T, N> {
    pub const ZERO: Self = Self { affine: LocationScale::ZERO, quadratic: [T::ZERO; _] };

    /// How many coordinates take part in Q.
    const CURVED: usize = if N <= MOST_CURVED { N } else { 0 };
    /// How many entries of Q are in use.
    pub const QUADRATIC_TERMS: usize = Self::CURVED * Self::CURVED.saturating_sub(1) / 2;

    /// Becomes `affine`, with no quadratic terms.
    pub fn set(&mut self, affine: &LocationScale<T, N>) {
        self.affine.copy(affine);
        self.straighten();
    }

    /// Drops the quadratic terms.
    pub fn straighten(&mut self) {
        self.quadratic.fill(T::ZERO);
    }

    /// Becomes `other`.
    pub fn copy(&mut self, other: &Self) {
        self.affine.copy(&other.affine);
        self.quadratic = other.quadratic;
    }

    /// The entries of Q that are in use.
    pub fn quadratic_terms(&self) -> impl Iterator<Item = &T> {
        self.quadratic.iter().take(Self::QUADRATIC_TERMS)
    }

    pub fn quadratic_terms_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.quadratic.iter_mut().take(Self::QUADRATIC_TERMS)
    }

    /// The image of `z`.
    pub fn forward(&self, z: &[T; N]) -> [T; N] {
        let mut x = self.affine.scale.times(z);
        for i in 0..N {
            self.add_quadratic_terms(i, x[i], T::ONE, &mut x);
            x[i] += self.affine.location[i];
        }
        x
    }

    /// The z whose image is `x`.
    pub fn inverse(&self, x: &[T; N]) -> [T; N] {
        self.affine.scale.solve(&self.linear_part(x))
    }

    /// The squared length of the z whose image is `x`. It is always finite.
    pub fn squared_distance(&self, x: &[T; N]) -> T {
        squared_length(&self.inverse(x)).at_most(T::of(LARGEST_DISTANCE))
    }

    /// L z, for the z whose image is `x`.
    pub(super) fn linear_part(&self, x: &[T; N]) -> [T; N] {
        let mut linear = [T::ZERO; N];
        for i in 0..N {
            let offset = x[i] - self.affine.location[i];
            linear[i] += offset;
            self.add_quadratic_terms(i, offset, -T::ONE, &mut linear);
        }
        linear
    }

    /// Adds to the later coordinates of `x` what an `offset` in the `i`th moves them by, times `sign`.
    #[inline]
    fn add_quadratic_terms(&self, i: usize, offset: T, sign: T, x: &mut [T; N]) {
        if i + 1 < Self::CURVED {
            let s = offset / self.affine.scale.rows[i][i];
            let square = sign * (s * s).at_most(T::of(LARGEST_SQUARE));
            for j in i + 1..Self::CURVED {
                x[j] += self.quadratic[at(j, i)] * square;
            }
        }
    }

    /// Moves the location by `amount` times the [linear part](Self::linear_part) `shift`, along the
    /// same curve.
    pub(super) fn slide(&mut self, mut shift: [T; N], amount: T) {
        let (l, q) = (&mut self.affine.scale.rows, &mut self.quadratic);
        for j in 0..N {
            shift[j] *= amount;
            for i in (0..j).filter(|_| j < Self::CURVED) {
                // About the new location the parabola has a slope, which joins the linear terms.
                let half_slope = q[at(j, i)] * (shift[i] / l[i][i]) / l[i][i];
                let slope = half_slope + half_slope;
                shift[j] += half_slope * shift[i];
                for k in 0..i {
                    l[j][k] += slope * l[i][k];
                    q[at(j, k)] += slope * q[at(i, k)];
                }
                l[j][i] += slope * l[i][i];
            }
            self.affine.location[j] += shift[j];
        }
    }

    /// As [`LocationScale::learn`], for a Student-t distribution that is `margin` times narrower than
    /// this map. Q is regressed on the squared offsets, `curvature_rate` times as fast.
    pub(super) fn learn(&mut self, x: &[T; N], rate: T, dof: T, margin: T, curvature_rate: T) {
        let z = self.inverse(x);
        let distance = margin * margin * squared_length(&z);
        let Some(Update { decay, gain: shift }) = Update::new::<N>(distance, rate, dof) else {
            return;
        };
        let gain = shift * margin * margin;
        // The part of L z that comes from the axes after the present one.
        let mut later = [T::ZERO; N];
        for i in (0..N).rev() {
            let growth = growth(z[i], gain, decay);
            if i + 1 < Self::CURVED && curvature_rate != T::ZERO {
                self.learn_column(i, x[i], &later, growth, curvature_rate * shift);
            }
            for j in i..N {
                let entry = &mut self.affine.scale.rows[j][i];
                (*entry, later[j]) =
                    (*entry * growth + gain * z[i] * later[j], later[j] + *entry * z[i]);
            }
        }
        self.slide(later, shift);
    }

    /// Regresses the `residuals` of the later coordinates on the square of the `i`th, whose value is
    /// `x` and whose axis is about to lengthen by `growth`.
    // Only its caller knows that `i` is in range.
    #[inline(always)]
    fn learn_column(&mut self, i: usize, x: T, residuals: &[T; N], growth: T, rate: T) {
        let LocationScale { location, scale } = &mut self.affine;
        let per_width = T::ONE / scale.rows[i][i];
        let squares =
            scale.rows[i].iter().take(i + 1).map(|&entry| math::powi(entry * per_width, 2));
        let (s, variance) = ((x - location[i]) * per_width, squares.sum::<T>());
        let step = rate * ((s * s / variance).at_most(T::of(LARGEST_REGRESSOR)) - T::ONE);
        for j in i + 1..Self::CURVED {
            let term = &mut self.quadratic[at(j, i)];
            *term = *term * growth * growth + step / variance * residuals[j];
            // The square's mean is not 0, and must not move the component.
            location[j] -= step * residuals[j];
        }
    }
}
