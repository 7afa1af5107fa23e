//! The two ways to hold a posterior's scales: with correlations, or without.

use crate::Float;
use crate::matrix::Cholesky;
use crate::vector::combined;

/// A factor L of a covariance L Lᵀ: a dense [`Cholesky`] of N² floats, or a diagonal array of N.
///
/// The columns of L are the axes along which a kernel moves. For HMC and NUTS, L Lᵀ is the inverse
/// of the mass matrix. The trait is sealed, and its methods are the library's own.
///
/// ```
/// use chainless::kernel::AdaptiveWalk;
///
/// let lean: AdaptiveWalk<f32, 64, [f32; 64]> = AdaptiveWalk::diagonal();
/// assert!(size_of_val(&lean) < 1024);
/// ```
pub trait Scale<T, const N: usize>: Sealed {
    #[doc(hidden)]
    const ZERO: Self;
    /// Whether it can hold correlations.
    #[doc(hidden)]
    const IS_DENSE: bool;

    /// Forgets any correlation, and sets the diagonal.
    #[doc(hidden)]
    fn reset(&mut self, diagonal: &[T; N]);
    #[doc(hidden)]
    fn diagonal(&self) -> [T; N];
    /// Whether a ridge is so long for its width that rounding is all that ends it.
    #[doc(hidden)]
    fn is_singular(&self) -> bool;
    /// L z.
    #[doc(hidden)]
    fn colour(&self, z: &[T; N]) -> [T; N];
    /// L⁻¹ x.
    #[doc(hidden)]
    fn whiten(&self, x: &[T; N]) -> [T; N];
    /// Lᵀ g.
    #[doc(hidden)]
    fn whiten_gradient(&self, gradient: &[T; N]) -> [T; N];
    /// Adds `amount` times an axis to `x`.
    #[doc(hidden)]
    fn move_along(&self, axis: usize, amount: T, x: &mut [T; N]);
    /// Adds `amount` times a `later` axis to an axis, if the scale is dense.
    #[doc(hidden)]
    fn shear(&mut self, axis: usize, later: usize, amount: T);
    /// Multiplies an axis by `factor(its diagonal entry)`.
    #[doc(hidden)]
    fn stretch(&mut self, axis: usize, factor: impl FnOnce(T) -> T);
    /// Makes the covariance (1 − `decay`) L Lᵀ + `gain` (L z)(L z)ᵀ, to first order, and returns L z.
    /// It works in whitened coordinates, so that `f32` can hold a correlation of 0.99999.
    #[doc(hidden)]
    fn rank_one_update(&mut self, z: &[T; N], gain: T, decay: T) -> [T; N];
}

pub trait Sealed {}

impl<T, const N: usize> Sealed for Cholesky<T, N> {}
impl<T, const N: usize> Sealed for [T; N] {}

/// A factor is singular once a diagonal entry is within this many roundings of another entry in its
/// row: four bits are then all that is left of the ridge's width.
const SINGULAR_ROUNDINGS: f64 = 16.0;

impl<T: Float, const N: usize> Scale<T, N> for Cholesky<T, N> {
    const ZERO: Self = Cholesky { rows: [[T::ZERO; N]; N] };
    const IS_DENSE: bool = N > 1;

    fn reset(&mut self, diagonal: &[T; N]) {
        for (i, row) in self.rows.iter_mut().enumerate() {
            *row = [T::ZERO; N];
            row[i] = diagonal[i];
        }
    }

    fn diagonal(&self) -> [T; N] {
        core::array::from_fn(|i| self.rows[i][i])
    }

    fn is_singular(&self) -> bool {
        let rounding = |entry: &T| entry.abs() * (T::of(SINGULAR_ROUNDINGS) * T::EPSILON);
        let mut rows = self.rows.iter().zip(self.diagonal());
        rows.any(|(row, width)| row.iter().any(|entry| rounding(entry) > width))
    }

    #[inline]
    fn colour(&self, z: &[T; N]) -> [T; N] {
        self.times(z)
    }

    #[inline]
    fn whiten(&self, x: &[T; N]) -> [T; N] {
        self.solve(x)
    }

    #[inline]
    fn whiten_gradient(&self, gradient: &[T; N]) -> [T; N] {
        self.transposed_times(gradient)
    }

    fn move_along(&self, axis: usize, amount: T, x: &mut [T; N]) {
        if axis < N {
            x.iter_mut().zip(&self.rows).for_each(|(x, row)| *x += amount * row[axis]);
        }
    }

    fn shear(&mut self, axis: usize, later: usize, amount: T) {
        if axis < later && later < N {
            self.rows.iter_mut().for_each(|row| row[axis] += amount * row[later]);
        }
    }

    fn stretch(&mut self, axis: usize, factor: impl FnOnce(T) -> T) {
        if axis < N {
            let factor = factor(self.rows[axis][axis]);
            self.rows.iter_mut().for_each(|row| row[axis] *= factor);
        }
    }

    fn rank_one_update(&mut self, z: &[T; N], gain: T, decay: T) -> [T; N] {
        let mut coloured = [T::ZERO; N];
        for j in (0..N).rev() {
            let (shear, growth) = (gain * z[j], growth(z[j], gain, decay));
            for (row, later) in self.rows.iter_mut().zip(&mut coloured).skip(j) {
                let entry = row[j];
                row[j] = entry * growth + shear * *later;
                *later += entry * z[j];
            }
        }
        coloured
    }
}

impl<T: Float, const N: usize> Scale<T, N> for [T; N] {
    const ZERO: Self = [T::ZERO; N];
    const IS_DENSE: bool = false;

    fn reset(&mut self, diagonal: &[T; N]) {
        *self = *diagonal;
    }

    fn diagonal(&self) -> [T; N] {
        *self
    }

    fn is_singular(&self) -> bool {
        false
    }

    #[inline]
    fn colour(&self, z: &[T; N]) -> [T; N] {
        combined(self, z, |width, z| width * z)
    }

    #[inline]
    fn whiten(&self, x: &[T; N]) -> [T; N] {
        combined(x, self, |x, width| x / width)
    }

    #[inline]
    fn whiten_gradient(&self, gradient: &[T; N]) -> [T; N] {
        self.colour(gradient)
    }

    fn move_along(&self, axis: usize, amount: T, x: &mut [T; N]) {
        if axis < N {
            x[axis] += amount * self[axis];
        }
    }

    fn shear(&mut self, _: usize, _: usize, _: T) {}

    fn stretch(&mut self, axis: usize, factor: impl FnOnce(T) -> T) {
        if let Some(width) = self.get_mut(axis) {
            *width *= factor(*width);
        }
    }

    fn rank_one_update(&mut self, z: &[T; N], gain: T, decay: T) -> [T; N] {
        let coloured = self.colour(z);
        self.iter_mut().zip(z).for_each(|(width, &z)| *width *= growth(z, gain, decay));
        coloured
    }
}

/// The factor by which a rank-one update lengthens an axis on which the draw lies at `z`.
pub(super) fn growth<T: Float>(z: T, gain: T, decay: T) -> T {
    T::ONE + T::of(0.5) * (gain * z * z - decay)
}

/// The `rate` of an update, lowered if need be so that a draw whose `influence` is this large changes
/// no variance by more than half. That keeps the variance positive.
pub(super) fn limited<T: Float>(rate: T, influence: T) -> T {
    rate / (T::of(2.0) * rate.abs() * influence).at_least(T::ONE)
}
