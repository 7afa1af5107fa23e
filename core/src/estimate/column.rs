//! One parameter across chains: its estimate, and the checks on it.

use super::rhat::Rhat;
use super::{Estimate, Marginal, modes, tails};
use crate::sink::parts::{Histogram, Ranks, Scatter, Verdict, is_enough, real};
use crate::{Float, Problem, math};

/// The first draw is too far out if it is beyond `FAR_START` sd, which is chosen, and its square
/// alone could make up over `FAR_SHARE` of the variance, were it to last one effective draw.
const FAR_START: f64 = 6.0;
const FAR_SHARE: f64 = 0.1;

/// The `ess_sd` that an answer needs. It gives the sd to a tenth, as an ESS of 100 gives the mean to a
/// tenth of the sd.
const LEAST_ESS_SD: f64 = 50.0;

/// The `ess_sd` that heavy tails need. With no variance it is only luck, and stays below this in 98%
/// of runs on a Student-t with 2 degrees of freedom; with one, it grows with the run.
const LEAST_HEAVY_ESS_SD: f64 = 400.0;

/// Draws that swing from side to side have a high ESS for the mean, and for the spread about one in
/// this many of their number. Chosen, from NUTS on normal targets.
const DRAWS_PER_SPREAD: f64 = 3.0;

/// The same parameter's marginal from each chain.
pub(super) struct Column<I>(pub I);

/// The moments of all the draws together.
#[derive(Clone, Copy)]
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
        let [q05, q95] = [quantile(T::of(0.05)), quantile(T::of(0.95))];
        let multimodal = self.is_multimodal(pooled.ess);
        let at_bound = tails::is_a_bound(quantile(T::ZERO), q05, quantile(T::of(0.25)))
            || tails::is_a_bound(quantile(T::ONE), q95, quantile(T::of(0.75)));
        Estimate {
            mean: pooled.mean,
            sd,
            mcse: if mcse < rounding { rounding } else { mcse },
            ess: pooled.ess,
            ess_sd: self.ess_sd(&pooled),
            rhat: Rhat::of(&ranks).value(),
            q05,
            median: quantile(T::of(0.5)),
            q95,
            multimodal,
            // A light mode that lies apart is dense beside the valley, with no bound.
            at_bound: at_bound && !multimodal,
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
            if let Some(problem) = chain.blame.status().problem() {
                verdict.refuse(problem);
            }
            if let [only] = chain.histogram.cells() {
                // A rare event may be constant in one chain and not in the pool.
                let problem = chain.watch.explain_constant(only.low);
                verdict.refuse_if(is_constant || problem != Problem::Constant, problem);
            }
        }
        if is_constant {
            return;
        }
        let pooled @ Pooled { count, mean, variance, ess, ess_within } = self.pooled();
        verdict.check_scale(mean, variance);
        let divergences = self.0.clone().map(|chain| T::from_u32(chain.watch.divergences));
        verdict.check_ess(ess_within, count, divergences.sum());
        verdict.refuse_if(is_enough(ess_within) && !is_enough(ess), Problem::ChainsDisagree);

        let far = (T::of(FAR_SHARE) * ess_within).at_least(T::of(FAR_START * FAR_START));
        let is_far = |chain: &Marginal<T>| (chain.first - mean).abs() > math::sqrt(far * variance);
        verdict.refuse_if(variance > T::ZERO && self.0.clone().any(is_far), Problem::NotWarmedUp);

        let ess_sd = self.ess_sd(&pooled);
        // A light mode that lies apart stretches the quantiles as a tail does, but has an end.
        let is_heavy = ess_sd < T::of(LEAST_HEAVY_ESS_SD)
            && tails::are_heavy(&ranks)
            && !self.is_multimodal(ess);
        verdict.refuse_if(is_heavy, Problem::HeavyTails);
        let is_spread_known = ess_sd >= T::of(LEAST_ESS_SD);
        // Parts that differ in spread also leave it unknown, and are then the cause.
        match Rhat::of(&ranks).problem(unflattered(ess_within, count)) {
            Some(problem) => verdict.refuse(problem),
            None => verdict.refuse_if(!is_spread_known, Problem::LowEss),
        }
    }

    fn is_multimodal(&self, ess: T) -> bool {
        let moves = self.0.clone().map(|chain| real(chain.watch.moves)).sum();
        modes::are_several(&self.ranks(), moves, ess)
    }

    /// The ESS of the pooled variance, whose error is made up of those of the chains' own.
    fn ess_sd(&self, pooled: &Pooled<T>) -> T {
        let mut error = T::ZERO;
        for chain in self.0.clone().filter(|chain| chain.count() > 0) {
            let (mean, variance) = chain.sums.read(chain.count());
            if variance == T::ZERO {
                continue;
            }
            let count = real(chain.count());
            // A run that is short, or was restored without its scratch, is judged by its histogram.
            let ess = chain.spread.ess(chain.count(), variance).unwrap_or_else(|| {
                let excess = tails::kurtosis(&chain.histogram, mean, variance) - T::ONE;
                let ess = unflattered(chain.batch_means.ess(chain.count(), variance), count);
                ess / (T::of(0.5) * excess).at_least(T::ONE)
            });
            let share = count / pooled.count * (variance / pooled.variance);
            error += share * share / ess;
        }
        // Short tails make the sd precise, but the quantiles are never worth more than the draws.
        if error > T::ZERO { pooled.count.at_most(T::ONE / error) } else { T::NAN }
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
        let (mut scatter, mut error) = (Scatter::default(), T::ZERO);
        for chain in self.0.clone().filter(|chain| chain.count() > 0) {
            let share = real::<T>(chain.count()) / count;
            let (mean, variance) = chain.sums.read(chain.count());
            scatter.add(share, mean, variance);
            if variance != T::ZERO {
                error += share * share * variance / chain.batch_means.ess(chain.count(), variance);
            }
        }
        let bessel = if count > T::ONE { count / (count - T::ONE) } else { T::NAN };
        Pooled {
            count,
            mean: if count > T::ZERO { scatter.mean } else { T::NAN },
            variance: scatter.variance() * bessel,
            ess: scatter.ess(error),
            ess_within: scatter.within / error,
        }
    }
}

/// The `ess` of the mean of `count` draws, cut to what is likely to hold for their ranks' spread too.
fn unflattered<T: Float>(ess: T, count: T) -> T {
    let most = count / T::of(DRAWS_PER_SPREAD);
    if ess > most { most } else { ess }
}
