//! Rank-normalised and folded split R-hat, after Vehtari, Gelman, Simpson, Carpenter and Bürkner.

use crate::sink::parts::{Digest, Ranks};
use crate::{Float, Problem, math};

/// A value that χ² with these degrees of `freedom` exceeds about once in 5,000 times.
pub(super) fn chance_limit<T: Float>(freedom: T) -> T {
    freedom + T::of(5.5) * math::sqrt(freedom) + T::of(7.5)
}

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
    #[inline(never)]
    pub fn of<'a>(ranks: &Ranks<impl Iterator<Item = &'a Digest<T>> + Clone>) -> Self {
        let median = ranks.quantile(T::of(0.5));
        let (bulk, tails) = (Self::analyse(ranks, None), Self::analyse(ranks, median));
        match median {
            None => Self { chains: T::NAN, ..bulk },
            Some(_) if tails.between() > bulk.between() => tails,
            Some(_) => bulk,
        }
    }

    /// Scores every draw as the middle of its cell, folded about `centre` if there is one.
    #[inline(never)]
    fn analyse<'a>(
        ranks: &Ranks<impl Iterator<Item = &'a Digest<T>> + Clone>,
        centre: Option<T>,
    ) -> Self {
        let (count, half) = (ranks.total(), T::of(0.5));
        // Sums of share × score, and of share × the squared mean score of a cell, half or chain.
        let [mut mean, mut by_cell, mut by_half, mut by_chain, mut groups] = [T::ZERO; 5];
        for digest in ranks.0.clone().filter(|digest| !digest.cells().is_empty()) {
            let unit = digest.stride() / count;
            let (mut shares, mut sums) = ([T::ZERO; 2], [T::ZERO; 2]);
            for cell in digest.cells() {
                let x = cell.low + half * (cell.high - cell.low);
                let (below, equal) = ranks.at(x);
                let mut rank = (below + half * equal) / count;
                if let Some(centre) = centre {
                    let (mirror_below, mirror_equal) = ranks.at(centre + (centre - x));
                    // Draws at or around the centre rank well above 0 on average.
                    let least = if cell.low == cell.high {
                        half * equal / count
                    } else {
                        T::of(0.37) * T::from_u32(cell.weight()) / digest.counted()
                    };
                    rank =
                        (rank - (mirror_below + half * mirror_equal) / count).abs().at_least(least);
                }
                let score = normal_score(rank);
                for ((share, sum), draws) in
                    shares.iter_mut().zip(&mut sums).zip(digest.halves(cell))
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
        let within = (by_cell - by_half).at_least(T::of(1e-3) * by_cell + T::of(1e-6));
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

    /// Refuses an R-hat above 1.01, unless chance explains it at this `ess`.
    pub fn check(&self, ess: T) -> Result<(), Problem> {
        if self.value() <= T::of(1.01) || self.between() * ess <= chance_limit(self.groups - T::ONE)
        {
            Ok(())
        } else if self.chains > self.halves {
            Err(Problem::ChainsDisagree)
        } else {
            Err(Problem::HalvesDisagree)
        }
    }
}
