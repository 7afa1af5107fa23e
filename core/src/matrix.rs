//! The little linear algebra that correlated Gaussians need.

use crate::{Error, Float, math};

/// The lower-triangular factor L of a symmetric positive-definite matrix L Lᵀ.
///
/// It takes N² floats, since stable Rust cannot size an array for the triangle alone.
///
/// ```
/// use chainless::matrix::Cholesky;
///
/// let factor = Cholesky::new(&[[4.0, 2.0], [2.0, 10.0]])?;
/// assert_eq!(factor.rows(), &[[2.0, 0.0], [1.0, 3.0]]);
/// assert_eq!(factor.solve(&factor.times(&[1.0, 2.0])), [1.0, 2.0]);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Cholesky<T, const N: usize> {
    pub(crate) rows: [[T; N]; N],
}

impl<T: Float, const N: usize> Cholesky<T, N> {
    /// Factors a matrix, or names the row at which it is not symmetric or not positive definite.
    pub fn new(matrix: &[[T; N]; N]) -> Result<Self, Error> {
        let mut rows = [[T::ZERO; N]; N];
        for i in 0..N {
            for j in 0..=i {
                let shared: T = (0..j).map(|k| rows[i][k] * rows[j][k]).sum();
                let rest = matrix[i][j] - shared;
                rows[i][j] = if i == j { math::sqrt(rest) } else { rest / rows[j][j] };
                // Loose enough for a matrix that was computed, or typed to four digits.
                let slack = T::of(1e-3) * math::sqrt(matrix[i][i]) * math::sqrt(matrix[j][j]);
                if (matrix[i][j] - matrix[j][i]).abs() > slack || matrix[j][i].is_nan() {
                    return Err(Error::NotSymmetric { row: i as u32 });
                }
            }
            if !(rows[i][i] > T::ZERO && rows[i][i].is_finite()) {
                return Err(Error::NotPositiveDefinite { row: i as u32 });
            }
        }
        Ok(Self { rows })
    }

    /// The rows of L.
    pub fn rows(&self) -> &[[T; N]; N] {
        &self.rows
    }

    /// L z.
    pub fn times(&self, z: &[T; N]) -> [T; N] {
        let mut x = [T::ZERO; N];
        for i in 0..N {
            x[i] = (0..i).fold(self.rows[i][i] * z[i], |sum, j| sum + self.rows[i][j] * z[j]);
        }
        x
    }

    /// The z for which L z = x.
    pub fn solve(&self, x: &[T; N]) -> [T; N] {
        let mut z = [T::ZERO; N];
        for i in 0..N {
            let rest = (0..i).fold(x[i], |rest, j| rest - self.rows[i][j] * z[j]);
            z[i] = rest / self.rows[i][i];
        }
        z
    }

    /// Lᵀ x.
    pub(crate) fn transposed_times(&self, x: &[T; N]) -> [T; N] {
        core::array::from_fn(|j| {
            let terms = self.rows.iter().zip(x).skip(j);
            terms.map(|(row, &x)| row[j] * x).sum()
        })
    }

    /// The x for which Lᵀ x = z.
    pub(crate) fn solve_transposed(&self, z: &[T; N]) -> [T; N] {
        let mut x = *z;
        for i in (0..N).rev() {
            let solved = x[i] / self.rows[i][i];
            for (rest, &entry) in x.iter_mut().zip(&self.rows[i]).take(i) {
                *rest -= entry * solved;
            }
            x[i] = solved;
        }
        x
    }

    /// ln det L, which is half the log-determinant of the matrix.
    pub fn ln_det(&self) -> T {
        let diagonal = self.rows.iter().enumerate().filter_map(|(i, row)| row.get(i));
        diagonal.map(|&entry| math::ln(entry)).sum()
    }
}
