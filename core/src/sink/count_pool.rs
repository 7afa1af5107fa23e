//! Probabilities from the counts of one chain or several, and the checks on them.
//!
//! R-hat is that of Gelman and Rubin, for each value's indicator and for the witness. Within a chain,
//! batch means show any slow change, so the chains are not split.

use super::parts::{Scatter, Verdict, is_disagreement, real};
use super::{Chance, Counts};
use crate::{Float, Problem, math};
use core::marker::PhantomData;

/// The [`Counts`] or [`Probability`](super::Probability) sinks of several chains on one target, read
/// as one. It copies nothing, and the chains may differ in length.
///
/// ```
/// use chainless::sink::{CountPool, Counts};
/// use chainless::{Problem, variate};
///
/// let run = |seed, values| {
///     let (mut counts, mut rng) = (Counts::<f32, 3>::new(), variate::generator(seed));
///     (0..2_000).for_each(|_| counts.push(variate::below(&mut rng, values) as usize));
///     counts
/// };
/// assert!(CountPool::new(&[run(1, 3), run(2, 3)]).probability(0)?.rhat < 1.01);
/// assert_eq!(CountPool::new(&[run(1, 3), run(2, 2)]).mode(), Err(Problem::ChainsDisagree));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Debug)]
pub struct CountPool<'a, T, const K: usize, C> {
    chains: &'a [C],
    float: PhantomData<T>,
}

impl<'a, T: Float, const K: usize, C: AsRef<Counts<T, K>>> CountPool<'a, T, K, C> {
    /// Pools these chains.
    pub const fn new(chains: &'a [C]) -> Self {
        Self { chains, float: PhantomData }
    }

    pub(super) const fn of(chain: &'a C) -> Self {
        Self::new(core::slice::from_ref(chain))
    }

    /// The probability of `value`, if the diagnostics pass in every chain and between them.
    pub fn probability(&self, value: usize) -> Result<Chance<T>, Problem> {
        self.probability_within(value, T::INFINITY)
    }

    /// The same, for draws that are known to be worth at most `most_ess` independent ones.
    pub(super) fn probability_within(
        &self,
        value: usize,
        most_ess: T,
    ) -> Result<Chance<T>, Problem> {
        if value >= K {
            return Err(Problem::NoSuchIndex);
        }
        let ess = most_ess.at_most(self.checked_ess()?);
        let (hits, draws) = (self.hits(value), self.total(Counts::count));
        let count = real::<T>(draws);
        let (p, q) = (real::<T>(hits) / count, real::<T>(draws.wrapping_sub(hits)) / count);
        // A value that is visited seldom and at length mixes more slowly than the rest. This is
        // its autocorrelation time, were coming and going a two-state chain.
        let arrivals = self.total(|chain| chain.arrivals.get(value).map_or(0, |&n| n.into()));
        let time = T::of(2.0) * p * q * count / real(arrivals) - T::ONE;
        let ess = ess.at_most(count / time.at_least(T::ONE));
        let scatter = self.indicator(value);
        let ess =
            if scatter.between > T::ZERO { scatter.ess(scatter.variance() / ess) } else { ess };
        Ok(Chance::new(p, q, ess, rhat(&scatter)))
    }

    /// The commonest value, or the lowest of those that tie, if the diagnostics pass.
    pub fn mode(&self) -> Result<usize, Problem> {
        self.checked_ess()?;
        let commonest = (0..K).rev().max_by_key(|&value| self.hits(value));
        let outside = self.total(Counts::outside);
        commonest.filter(|&value| self.hits(value) > outside).ok_or(Problem::TooManyValues)
    }

    /// The fewest values that hold a share `mass` of the draws, with any ties, in rising order.
    ///
    /// A `mass` above 1 or NaN is read as 1. It takes time in K².
    pub fn credible_set(
        &self,
        mass: T,
    ) -> Result<impl Iterator<Item = usize> + use<'a, T, K, C>, Problem> {
        self.checked_ess()?;
        let needed = mass.at_most(T::ONE) * real(self.total(Counts::count));
        let counts = (0..K).map(|value| self.hits(value));
        let held_from = |least| counts.clone().filter(|&n| n >= least).fold(0, u64::wrapping_add);
        let least = (counts.clone().filter(|&least| real::<T>(held_from(least)) >= needed).max())
            .ok_or(Problem::TooManyValues)?;
        let pool = Self::new(self.chains);
        Ok((0..K).filter(move |&value| pool.hits(value) >= least))
    }

    /// The sum of the chains' ESS, if the diagnostics pass.
    fn checked_ess(&self) -> Result<T, Problem> {
        let mut verdict = Verdict::default();
        verdict.refuse_if(self.chains.is_empty(), Problem::TooFewDraws);
        let mut rest = self.chains();
        while let Some(chain) = rest.next() {
            chain.check(&mut verdict);
            let is_repeated = rest
                .clone()
                .any(|other| other.value == chain.value && other.witness == chain.witness);
            verdict.refuse_if(is_repeated && chain.ess().is_some(), Problem::DuplicateChains);
        }
        let count = real(self.total(Counts::count));
        let ess = self.chains().filter_map(Counts::ess).reduce(|sum, ess| sum + ess);
        match ess {
            Some(ess) => {
                let divergences = self.total(|chain| chain.watch.divergences.into());
                verdict.check_ess(ess, count, real(divergences));
            }
            None => verdict.refuse(Problem::Constant),
        }
        let ess = ess.unwrap_or(count);
        let witness = self.scatter(|chain| {
            let moments = chain.witness.moments();
            moments.mean(0).zip(moments.variance(0))
        });
        for scatter in (0..K).map(|value| self.indicator(value)).chain([witness]) {
            let chi_square = ess * scatter.between / scatter.variance();
            let disagree = is_disagreement(rhat(&scatter), chi_square, scatter.freedom());
            verdict.refuse_if(disagree, Problem::ChainsDisagree);
        }
        verdict.result().map(|()| ess)
    }

    fn chains(&self) -> impl Iterator<Item = &'a Counts<T, K>> + Clone {
        self.chains.iter().map(C::as_ref)
    }

    fn total(&self, of: impl Fn(&Counts<T, K>) -> u64) -> u64 {
        self.chains().map(of).fold(0, u64::wrapping_add)
    }

    fn hits(&self, value: usize) -> u64 {
        self.total(|chain| chain.counts.get(value).copied().unwrap_or(0))
    }

    /// The scatter of the quantity that is 1 at `value`, and 0 elsewhere.
    fn indicator(&self, value: usize) -> Scatter<T> {
        self.scatter(|chain| {
            let p = real::<T>(*chain.counts.get(value)?) / real(chain.count());
            Some((p, p * (T::ONE - p)))
        })
    }

    /// The scatter of a quantity, over the chains that have `moments` for it: a mean and a variance.
    fn scatter(&self, moments: impl Fn(&Counts<T, K>) -> Option<(T, T)>) -> Scatter<T> {
        let (mut scatter, count) = (Scatter::default(), real::<T>(self.total(Counts::count)));
        for chain in self.chains() {
            if let Some((mean, variance)) = moments(chain) {
                scatter.add(real::<T>(chain.count()) / count, mean, variance);
            }
        }
        scatter
    }
}

fn rhat<T: Float>(scatter: &Scatter<T>) -> T {
    let between = scatter.between * scatter.chains / scatter.freedom();
    if between > T::ZERO { math::sqrt(T::ONE + between / scatter.within) } else { T::ONE }
}
