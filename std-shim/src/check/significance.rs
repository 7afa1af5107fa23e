//! Whether a difference is more than chance.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

use super::{FALSE_ALARM_RATE, Failure};

/// One comparison, and what to report if it is the one that fails.
pub struct Comparison {
    /// The chance of so large a difference from a right model.
    pub p_value: f64,
    pub failure: Failure,
}

/// Fails on the least likely comparison, if it is too unlikely for so many (Bonferroni's rule).
pub fn judge(comparisons: Vec<Comparison>) -> Result<(), Failure> {
    let limit = FALSE_ALARM_RATE / comparisons.len() as f64;
    let worst = comparisons.into_iter().min_by(|a, b| a.p_value.total_cmp(&b.p_value));
    match worst {
        None => Err(Failure::general("there is nothing to check")),
        Some(worst) if worst.p_value < limit => Err(worst.failure),
        Some(_) => Ok(()),
    }
}

/// The two-sided p-value of a mean that is off by so many MCSEs.
///
/// The MCSE is itself an estimate. Student's t with √ESS degrees of freedom allows for that.
pub fn of_mean(errors: f64, ess: f64) -> f64 {
    match StudentsT::new(0.0, 1.0, ess.sqrt()) {
        Ok(chance) if errors.is_finite() => 2.0 * chance.sf(errors.abs()),
        _ => 0.0,
    }
}

/// The exact two-sided p-value of so many hits, where each trial hits with this `chance`.
pub fn of_count(hits: u64, trials: u64, chance: f64) -> f64 {
    let at_most = |hits, chance| Binomial::new(chance, trials).map_or(0.0, |law| law.cdf(hits));
    2.0 * at_most(hits, chance).min(at_most(trials - hits, 1.0 - chance))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn p_values_match_the_tables() {
        assert!((of_count(9, 10, 0.5) - 22.0 / 1024.0).abs() < 1e-12);
        assert!((of_count(0, 3, 0.1) - 2.0 * 0.729).abs() < 1e-12);
        assert!(of_count(0, 0, 0.5) >= 1.0);
        assert!((of_mean(-2.228, 100.0) - 0.05).abs() < 1e-4);
        assert_eq!(of_mean(f64::NAN, 100.0), 0.0);
    }
}
