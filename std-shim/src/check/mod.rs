//! Tests for your own models, each one call in a `#[test]`.
//!
//! | You have | Call |
//! |---|---|
//! | exact posterior means | [`known_means`] |
//! | a kernel, conditional or proposal of your own | [`invariance`] |
//! | a whole model, and a way to simulate its data | [`calibration`] |
//! | a model in both float types | [`f32_matches_f64`] |
//! | a gradient | [`gradient()`] |
//!
//! The first four are statistical, and are set to fail a right model for at most a share
//! [`FALSE_ALARM_RATE`] of seeds. A run that the diagnostics refuse fails too.

mod calibration;
mod gradient;
mod invariance;
mod known_means;
mod precision;
mod significance;
mod simulation;

pub use calibration::calibration;
pub use gradient::gradient;
pub use invariance::invariance;
pub use known_means::known_means;
pub use precision::f32_matches_f64;
pub use simulation::Simulation;

use std::fmt;

/// The chance that a statistical check fails a right model, however many parameters it has.
pub const FALSE_ALARM_RATE: f64 = 0.001;

/// What a check found. `Debug` reads as `Display` does, so a test can return it or unwrap it.
///
/// ```
/// use chainless::Problem;
/// use chainless_std::{Results, check};
///
/// let results = Results::<f32>::from_estimates([("gain", Err(Problem::Stuck))]);
/// let failure = check::known_means(&results, [("gain", 1.0)]).unwrap_err();
/// assert_eq!(failure.parameter(), Some("gain"));
/// ```
#[derive(Clone, PartialEq)]
pub struct Failure {
    parameter: Option<String>,
    finding: String,
}

impl Failure {
    fn of(parameter: impl fmt::Display, finding: impl fmt::Display) -> Self {
        Self { parameter: Some(parameter.to_string()), finding: finding.to_string() }
    }

    fn general(finding: impl fmt::Display) -> Self {
        Self { parameter: None, finding: finding.to_string() }
    }

    /// The parameter that was most clearly wrong, unless the check could not be made at all.
    pub fn parameter(&self) -> Option<&str> {
        self.parameter.as_deref()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.parameter {
            Some(parameter) => write!(f, "`{parameter}`: {}", self.finding),
            None => f.write_str(&self.finding),
        }
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

impl From<chainless::Error> for Failure {
    fn from(error: chainless::Error) -> Self {
        Self::general(error)
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        Self::general(error)
    }
}
