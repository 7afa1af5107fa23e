//! A posterior against values that are known exactly.

use chainless::Float;

use super::Failure;
use super::significance::{self, Comparison};
use crate::Results;

/// Checks that the diagnostics pass and that each named mean is its known value, within MCSE.
///
/// To check a spread or a probability, give the run a column for the square or the event. A known
/// value's own error must be well below the MCSE. The false-alarm rate is about
/// [`FALSE_ALARM_RATE`](super::FALSE_ALARM_RATE) or less, for a run long enough to pass its
/// diagnostics and columns of finite variance.
///
/// ```
/// use chainless::run::Chains;
/// use chainless_std::{Run, check};
///
/// let mut chains: Chains<_, 4> = Chains::new(|x: &[f32; 1]| -x[0].abs(), [0.0], 42)?;
/// let results = Run::new(["x", "square"]).sample(&mut chains, |&[x]| [x, x * x])?;
/// check::known_means(&results, [("x", 0.0), ("square", 2.0)])?;
/// assert!(check::known_means(&results, [("square", 1.0)]).is_err());
/// # Ok::<(), check::Failure>(())
/// ```
pub fn known_means<T: Float>(
    results: &Results<T>,
    means: impl IntoIterator<Item = (impl AsRef<str>, f64)>,
) -> Result<(), Failure> {
    let mut comparisons = Vec::new();
    for (name, known) in means {
        let name = name.as_ref();
        let Some((_, estimate)) = results.estimates().find(|&(other, _)| other == name) else {
            return Err(Failure::of(name, "the results have no such name"));
        };
        let estimate = estimate.map_err(|problem| Failure::of(name, problem))?;
        let errors = (estimate.mean.to_f64() - known) / estimate.mcse.to_f64();
        let finding = format!(
            "the mean is {:?}, which is {:.1} MCSEs from the known {known}",
            estimate.mean,
            errors.abs()
        );
        comparisons.push(Comparison {
            p_value: significance::of_mean(errors, estimate.ess.to_f64()),
            failure: Failure::of(name, finding),
        });
    }
    significance::judge(comparisons)
}
