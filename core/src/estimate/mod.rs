//! Estimates, and the diagnostics that guard them.
//!
//! A [`Summary`] takes one chain's draws, keeping a [`Marginal`] for each parameter. A [`Pool`]
//! reads one summary or several, and gives an [`Estimate`] or a [`Problem`](crate::Problem).

mod column;
mod frame;
mod marginal;
mod modes;
mod pool;
mod rhat;
mod stored;
mod summary;
mod tails;

pub use frame::EstimateFrame;
pub use marginal::Marginal;
pub use pool::Pool;
pub use summary::Summary;

use crate::Float;
use core::fmt;

/// What the draws say about one parameter.
///
/// ```
/// use chainless::{Summary, variate};
///
/// let mut rng = variate::generator(1);
/// let mut summary = Summary::new();
/// for _ in 0..10_000 {
///     summary.push(&[variate::unit::<f32>(&mut rng)]);
/// }
/// let x = summary.estimate(0)?;
/// assert!((x.mean - 0.5).abs() < 4.0 * x.mcse);
/// assert!(format!("{x:.1}").starts_with("0.5 ± 0.3"));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Estimate<T> {
    /// The posterior mean.
    pub mean: T,
    /// The posterior standard deviation: how uncertain the data leave the parameter.
    pub sd: T,
    /// The Monte Carlo standard error: how far `mean` may be off because the run was finite.
    pub mcse: T,
    /// The effective sample size: how many independent draws would give as good a mean.
    pub ess: T,
    /// The same for the spread and the tails: how many independent normal draws would give as good an
    /// `sd`, whose relative error is then 1/√(2 `ess_sd`). Long tails make it small.
    pub ess_sd: T,
    /// Rank-normalised and folded split R-hat, which is near 1 when all parts of the run agree.
    pub rhat: T,
    /// The 5% quantile.
    pub q05: T,
    /// The 50% quantile.
    pub median: T,
    /// The 95% quantile.
    pub q95: T,
    /// Whether the draws clearly fall into separate groups, so that `mean` may lie between them.
    pub multimodal: bool,
    /// Whether the draws are still dense where they end, so that a bound shapes the answer.
    pub at_bound: bool,
}

impl<T: Float> Estimate<T> {
    const UNKNOWN: Self = Self {
        mean: T::NAN,
        sd: T::NAN,
        mcse: T::NAN,
        ess: T::NAN,
        ess_sd: T::NAN,
        rhat: T::NAN,
        q05: T::NAN,
        median: T::NAN,
        q95: T::NAN,
        multimodal: false,
        at_bound: false,
    };
}

/// One line. A precision, as in `{:.2}`, sets the decimals, which otherwise follow the MCSE.
impl<T: Float> fmt::Display for Estimate<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [mean, sd, mcse, ess, rhat, q05, median, q95] =
            [self.mean, self.sd, self.mcse, self.ess, self.rhat, self.q05, self.median, self.q95]
                .map(T::to_f64);
        let by_error = if mcse > 0.0 { 1.0 - libm::floor(libm::log10(mcse)) } else { 3.0 };
        let digits = f.precision().unwrap_or(by_error as usize);
        write!(
            f,
            "{mean:.digits$} ± {sd:.digits$} (median {median:.digits$}, \
             90% in {q05:.digits$} to {q95:.digits$}, MCSE {mcse:.digits$}, \
             ESS {ess:.0}, R-hat {rhat:.3})"
        )?;
        if self.multimodal {
            f.write_str(", several modes")?;
        }
        if self.at_bound {
            f.write_str(", at a bound")?;
        }
        Ok(())
    }
}
