//! Frames whose axes are parabolas, so that one component can follow a curved ridge.
//!
//! The place at z lies d = L z + B s² from the centre, where sᵢ = dᵢ / Lᵢᵢ and each is squared. B is
//! strictly lower-triangular, so the map keeps the determinant of L, and is found by substitution
//! either way. The transpose of B fills the unused half of L's square, and only this file reads it.
//!
//! Squaring z instead would be simpler, but the curve would then blur with every error in the fit of
//! an unrelated parameter.

use crate::Float;
use crate::kernel::adaptive::frame::{Frame, pace, squared_length};
use crate::kernel::adaptive::shape::stretch;

impl<T: Float, const N: usize> Frame<T, N> {
    /// With more parameters, bends cost more time and noise than they save.
    pub(super) const BENDS: bool = N <= 6;

    /// The place that lies at `z` in this frame.
    pub(super) fn bend(&self, z: &[T; N]) -> [T; N] {
        let mut x = self.shape.times(z);
        for i in 0..N {
            self.pass_on(i, x[i], T::ONE, &mut x);
            x[i] += self.centre[i];
        }
        x
    }

    /// Where `x` lies in this frame.
    pub(super) fn unbend(&self, x: &[T; N]) -> [T; N] {
        self.shape.solve(&self.straighten(x))
    }

    /// How far from the centre `x` would lie without the bends: L z.
    pub(super) fn straighten(&self, x: &[T; N]) -> [T; N] {
        let mut straight = [T::ZERO; N];
        for i in 0..N {
            let offset = x[i] - self.centre[i];
            straight[i] += offset;
            self.pass_on(i, offset, -T::ONE, &mut straight);
        }
        straight
    }

    /// Adds to the later coordinates of `x` what an `offset` in the `i`th bends them by, times `sign`.
    #[inline(always)]
    fn pass_on(&self, i: usize, offset: T, sign: T, x: &mut [T; N]) {
        if Self::BENDS {
            let row = &self.shape.rows[i];
            let widths = offset / row[i];
            let square = sign * (widths * widths).at_most(T::of(1e12));
            for j in i + 1..N {
                x[j] += row[j] * square;
            }
        }
    }

    /// The squared distance of `x` from the centre, in widths. It is always finite.
    pub(super) fn bent_distance(&self, x: &[T; N]) -> T {
        squared_length(&self.unbend(x)).at_most(T::of(1e36))
    }

    /// Becomes `other`, with lengths and bends that are `size` and `curl` times as large. A plain
    /// copy would link 2 KiB of `memcpy` and `memmove`.
    #[inline(never)]
    pub(super) fn copy(&mut self, other: &Self, size: T, curl: T) {
        self.centre = other.centre;
        for (i, (row, from)) in self.shape.rows.iter_mut().zip(&other.shape.rows).enumerate() {
            for (j, (entry, &from)) in row.iter_mut().zip(from).enumerate() {
                *entry = from * if j > i { curl } else { size };
            }
        }
    }

    /// Moves the centre by `amount` times a [straightened](Self::straighten) `shift`, and keeps the
    /// frame on the same curve.
    #[inline(never)]
    pub(super) fn slide(&mut self, mut shift: [T; N], amount: T) {
        let rows = &mut self.shape.rows;
        for j in 0..N {
            shift[j] *= amount;
            for i in (0..j).filter(|_| Self::BENDS) {
                let half_slope = rows[i][j] * (shift[i] / rows[i][i]) / rows[i][i];
                shift[j] += half_slope * shift[i];
                #[expect(clippy::needless_range_loop, reason = "`k` picks both rows and columns")]
                for k in 0..=i {
                    rows[j][k] += (half_slope + half_slope) * rows[i][k];
                    if k < i {
                        rows[k][j] += (half_slope + half_slope) * rows[k][i];
                    }
                }
            }
            self.centre[j] += shift[j];
        }
    }

    /// As [`Frame::learn`], for a Student-t distribution that is `margin` times narrower than this
    /// frame. Bends are learnt `supple` times as fast as the rest.
    pub(super) fn learn_bent(&mut self, x: &[T; N], rate: T, dof: T, margin: T, supple: T) {
        let z = self.unbend(x);
        let Some((decay, shift)) = pace::<T, N>(margin * margin * squared_length(&z), rate, dof)
        else {
            return;
        };
        let gain = shift * margin * margin;
        let rows = &mut self.shape.rows;
        // The part of L z that comes from the axes after the present one.
        let mut later = [T::ZERO; N];
        for i in (0..N).rev() {
            // A bend is regressed on the squared offset, in units of the coordinate's variance.
            let (mut variance, mut curl) = (T::ONE, T::ZERO);
            if Self::BENDS {
                let per_width = T::ONE / rows[i][i];
                for &entry in rows[i].iter().take(i) {
                    variance += (entry * per_width) * (entry * per_width);
                }
                let widths = (x[i] - self.centre[i]) * per_width;
                let square = (widths * widths / variance).at_most(T::of(25.0));
                curl = supple * shift * (square - T::ONE);
            }
            let bow = curl / variance;
            let stretch = stretch(z[i], gain, decay);
            for j in i..N {
                let entry = rows[j][i];
                rows[i][j] = rows[i][j] * stretch * stretch + bow * later[j];
                rows[j][i] = entry * stretch + gain * z[i] * later[j];
                self.centre[j] -= curl * later[j];
                later[j] += entry * z[i];
            }
        }
        self.slide(later, shift);
    }
}
