//! Proposal matrices, and the check of their rows.

use crate::{Error, Float};

/// The matrix Q of a [`FiniteState`](super::FiniteState) kernel: a slice of rows, or a function of
/// the row and column.
///
/// ```
/// use chainless::kernel::ProposalMatrix;
///
/// let rows: &[[f32; 2]] = &[[0.25, 0.75], [1.0, 0.0]];
/// assert_eq!(rows.entry(0, 1), 0.75);
/// ```
pub trait ProposalMatrix<T> {
    /// The chance of proposing `to` from `from`.
    fn entry(&self, from: usize, to: usize) -> T;

    /// How many entries a row has, if it is stored.
    fn row_len(&self, row: usize) -> Option<usize> {
        let _ = row;
        None
    }
}

impl<T, F: Fn(usize, usize) -> T> ProposalMatrix<T> for F {
    #[inline]
    fn entry(&self, from: usize, to: usize) -> T {
        self(from, to)
    }
}

impl<T: Float, Row: AsRef<[T]>> ProposalMatrix<T> for &[Row] {
    #[inline]
    fn entry(&self, from: usize, to: usize) -> T {
        let entry = self.get(from).and_then(|row| row.as_ref().get(to));
        entry.copied().unwrap_or(T::ZERO)
    }

    fn row_len(&self, row: usize) -> Option<usize> {
        self.get(row).map(|row| row.as_ref().len())
    }
}

/// Checks that every row is a probability distribution, and returns the largest row sum.
pub(super) fn check<T: Float>(matrix: &impl ProposalMatrix<T>, states: usize) -> Result<T, Error> {
    let mut largest = T::ZERO;
    for from in 0..states {
        let row = from as u32;
        if matrix.row_len(from).is_some_and(|len| len != states) {
            return Err(Error::RowLength { row });
        }
        let mut sum = T::ZERO;
        for to in 0..states {
            let entry = matrix.entry(from, to);
            if !(entry >= T::ZERO && entry.is_finite()) {
                let column = to as u32;
                return Err(Error::MatrixEntry { row, column });
            }
            sum += entry;
        }
        // Loose enough for entries typed to four digits.
        if (sum - T::ONE).abs() > T::of(1e-3) {
            return Err(Error::RowSum { row });
        }
        largest = largest.at_least(sum);
    }
    Ok(largest)
}
