//! The two ways to hold a posterior's scales: with correlations, or without.

use crate::Float;
use crate::matrix::Cholesky;

/// A factor L of a covariance L Lᵀ: a [`Cholesky`] of N² floats, or an array of N scales.
///
/// ```
/// use chainless::kernel::AdaptiveWalk;
///
/// let lean: AdaptiveWalk<f32, 64, [f32; 64]> = AdaptiveWalk::diagonal();
/// assert!(size_of_val(&lean) < 1024);
/// ```
pub trait Shape<T, const N: usize>: sealed::Factor<T, N> {}

impl<T: Float, const N: usize> Shape<T, N> for Cholesky<T, N> {}
impl<T: Float, const N: usize> Shape<T, N> for [T; N] {}

mod sealed {
    pub trait Factor<T, const N: usize> {
        const ZERO: Self;
        const HOLDS_CORRELATION: bool;

        /// Forgets any correlation, and sets the diagonal.
        fn reset(&mut self, widths: &[T; N]);
        /// The diagonal.
        fn widths(&self) -> [T; N];
        /// Whether a ridge is so long for its width that rounding is all that ends it.
        fn is_too_thin(&self) -> bool;
        /// L z.
        fn colour(&self, z: &[T; N]) -> [T; N];
        /// L⁻¹ x.
        fn whiten(&self, x: &[T; N]) -> [T; N];
        /// Adds `amount` times a column to `x`.
        fn advance(&self, x: &mut [T; N], column: usize, amount: T);
        /// Adds `amount` times a later column to a column, if the shape can hold correlation.
        fn shear(&mut self, column: usize, later: usize, amount: T);
        /// Multiplies a column by `factor(its diagonal entry)`.
        fn stretch(&mut self, column: usize, factor: impl FnOnce(T) -> T);
        /// Makes the covariance (1 − `decay`) L Lᵀ + `gain` (L z)(L z)ᵀ, to first order, and returns
        /// L z. It works in whitened coordinates, so that `f32` can hold a correlation of 0.99999.
        fn pull(&mut self, z: &[T; N], gain: T, decay: T) -> [T; N];
    }
}

impl<T: Float, const N: usize> sealed::Factor<T, N> for Cholesky<T, N> {
    const ZERO: Self = Cholesky { rows: [[T::ZERO; N]; N] };
    const HOLDS_CORRELATION: bool = N > 1;

    fn shear(&mut self, column: usize, later: usize, amount: T) {
        if column < later && later < N {
            self.rows.iter_mut().for_each(|row| row[column] += amount * row[later]);
        }
    }

    fn reset(&mut self, widths: &[T; N]) {
        for (i, row) in self.rows.iter_mut().enumerate() {
            *row = [T::ZERO; N];
            row[i] = widths[i];
        }
    }

    fn widths(&self) -> [T; N] {
        core::array::from_fn(|i| self.rows[i][i])
    }

    #[inline(never)]
    fn is_too_thin(&self) -> bool {
        let rounding = |entry: &T| entry.abs() * (T::of(16.0) * T::EPSILON);
        let mut rows = self.rows.iter().zip(self.widths());
        rows.any(|(row, width)| row.iter().any(|entry| rounding(entry) > width))
    }

    fn colour(&self, z: &[T; N]) -> [T; N] {
        self.times(z)
    }

    fn whiten(&self, x: &[T; N]) -> [T; N] {
        self.solve(x)
    }

    fn advance(&self, x: &mut [T; N], column: usize, amount: T) {
        if column < N {
            x.iter_mut().zip(&self.rows).for_each(|(x, row)| *x += amount * row[column]);
        }
    }

    fn stretch(&mut self, column: usize, factor: impl FnOnce(T) -> T) {
        if column < N {
            let factor = factor(self.rows[column][column]);
            self.rows.iter_mut().for_each(|row| row[column] *= factor);
        }
    }

    fn pull(&mut self, z: &[T; N], gain: T, decay: T) -> [T; N] {
        let mut coloured = [T::ZERO; N];
        for j in (0..N).rev() {
            let (shear, stretch) = (gain * z[j], stretch(z[j], gain, decay));
            for (row, later) in self.rows.iter_mut().zip(&mut coloured).skip(j) {
                let entry = row[j];
                row[j] = entry * stretch + shear * *later;
                *later += entry * z[j];
            }
        }
        coloured
    }
}

impl<T: Float, const N: usize> sealed::Factor<T, N> for [T; N] {
    const ZERO: Self = [T::ZERO; N];
    const HOLDS_CORRELATION: bool = false;

    fn shear(&mut self, _: usize, _: usize, _: T) {}

    fn reset(&mut self, widths: &[T; N]) {
        *self = *widths;
    }

    fn widths(&self) -> [T; N] {
        *self
    }

    fn is_too_thin(&self) -> bool {
        false
    }

    fn colour(&self, z: &[T; N]) -> [T; N] {
        core::array::from_fn(|i| self[i] * z[i])
    }

    fn whiten(&self, x: &[T; N]) -> [T; N] {
        core::array::from_fn(|i| x[i] / self[i])
    }

    fn advance(&self, x: &mut [T; N], column: usize, amount: T) {
        if column < N {
            x[column] += amount * self[column];
        }
    }

    fn stretch(&mut self, column: usize, factor: impl FnOnce(T) -> T) {
        if let Some(width) = self.get_mut(column) {
            *width *= factor(*width);
        }
    }

    fn pull(&mut self, z: &[T; N], gain: T, decay: T) -> [T; N] {
        let coloured = self.colour(z);
        self.iter_mut().zip(z).for_each(|(width, &z)| *width *= stretch(z, gain, decay));
        coloured
    }
}

/// The factor by which a draw at `z` lengthens an axis.
pub(super) fn stretch<T: Float>(z: T, gain: T, decay: T) -> T {
    T::ONE + T::of(0.5) * (gain * z * z - decay)
}

pub(crate) use sealed::Factor;
