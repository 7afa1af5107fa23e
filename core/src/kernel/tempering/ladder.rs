//! The temperatures, and how warm-up spaces them.

use super::profile::Profile;
use super::tempered::Heat;
use crate::{Float, math};

/// The β that every ladder strains to reach: there a normal mode is 30 times its own width.
const GOAL: f64 = 1e-3;
/// The β at which a ladder with rungs to spare ends.
const HOTTEST: f64 = 1e-6;

/// Heats from β = 1 downwards, and what the present round of warm-up has measured of them.
#[derive(Clone, Debug)]
pub(super) struct Ladder<T, const M: usize> {
    pub(super) heats: [Heat<T>; M],
    /// How far the cold log-likelihood strays below its mean.
    pub(super) depth: T,
    /// Whether the top rung spread much further than a normal would in the last round.
    pub(super) has_heavy_tails: bool,
    /// Heavy tails turn into funnels when heated, which trap a kernel. Since they were seen, this
    /// share of the usual gap has been as much as let states make round trips.
    pub(super) restraint: Option<T>,
    pub(super) round: Round<T, M>,
}

#[derive(Clone, Debug)]
pub(super) struct Round<T, const M: usize> {
    pub(super) steps: u32,
    /// The mean of the cold log-likelihood, and its sum of squared deviations.
    pub(super) level: T,
    pub(super) squares: T,
    /// The summed chances of a swap between each rung and the next hotter.
    pub(super) swaps: [T; M],
    /// The summed fall in log-likelihood from the cold rung to the top.
    pub(super) falls: T,
    /// The summed changes in log-likelihood that the cold kernel and the top one made in tuning.
    pub(super) strides: [T; 2],
}

impl<T: Float, const M: usize> Round<T, M> {
    pub(super) const EMPTY: Self = Self {
        steps: 0,
        level: T::ZERO,
        squares: T::ZERO,
        swaps: [T::ZERO; M],
        falls: T::ZERO,
        strides: [T::ZERO; 2],
    };

    fn variance(&self) -> T {
        (self.squares / T::from_u32(self.steps)).at_least(T::ZERO)
    }

    /// Counts a step in which the cold rung had this log-likelihood.
    pub(super) fn count(&mut self, likelihood: T) {
        self.steps = self.steps.saturating_add(1);
        let deviation = likelihood - self.level;
        self.level += deviation / T::from_u32(self.steps);
        self.squares += deviation * (likelihood - self.level);
    }
}

impl<T: Float, const M: usize> Ladder<T, M> {
    pub(super) const EMPTY: Self = Self {
        heats: [Heat::ZERO; M],
        depth: T::ZERO,
        has_heavy_tails: false,
        restraint: None,
        round: Round::EMPTY,
    };
    const GAPS: u32 = M as u32 - 1;

    /// A short ladder, down to β = ¼, which rounds then extend as far as is safe.
    pub(super) fn begin(&mut self) {
        let ratio = math::exp(T::of(-1.386) / T::from_u32(Self::GAPS));
        let mut beta = T::ONE;
        for heat in &mut self.heats {
            heat.beta = beta;
            beta *= ratio;
        }
        (self.has_heavy_tails, self.restraint) = (false, None);
        self.close_round();
    }

    /// Whether the top is hot enough that staying in one mode says something about the others.
    pub(super) fn is_tall(&self) -> bool {
        // Under five rungs, a plateau passes too easily for a heavy tail.
        self.has_heavy_tails && M >= 5 || self.heats[M - 1].beta < T::of(2.5 * GOAL)
    }

    /// Follows new data, which has added `change` to the cold log-likelihood.
    pub(super) fn shift(&mut self, change: T) {
        if change.is_finite() {
            self.round.level += change;
            self.heats.iter_mut().for_each(|heat| heat.knee += change);
        }
    }

    /// Ends a round by moving the rungs so that every gap refuses as many swaps as every other.
    ///
    /// A gap's length is −ln of its swap rate, and `usual` is the length to aim for.
    pub(super) fn respace(&mut self, usual: T, trips: u32) {
        let steps = T::from_u32(self.round.steps);
        self.judge_tails(trips);
        let profile = Profile {
            roots: self.heats.map(|heat| math::sqrt(heat.beta)),
            lengths: (self.round.swaps)
                .map(|sum| T::of(0.002) - math::ln((sum / steps).at_least(T::of(0.01)))),
        };
        let gaps = T::from_u32(Self::GAPS);
        let wanted = match self.restraint {
            Some(share) => share * usual,
            None => (profile.distance_to(math::sqrt(T::of(GOAL))) / gaps).at_least(usual),
        };
        let limit = self.limit(profile.roots[M - 1]);
        let room = profile.distance_to(limit) / gaps;
        // A length of 2 is a swap rate of 0.14.
        let length = wanted.at_most(T::of(2.0)).at_most(room);
        for (heat, rung) in self.heats.iter_mut().zip(0..).skip(1) {
            let root = profile.root_at(length * T::from_u32(rung)).at_least(limit);
            // Heavy tails give noisy rates, so there a rung goes only half way.
            let other = if self.restraint.is_some() { math::sqrt(heat.beta) } else { root };
            heat.beta = (root * other).at_most(T::ONE);
        }
        // What was seen of the old top does not vouch for one that has cooled.
        self.has_heavy_tails &=
            math::sqrt(self.heats[M - 1].beta) < T::of(1.15) * profile.roots[M - 1];
        self.close_round();
    }

    /// How far the top rung has spread, where over 1 is too far for a normal. A normal's log-density
    /// falls by its variance times 1/β − 1.
    fn excess(&self) -> T {
        let (round, beta) = (&self.round, self.heats[M - 1].beta);
        let normal = (round.variance() + T::of(0.25)) * (T::ONE / beta - T::ONE);
        round.falls / T::from_u32(round.steps) / (T::of(1.4) * normal).at_least(T::of(12.0))
    }

    fn judge_tails(&mut self, trips: u32) {
        self.has_heavy_tails = self.excess() > T::ONE;
        let (round, steps) = (&self.round, T::from_u32(self.round.steps));
        // With kernels that mix at once, a round trip takes 2 + 2 Σ refusals/swaps steps.
        let waits = round.swaps.iter().take(M - 1).map(|&sum| steps / sum - T::ONE);
        let ideal = steps / (T::of(2.0) + T::of(2.0) * waits.sum::<T>());
        let pace = T::from_u32(trips) / ideal;
        self.restraint = match self.restraint {
            _ if self.excess() < T::of(0.65) => None,
            share if !self.has_heavy_tails => {
                share.map(|share| T::of(1.3) * share).filter(|&share| share < T::ONE)
            }
            None => Some(T::of(0.5)),
            Some(share) if round.steps < 256 => Some(share),
            Some(share) if pace > T::of(0.25) => Some((T::of(1.2) * share).at_most(T::ONE)),
            Some(share) if pace > T::of(0.08) => Some(share),
            Some(share) => Some((T::of(0.7) * share).at_least(T::of(0.1))),
        };
    }

    /// The least √β for the top rung, which is now at `root`. It may not outrun what has been
    /// measured, nor pass the goal with a kernel that does not keep up, such as a fixed walk.
    fn limit(&self, root: T) -> T {
        let [cold, top] = self.round.strides;
        let (goal, hottest) = (math::sqrt(T::of(GOAL)), math::sqrt(T::of(HOTTEST)));
        let keeps_up = root * root * top >= T::of(0.15) * cold;
        let least = if keeps_up && root < T::of(1.5) * goal { hottest } else { goal.at_most(root) };
        let pace = match self.excess() {
            // A top that has stopped spreading is held by bounds or a prior, and is safe to heat.
            excess if excess < T::of(0.65) && root < T::of(0.25) => T::of(0.15),
            excess if excess < T::of(1.4) || self.restraint.is_none() => T::of(0.5),
            excess if excess > T::of(2.7) => T::of(1.25),
            excess if excess > T::of(1.9) => T::ONE,
            _ => T::of(0.8),
        };
        (pace * root).at_least(least).at_most(T::of(0.9))
    }

    /// Sets the knees by what the round saw of the cold rung, and starts another.
    fn close_round(&mut self) {
        // A normal's log-density lies below its peak by its own variance, on average.
        let variance = self.round.variance();
        self.depth = T::of(1.5) * variance + T::of(3.0) * (math::sqrt(variance) + T::ONE);
        for heat in &mut self.heats {
            *heat = Heat::new(heat.beta, self.round.level, self.depth);
        }
        self.round = Round::EMPTY;
    }
}
