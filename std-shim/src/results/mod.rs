//! What a run found, and the ways to show it.

#[cfg(feature = "report")]
mod json;
#[cfg(feature = "report")]
mod report;
mod table;

pub use table::Table;

use std::fmt;

use chainless::estimate::{Estimate, Marginal, Pool};
use chainless::{Float, Problem};

/// Named estimates, with whatever else is known of the draws. It prints as a [`Table`].
///
/// A `Run` gives every plot of the report, [marginals](Self::from_marginals) give the plots of the
/// distributions, and [bare estimates](Self::from_estimates) give the verdict and the table.
///
/// ```
/// use chainless::{Summary, variate};
/// use chainless_std::Results;
///
/// let (mut summary, mut rng) = (Summary::new(), variate::generator(1));
/// for _ in 0..10_000 {
///     summary.push(&[variate::unit::<f32>(&mut rng)]);
/// }
/// let results = Results::from_marginals(["level"], &[summary]);
/// assert!((results.estimate("level")?.mean - 0.5).abs() < 0.02);
/// assert_eq!(results.problem(), None);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "report"), expect(dead_code))]
pub struct Results<T> {
    parameters: Vec<Parameter<T>>,
    /// How many draws each chain took; empty for bare estimates.
    draws: Vec<u64>,
    /// One for each chain, or none.
    histories: Vec<History>,
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "report"), expect(dead_code))]
struct Parameter<T> {
    name: String,
    estimate: Result<Estimate<T>, Problem>,
    provisional: Option<Estimate<T>>,
    /// One for each chain, or none.
    marginals: Vec<Marginal<T>>,
}

/// What is known of one chain beyond its marginals. Whatever is undefined is NaN.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "report"), expect(dead_code))]
pub(crate) struct History {
    pub paths: Vec<Path>,
    /// Each parameter's correlation with those before it.
    pub correlations: Vec<Vec<f64>>,
}

/// How one parameter moved in one chain.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "report"), expect(dead_code))]
pub(crate) struct Path {
    pub stride: u64,
    pub trace: Vec<f64>,
    /// From lag 0.
    pub autocorrelation: Vec<f64>,
}

impl<T: Float> Results<T> {
    /// Pools chains or devices, each a [`Summary`](chainless::Summary) or a `Vec` of marginals.
    ///
    /// Names go with parameters in order. A name beyond the end of any chain is refused as
    /// [`Problem::NoSuchIndex`].
    pub fn from_marginals(
        names: impl IntoIterator<Item = impl Into<String>>,
        chains: &[impl AsRef<[Marginal<T>]>],
    ) -> Self {
        let pool = Pool::new(chains);
        let column = |i| chains.iter().filter_map(move |chain| chain.as_ref().get(i));
        let mut estimates = pool.estimates();
        let parameters = names.into_iter().enumerate().map(|(i, name)| Parameter {
            name: name.into(),
            estimate: estimates.next().unwrap_or_else(|| pool.estimate(i)),
            provisional: Some(pool.provisional(i)),
            marginals: column(i).cloned().collect(),
        });
        Self {
            parameters: parameters.collect(),
            draws: column(0).map(Marginal::count).collect(),
            histories: Vec::new(),
        }
    }

    /// Estimates that were made elsewhere, as on a device.
    pub fn from_estimates(
        estimates: impl IntoIterator<Item = (impl Into<String>, Result<Estimate<T>, Problem>)>,
    ) -> Self {
        let parameters = estimates.into_iter().map(|(name, estimate)| Parameter {
            name: name.into(),
            estimate,
            provisional: None,
            marginals: Vec::new(),
        });
        Self { parameters: parameters.collect(), draws: Vec::new(), histories: Vec::new() }
    }

    #[cfg(feature = "run")]
    pub(crate) fn with_histories(self, histories: Vec<History>) -> Self {
        Self { histories, ..self }
    }

    /// The estimate with this name, or why there is none.
    pub fn estimate(&self, name: &str) -> Result<Estimate<T>, Problem> {
        let named = self.estimates().find(|&(other, _)| other == name);
        named.ok_or(Problem::NoSuchIndex)?.1
    }

    /// Each name with its estimate, in order.
    pub fn estimates(&self) -> impl Iterator<Item = (&str, Result<Estimate<T>, Problem>)> {
        self.parameters.iter().map(|parameter| (parameter.name.as_str(), parameter.estimate))
    }

    /// The root cause of any refusals. A constant column does not count if another has an estimate.
    pub fn problem(&self) -> Option<Problem> {
        if self.parameters.is_empty() {
            return Some(Problem::TooFewDraws);
        }
        let any_answer = self.estimates().any(|(_, estimate)| estimate.is_ok());
        self.estimates()
            .filter_map(|(_, estimate)| estimate.err())
            .filter(|&problem| !(any_answer && problem == Problem::Constant))
            .min_by_key(|problem| problem.precedence())
    }

    /// The estimates as a table.
    pub fn table(&self) -> Table<T> {
        let mut table = Table::new();
        for (name, estimate) in self.estimates() {
            table.push(name, estimate);
        }
        table
    }
}

impl<T: Float> fmt::Display for Results<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table().fmt(f)
    }
}
