//! What a program can do about a problem.

use super::Problem;
use core::fmt;

/// The first thing to try for a [`Problem`]. Firmware can do the first four by itself.
///
/// ```
/// use chainless::{Chain, Remedy, Summary};
///
/// let mut chain = Chain::new(|x: &[f32; 1]| -0.5 * x[0] * x[0], [3.0], 42)?;
/// let mut summary = Summary::new();
/// while let Some(refusal) = summary.refusal() {
///     match refusal.remedy() {
///         Remedy::SampleMore => chain.sample(1_000, &mut summary),
///         Remedy::WarmUpMore => {
///             chain.warm_up(2_500);
///             summary.clear();
///         }
///         _ => return Err(refusal.problem.into()),
///     }
/// }
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Remedy {
    /// Keep the draws, and take more.
    SampleMore,
    /// Warm up for longer, clear the sinks, and sample again.
    WarmUpMore,
    /// Clear the sinks, and sample again.
    ClearSinks,
    /// Start the chain afresh from a possible state, and clear the sinks.
    Restart,
    /// Limit the parameter, with bounds or a prior.
    AddPrior,
    /// Change units or origins so that the float type can resolve the model, or use `f64`.
    Rescale,
    /// Write the same model in parameters that are easier to sample.
    Reparameterise,
    /// Mend a mistake in the model or its data.
    FixModel,
    /// Mend a mistake in how the library is called, such as an index, a seed or a capacity.
    FixCall,
}

/// A [`Problem`], with the parameter that it is about.
///
/// ```
/// use chainless::{Problem, Summary, variate};
///
/// let (mut summary, mut rng) = (Summary::new(), variate::generator(1));
/// (0..1_000).for_each(|_| summary.push(&[variate::unit::<f32>(&mut rng), f32::NAN]));
/// let refusal = summary.refusal().unwrap();
/// assert_eq!((refusal.problem, refusal.parameter), (Problem::NonFiniteDraw, Some(1)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Refusal {
    /// The root cause.
    pub problem: Problem,
    /// The first parameter that shows it, from 0, or `None` if it is about the run as a whole.
    pub parameter: Option<usize>,
}

impl Refusal {
    /// A refusal for this reason.
    pub const fn new(problem: Problem, parameter: Option<usize>) -> Self {
        Self { problem, parameter }
    }

    /// The first thing to try.
    pub const fn remedy(self) -> Remedy {
        self.problem.remedy()
    }
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self::new(problem, None)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(parameter) = self.parameter {
            write!(f, "parameter {parameter}: ")?;
        }
        self.problem.fmt(f)
    }
}

impl core::error::Error for Refusal {}
