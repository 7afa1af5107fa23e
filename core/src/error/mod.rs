//! What can go wrong: an [`Error`] in setting up, or a [`Problem`] with the draws.

mod problem;
pub use problem::Problem;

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
    /// The draws cannot support an estimate.
    Problem(Problem),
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
            Self::Problem(problem) => problem.fmt(f),
        }
    }
}

impl core::error::Error for Error {}
