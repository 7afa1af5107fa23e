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

/// The tickets that a probability of 1 is worth. Chosen, so that a row's fit in a `u32`.
pub(super) const TICKETS: u32 = 1_000_000_000;

/// How far a row's sum may be from 1. Chosen, for entries that are typed to four digits.
const ROW_TOLERANCE: u32 = TICKETS / 1_000;

/// An entry as a whole number of tickets, rounded up. Proposals are drawn by ticket and the Hastings
/// ratio counts the same tickets, so it is exact however small an entry is.
#[inline]
pub(super) fn tickets<T: Float>(entry: T) -> u32 {
    (entry * T::from_u32(TICKETS)).to_u32().saturating_add((entry > T::ZERO).into())
}

/// Checks that every row is a probability distribution, and returns the most tickets in a row.
pub(super) fn check<T: Float>(
    matrix: &impl ProposalMatrix<T>,
    states: usize,
) -> Result<u32, Error> {
    let mut largest = 0;
    for from in 0..states {
        let row = from as u32;
        if matrix.row_len(from).is_some_and(|len| len != states) {
            return Err(Error::RowLength { row });
        }
        let mut sum = 0_u32;
        for to in 0..states {
            let entry = matrix.entry(from, to);
            if !(entry >= T::ZERO && entry.is_finite()) {
                let column = to as u32;
                return Err(Error::MatrixEntry { row, column });
            }
            sum = sum.saturating_add(tickets(entry));
        }
        if sum.abs_diff(TICKETS) > ROW_TOLERANCE {
            return Err(Error::RowSum { row });
        }
        largest = largest.max(sum);
    }
    Ok(largest)
}
