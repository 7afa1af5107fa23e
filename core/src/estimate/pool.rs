//! Estimates from one chain or several.

use super::column::Column;
use super::{Estimate, Marginal};
use crate::sink::parts::Verdict;
use crate::{Float, Problem, Refusal};
use core::marker::PhantomData;

/// The summaries of several chains on one target, read as one. It copies and allocates nothing.
///
/// A chain is anything that lends its [`Marginal`]s: a [`Summary`](super::Summary), a reference
/// to one, a `Vec` of marginals, or a single marginal. Chains may differ in length.
///
/// ```
/// use chainless::{Problem, Summary, estimate::Pool, variate};
///
/// let run = |seed, shift: f32| {
///     let mut rng = variate::generator(seed);
///     let mut summary = Summary::new();
///     (0..2_000).for_each(|_| summary.push(&[shift + variate::unit::<f32>(&mut rng)]));
///     summary
/// };
/// assert!(Pool::new(&[run(1, 0.0), run(2, 0.0)]).estimate(0)?.ess > 3_000.0);
/// assert_eq!(Pool::new(&[run(1, 0.0), run(2, 0.5)]).estimate(0), Err(Problem::ChainsDisagree));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Debug)]
pub struct Pool<'a, T, C> {
    chains: &'a [C],
    float: PhantomData<T>,
}

impl<'a, T: Float, C: AsRef<[Marginal<T>]>> Pool<'a, T, C> {
    /// Pools these chains.
    pub const fn new(chains: &'a [C]) -> Self {
        Self { chains, float: PhantomData }
    }

    pub(super) const fn of(chain: &'a C) -> Self {
        Self::new(core::slice::from_ref(chain))
    }

    /// The estimate of parameter `i`, if the diagnostics pass in every chain and between them.
    ///
    /// As in [`Summary::estimate`](super::Summary::estimate), trouble in any parameter refuses all.
    pub fn estimate(&self, i: usize) -> Result<Estimate<T>, Problem> {
        if self.chains.is_empty() {
            return Err(Problem::TooFewDraws);
        }
        if self.column(i).is_none() {
            return Err(Problem::NoSuchIndex);
        }
        self.check()?;
        self.unless_constant(i)
    }

    /// Each parameter's [`estimate`](Self::estimate), with the diagnostics run only once.
    pub fn estimates(&self) -> impl Iterator<Item = Result<Estimate<T>, Problem>> + use<'a, T, C> {
        let (pool, verdict) = (Self::new(self.chains), self.check());
        let parameters = self.chains.iter().map(|chain| chain.as_ref().len()).min();
        (0..parameters.unwrap_or(0)).map(move |i| verdict.and_then(|()| pool.unless_constant(i)))
    }

    /// The root cause of any refusals, and the parameter that it is about. It is `None` if every
    /// parameter has an estimate. See [`Refusal`] for an example.
    pub fn refusal(&self) -> Option<Refusal> {
        let mut verdict = Verdict::default();
        verdict.refuse_if(self.chains.is_empty(), Problem::TooFewDraws);
        // Of equal problems the first is kept, so those that name a parameter go first.
        let columns = (0..usize::MAX).map_while(|i| Some((i, self.column(i)?)));
        for (i, column) in columns.clone() {
            verdict.parameter = Some(i);
            column.check_draws(&mut verdict);
        }
        verdict.parameter = None;
        columns.for_each(|(_, column)| column.check_runs(&mut verdict));
        verdict.refusal()
    }

    /// The problem that refuses all the parameters, if there is one.
    fn check(&self) -> Result<(), Problem> {
        let problem = self.refusal().map(|refusal| refusal.problem);
        problem.filter(|&problem| problem != Problem::Constant).map_or(Ok(()), Err)
    }

    fn unless_constant(&self, i: usize) -> Result<Estimate<T>, Problem> {
        let estimate = self.provisional(i);
        if estimate.sd > T::ZERO { Ok(estimate) } else { Err(Problem::Constant) }
    }

    /// The estimate unchecked, for progress displays; what is undefined is NaN.
    pub fn provisional(&self, i: usize) -> Estimate<T> {
        self.column(i).map_or(Estimate::UNKNOWN, |column| column.estimate())
    }

    /// The value of parameter `i` with a share `p` of all the draws below it, unchecked.
    pub fn quantile(&self, i: usize, p: T) -> Option<T> {
        self.column(i)?.ranks().quantile(p)
    }

    /// Parameter `i` of every chain, if there are chains and all have it.
    fn column(&self, i: usize) -> Option<Column<impl Iterator<Item = &'a Marginal<T>> + Clone>> {
        let has_it = |chain: &C| i < chain.as_ref().len();
        (!self.chains.is_empty() && self.chains.iter().all(has_it))
            .then(|| Column(self.chains.iter().filter_map(move |chain| chain.as_ref().get(i))))
    }
}
