//! What can go wrong: an [`Error`] in setting up, or a [`Problem`] with the draws.

mod problem;
mod refusal;
mod snapshot;
pub(crate) use problem::LEAST_ESS;
pub use problem::Problem;
pub use refusal::{Refusal, Remedy};
pub use snapshot::SnapshotError;

use core::fmt;

/// Why a call was refused. `Display` names the cause.
///
/// ```
/// use chainless::{Chain, Error};
///
/// let positive = |x: &[f32; 1]| if x[0] > 0.0 { -x[0] } else { f32::NEG_INFINITY };
/// assert_eq!(Chain::new(positive, [-1.0], 1).err(), Some(Error::StartOutsideSupport));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The log-density is −∞ at the start.
    StartOutsideSupport,
    /// The log-density is NaN or +∞ at the start.
    StartUndefined,
    /// A coordinate of the start is not finite, or breaks its declared constraint.
    StartOutOfRange {
        /// The coordinate, from 0.
        index: u32,
    },
    /// A declared constraint is empty, is not finite, or does not fit the state.
    Constraint {
        /// The first coordinate that it covers, from 0.
        index: u32,
    },
    /// An argument is out of range. The text names it and says what it must be.
    Argument(&'static str),
    /// A covariance or precision matrix is not symmetric.
    NotSymmetric {
        /// The first row that differs from its column, from 0.
        row: u32,
    },
    /// A covariance or precision matrix is not positive definite.
    NotPositiveDefinite {
        /// The row at which factoring failed, from 0.
        row: u32,
    },
    /// An independence proposal could never propose the start, so the chain could never leave it.
    StartOutsideProposal,
    /// An entry of a proposal matrix is negative or not finite.
    MatrixEntry {
        /// Its row, from 0.
        row: u32,
        /// Its column, from 0.
        column: u32,
    },
    /// A row of a proposal matrix does not have one entry for each state.
    RowLength {
        /// The row, from 0.
        row: u32,
    },
    /// A row of a proposal matrix does not sum to 1.
    RowSum {
        /// The row, from 0.
        row: u32,
    },
    /// A state's weight is negative or not finite.
    Weight {
        /// The state, from 0.
        state: u32,
    },
    /// A finite-state chain could never get from its start to a state of positive weight.
    Unreachable {
        /// The first such state, from 0.
        state: u32,
    },
    /// The draws cannot support an estimate.
    Problem(Problem),
    /// A snapshot or a frame could not be written or read.
    Snapshot(SnapshotError),
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StartOutsideSupport => f.write_str(
                "the log-density is -inf at the start: start where the model allows the parameters to be",
            ),
            Self::StartUndefined => f.write_str(
                "the log-density is NaN or +inf at the start: look for a division by 0 or the log of a negative number",
            ),
            Self::StartOutOfRange { index } => write!(
                f,
                "coordinate {index} of the start must be finite and strictly inside its constraint"
            ),
            Self::Constraint { index } => write!(
                f,
                "the constraint on coordinate {index} needs finite bounds with the lower below the upper"
            ),
            Self::Argument(requirement) => f.write_str(requirement),
            Self::NotSymmetric { row } => write!(f, "the matrix is not symmetric at row {row}"),
            Self::NotPositiveDefinite { row } => {
                write!(f, "the matrix is not positive definite at row {row}")
            }
            Self::StartOutsideProposal => f.write_str(
                "the proposal's density is 0 or infinite at the start, so the chain could never leave it: use a proposal that covers the whole target",
            ),
            Self::MatrixEntry { row, column } => write!(
                f,
                "the proposal matrix is negative or not finite at row {row}, column {column}"
            ),
            Self::RowLength { row } => write!(
                f,
                "row {row} of the proposal matrix must have one entry for each state"
            ),
            Self::RowSum { row } => write!(f, "row {row} of the proposal matrix does not sum to 1"),
            Self::Weight { state } => {
                write!(f, "the weight of state {state} is negative or not finite")
            }
            Self::Unreachable { state } => write!(
                f,
                "state {state} cannot be reached from the start: it needs a path through states of positive weight, by moves that can be proposed in both directions"
            ),
            Self::Problem(problem) => problem.fmt(f),
            Self::Snapshot(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for Error {}
