//! One parameter across chains: its estimate, and the checks on it.

use super::rhat::Rhat;
use super::{Estimate, Marginal, modes};
use crate::sink::parts::{Histogram, Ranks, Verdict, chance_limit, is_enough, real};
use crate::{Float, Problem, math};

/// The first draw is too far out if it is beyond `FAR_START` sd, which is chosen, and its square
/// alone could make up over `FAR_SHARE` of the variance, were it to last one effective draw.
const FAR_START: f64 = 6.0;
const FAR_SHARE: f64 = 0.1;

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
    pub fn ranks(&self) -> Ranks<impl Iterator<Item = &'a Histogram<T>> + Clone + use<'a, T, I>> {
        Ranks(self.0.clone().map(|marginal| &marginal.histogram))
    }

    pub fn estimate(&self) -> Estimate<T> {
        let (pooled, ranks) = (self.pooled(), self.ranks());
        let quantile = |p| ranks.quantile(p).unwrap_or(T::NAN);
        let sd = math::sqrt(pooled.variance);
        let mcse = sd / math::sqrt(pooled.ess);
        // However long the run, the mean is still rounded to a float, by about a quarter of a step.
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

    /// Checks the runs that gave the draws.
    pub fn check_runs(&self, verdict: &mut Verdict) {
        self.0.clone().for_each(|chain| chain.watch.check::<T>(verdict));
        verdict.refuse_if(self.has_duplicates(), Problem::DuplicateChains);
    }

    /// Checks the draws of this parameter.
    pub fn check_draws(&self, verdict: &mut Verdict) {
        let ranks = self.ranks();
        let is_constant = ranks.quantile(T::ZERO) == ranks.quantile(T::ONE);
        for chain in self.0.clone() {
            verdict.refuse_if(chain.histogram.spoilt, Problem::NonFiniteDraw);
            if let [only] = chain.histogram.cells() {
                // A rare event may be constant in one chain and not in the pool.
                let problem = chain.watch.explain_constant(only.low);
                verdict.refuse_if(is_constant || problem != Problem::Constant, problem);
            }
        }
        if is_constant {
            return;
        }
        let Pooled { count, mean, variance, ess, ess_within } = self.pooled();
        verdict.check_scale(mean, variance);
        let divergences = self.0.clone().map(|chain| T::from_u32(chain.watch.divergences));
        verdict.check_ess(ess_within, count, divergences.sum());
        verdict.refuse_if(is_enough(ess_within) && !is_enough(ess), Problem::ChainsDisagree);

        let far = (T::of(FAR_SHARE) * ess_within).at_least(T::of(FAR_START * FAR_START));
        let is_far = |chain: &Marginal<T>| (chain.first - mean).abs() > math::sqrt(far * variance);
        verdict.refuse_if(variance > T::ZERO && self.0.clone().any(is_far), Problem::NotWarmedUp);

        // R-hat also compares spreads. Draws that swing from side to side, as those of NUTS do, have
        // a high ESS for the mean and about a third of their number for the spread.
        if let Some(problem) = Rhat::of(&ranks).problem(ess_within.at_most(count / T::of(3.0))) {
            verdict.refuse(problem);
        }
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
                let ess = chain.batch_means.ess(chain.count(), own_variance);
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
