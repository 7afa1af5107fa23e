//! Rank-normalised and folded split R-hat, with ranks read from the histograms.
//!
//! Source: Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), "Rank-normalization, folding, and
//! localization: an improved R-hat for assessing convergence of MCMC".

use crate::sink::parts::{Histogram, Ranks, is_disagreement};
use crate::{Float, Problem, math};

/// The folded rank of the cell that holds the centre, as a share of its weight. It is about 1/e, the
/// geometric mean of a uniform rank.
const CENTRE_RANK: f64 = 0.37;

/// The least variance within the halves: a share of the scores' mean square, and an amount. Chosen.
const LEAST_WITHIN: [f64; 2] = [1e-3, 1e-6];

/// The normal quantile up to a factor, by Tukey's lambda distribution with λ = 1/8.
fn normal_score<T: Float>(p: T) -> T {
    let root = |x: T| (0..3).fold(x.at_least(T::ZERO), |x, _| math::sqrt(x));
    root(p) - root(T::ONE - p)
}

/// An analysis of the variance of normal scores, with each half of each chain as a group.
#[derive(Clone, Copy)]
pub(super) struct Rhat<T> {
    count: T,
    groups: T,
    /// The variance between chains, and between their halves, over that within the halves.
    chains: T,
    halves: T,
}

impl<T: Float> Rhat<T> {
    /// The worse of two analyses: of the draws, and of their distances from the median.
    pub fn of<'a>(ranks: &Ranks<impl Iterator<Item = &'a Histogram<T>> + Clone>) -> Self {
        let median = ranks.quantile(T::of(0.5));
        let (bulk, tails) = (Self::analyse(ranks, None), Self::analyse(ranks, median));
        match median {
            None => Self { chains: T::NAN, ..bulk },
            Some(_) if tails.between() > bulk.between() => tails,
            Some(_) => bulk,
        }
    }

    /// Scores every draw as the middle of its cell, folded about `centre` if there is one.
    fn analyse<'a>(
        ranks: &Ranks<impl Iterator<Item = &'a Histogram<T>> + Clone>,
        centre: Option<T>,
    ) -> Self {
        let (count, half) = (ranks.total(), T::of(0.5));
        // Sums of share × score, and of share × the squared mean score of a cell, half or chain.
        let [mut mean, mut by_cell, mut by_half, mut by_chain, mut groups] = [T::ZERO; 5];
        for histogram in ranks.0.clone().filter(|histogram| !histogram.cells().is_empty()) {
            let unit = histogram.stride() / count;
            let (mut shares, mut sums) = ([T::ZERO; 2], [T::ZERO; 2]);
            for cell in histogram.cells() {
                let x = cell.middle();
                let (below, equal) = ranks.at(x);
                let mut rank = (below + half * equal) / count;
                if let Some(centre) = centre {
                    let (opposite_below, opposite_equal) = ranks.at(centre + (centre - x));
                    // Draws at or around the centre rank well above 0 on average.
                    let least = if cell.low == cell.high {
                        half * equal / count
                    } else {
                        T::of(CENTRE_RANK) * T::from_u32(cell.weight()) / histogram.counted()
                    };
                    rank = (rank - (opposite_below + half * opposite_equal) / count)
                        .abs()
                        .at_least(least);
                }
                let score = normal_score(rank);
                for ((share, sum), draws) in
                    shares.iter_mut().zip(&mut sums).zip(histogram.halves(cell))
                {
                    let weight = T::from_u32(draws) * unit;
                    *share += weight;
                    *sum += weight * score;
                    by_cell += weight * score * score;
                }
            }
            let sum = sums[0] + sums[1];
            mean += sum;
            by_half += sums[0] * sums[0] / shares[0] + sums[1] * sums[1] / shares[1];
            by_chain += sum * sum / (shares[0] + shares[1]);
            groups += T::of(2.0);
        }
        // Scores can be all alike, as when two values are folded together, and then they agree.
        let within =
            (by_cell - by_half).at_least(T::of(LEAST_WITHIN[0]) * by_cell + T::of(LEAST_WITHIN[1]));
        Self {
            count,
            groups,
            chains: (by_chain - mean * mean) / within,
            halves: (by_half - by_chain) / within,
        }
    }

    fn between(&self) -> T {
        self.chains + self.halves
    }

    pub fn value(&self) -> T {
        let Self { count, groups, .. } = *self;
        if count < groups + groups {
            return T::NAN;
        }
        let spread = T::ONE + self.between() * groups / (groups - T::ONE);
        math::sqrt(spread * (T::ONE - groups / count))
    }

    /// The problem, if the parts disagree by more than chance explains at this `ess`.
    pub fn problem(&self, ess: T) -> Option<Problem> {
        let problem = if self.chains > self.halves {
            Problem::ChainsDisagree
        } else {
            Problem::HalvesDisagree
        };
        is_disagreement(self.value(), self.between() * ess, self.groups - T::ONE).then_some(problem)
    }
}
