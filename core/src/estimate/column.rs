//! One parameter across chains: its estimate, and the checks on it.

use super::rhat::{Rhat, chance_limit};
use super::{Estimate, Marginal, modes};
use crate::sink::parts::{Digest, Ranks, enough, few_enough, real};
use crate::{Float, Problem, math};

/// The same parameter's marginal from each chain.
pub(super) struct Column<I>(pub I);

/// The moments of all the draws together.
struct Pooled<T> {
    count: T,
    mean: T,
    variance: T,
    ess: T,
    /// The sum of the chains' own ESS, which takes no account of whether they agree.
    ess_within: T,
}

impl<'a, T: Float, I: Iterator<Item = &'a Marginal<T>> + Clone> Column<I> {
    pub fn ranks(&self) -> Ranks<impl Iterator<Item = &'a Digest<T>> + Clone + use<'a, T, I>> {
        Ranks(self.0.clone().map(|marginal| &marginal.digest))
    }

    pub fn estimate(&self) -> Estimate<T> {
        let (pooled, ranks) = (self.pooled(), self.ranks());
        let quantile = |p| ranks.quantile(p).unwrap_or(T::NAN);
        let sd = math::sqrt(pooled.variance);
        let mcse = sd / math::sqrt(pooled.ess);
        // However long the run, the mean is still rounded to a float.
        let rounding = T::of(0.25) * T::EPSILON * pooled.mean.abs();
        let moves = self.0.clone().map(|chain| real(chain.watch.moves)).sum();
        Estimate {
            mean: pooled.mean,
            sd,
            mcse: if mcse < rounding { rounding } else { mcse },
            ess: pooled.ess,
            rhat: Rhat::of(&ranks).value(),
            q05: quantile(T::of(0.05)),
            median: quantile(T::of(0.5)),
            q95: quantile(T::of(0.95)),
            multimodal: modes::are_several(&ranks, moves, pooled.ess),
        }
    }

    /// Refuses draws that cannot be trusted, naming causes before their symptoms.
    pub fn check(&self) -> Result<(), Problem> {
        let mut constant = Ok(());
        for chain in self.0.clone() {
            chain.watch.check::<T>()?;
            if chain.digest.spoilt {
                return Err(Problem::NonFiniteDraw);
            }
            if let [only] = chain.digest.cells() {
                constant = Err(chain.watch.explain_constant(only.low));
            }
        }
        let ranks = self.ranks();
        // A rare event may be constant in one chain and not in the pool.
        if constant != Err(Problem::Constant) || ranks.quantile(T::ZERO) == ranks.quantile(T::ONE) {
            constant?;
        }
        let pooled = self.pooled();
        let smallest = T::MIN_POSITIVE * T::of(1e5);
        if !(pooled.variance > smallest && pooled.variance < T::MAX * T::of(1e-5)) {
            return Err(Problem::ExtremeScale);
        }
        if math::sqrt(pooled.variance) < T::of(4.0) * T::EPSILON * pooled.mean.abs() {
            return Err(Problem::CoarsePosition);
        }
        if self.has_duplicates() {
            return Err(Problem::DuplicateChains);
        }
        let divergences = self.0.clone().map(|chain| chain.watch.divergences);
        few_enough(divergences.map(T::from_u32).sum(), pooled.ess_within)?;
        // A walk in from a far start lasts about one effective draw, and swells the sd by its square.
        let far = pooled.variance * (T::of(0.1) * pooled.ess_within).at_least(T::of(36.0));
        let offset = |chain: &Marginal<T>| chain.first - pooled.mean;
        if self.0.clone().any(|chain| offset(chain) * offset(chain) > far) {
            return Err(Problem::NotWarmedUp);
        }
        // R-hat also compares spreads. Draws that swing from side to side, as those of NUTS do, have
        // a high ESS for the mean and about a third of their number for the spread.
        let ess_of_spread = pooled.ess_within.at_most(pooled.count / T::of(3.0));
        let disagreement = Rhat::of(&ranks).check(ess_of_spread);
        if disagreement == Err(Problem::ChainsDisagree) {
            return disagreement;
        }
        enough(pooled.ess_within, pooled.count)?;
        disagreement?;
        enough(pooled.ess, pooled.count).map_err(|_| Problem::ChainsDisagree)
    }

    fn has_duplicates(&self) -> bool {
        let mut rest = self.0.clone();
        while let Some(&Marginal { fingerprint, .. }) = rest.next() {
            if fingerprint != T::ZERO && rest.clone().any(|other| other.fingerprint == fingerprint)
            {
                return true;
            }
        }
        false
    }

    #[inline(never)]
    fn pooled(&self) -> Pooled<T> {
        let count: T = self.0.clone().map(|chain| real(chain.count())).sum();
        let [mut seen, mut mean, mut within, mut between, mut error, mut chains] = [T::ZERO; 6];
        for chain in self.0.clone().filter(|chain| chain.count() > 0) {
            let share = real::<T>(chain.count()) / count;
            let (own_mean, own_variance) = chain.sums.read(chain.count());
            let (gap, earlier) = (own_mean - mean, seen);
            seen += share;
            mean += gap * (share / seen);
            between += gap * (share * earlier / seen) * gap;
            within += share * own_variance;
            if own_variance != T::ZERO {
                let ess = chain.ladder.ess(chain.count(), own_variance);
                error += share * share * own_variance / ess;
            }
            chains += T::ONE;
        }
        // Scatter among the chains' means counts as error once chance cannot explain it.
        let others = (chains - T::ONE).at_least(T::ONE);
        let excess = (between - chance_limit(others) * error).at_least(T::ZERO) / others;
        Pooled {
            count,
            mean: if count > T::ZERO { mean } else { T::NAN },
            variance: if count > T::ONE {
                (within + between) * (count / (count - T::ONE))
            } else {
                T::NAN
            },
            ess: (within + between) / (error + excess),
            ess_within: within / error,
        }
    }
}
