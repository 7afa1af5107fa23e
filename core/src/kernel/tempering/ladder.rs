//! The temperatures, and how warm-up spaces them.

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
    /// Whether the top rung spread to its knee in the last round, as heavy tails do.
    meets_knee: bool,
    pub(super) round: Round<T, M>,
}

#[derive(Clone, Debug)]
pub(super) struct Round<T, const M: usize> {
    pub(super) steps: u32,
    /// The mean of the cold log-likelihood, and its sum of squared deviations.
    level: T,
    squares: T,
    /// The summed chances of a swap between each rung and the next hotter.
    pub(super) swaps: [T; M],
    pub(super) steps_past_knee: u32,
    /// The summed changes in log-likelihood that the cold kernel and the top one made in tuning.
    pub(super) strides: [T; 2],
}

impl<T: Float, const M: usize> Round<T, M> {
    pub(super) const EMPTY: Self = Self {
        steps: 0,
        level: T::ZERO,
        squares: T::ZERO,
        swaps: [T::ZERO; M],
        steps_past_knee: 0,
        strides: [T::ZERO; 2],
    };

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
        meets_knee: false,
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
        self.meets_knee = false;
        self.close_round();
    }

    /// Whether the top is hot enough that staying in one mode says something about the others.
    pub(super) fn is_tall(&self) -> bool {
        self.meets_knee || self.heats[M - 1].beta < T::of(2.5 * GOAL)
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
    pub(super) fn respace(&mut self, usual: T) {
        let steps = T::from_u32(self.round.steps);
        self.meets_knee = T::from_u32(self.round.steps_past_knee) > T::of(0.02) * steps;
        let profile = Profile {
            roots: self.heats.map(|heat| math::sqrt(heat.beta)),
            lengths: (self.round.swaps)
                .map(|sum| T::of(0.002) - math::ln((sum / steps).at_least(T::of(0.01)))),
        };
        let gaps = T::from_u32(Self::GAPS);
        let needed = if self.meets_knee {
            usual
        } else {
            profile.distance_to(math::sqrt(T::of(GOAL))) / gaps
        };
        let limit = self.limit(profile.roots[M - 1]);
        let room = profile.distance_to(limit) / gaps;
        // A length of 2 is a swap rate of 0.14.
        let length = needed.at_least(usual).at_most(T::of(2.0)).at_most(room);
        for (heat, rung) in self.heats.iter_mut().zip(0..).skip(1) {
            let root = profile.root_at(length * T::from_u32(rung)).at_least(limit);
            heat.beta = (root * root).at_most(T::ONE);
        }
        self.close_round();
    }

    /// The least √β for the top rung, which is now at `root`. It may not outrun what has been
    /// measured, nor pass the goal with a kernel that does not keep up, such as a fixed walk.
    fn limit(&self, root: T) -> T {
        let [cold, top] = self.round.strides;
        let (goal, hottest) = (math::sqrt(T::of(GOAL)), math::sqrt(T::of(HOTTEST)));
        let keeps_up = root * root * top >= T::of(0.15) * cold;
        let least = if keeps_up && root < T::of(1.5) * goal {
            hottest
        } else {
            goal.at_most(root)
        };
        (T::of(0.2) * root).at_least(least)
    }

    /// Sets the knees by what the round saw of the cold rung, and starts another.
    fn close_round(&mut self) {
        // A normal's log-density lies below its peak by its own variance, on average.
        let variance = (self.round.squares / T::from_u32(self.round.steps)).at_least(T::ZERO);
        self.depth = T::of(1.5) * variance + T::of(3.0) * (math::sqrt(variance) + T::ONE);
        for heat in &mut self.heats {
            *heat = Heat::new(heat.beta, self.round.level, self.depth);
        }
        self.round = Round::EMPTY;
    }
}

/// Distance up the ladder as a function of √β: straight between rungs, and geometric above the top.
struct Profile<T, const M: usize> {
    roots: [T; M],
    lengths: [T; M],
}

impl<T: Float, const M: usize> Profile<T, M> {
    fn gaps(&self) -> impl Iterator<Item = (T, T, T)> {
        let ends = self.roots.array_windows().zip(&self.lengths);
        ends.map(|(&[cold, hot], &length)| (cold, hot, length))
    }

    /// The distance above the top in which √β falls by a factor of e.
    fn slope(&self) -> T {
        let fall = math::ln(self.roots[M - 2] / self.roots[M - 1]);
        self.lengths[M - 2] / fall.at_least(T::of(1e-4))
    }

    fn distance_to(&self, root: T) -> T {
        let mut distance = T::ZERO;
        for (cold, hot, length) in self.gaps() {
            if root > hot {
                return distance + length * (cold - root) / (cold - hot);
            }
            distance += length;
        }
        distance + self.slope() * math::ln(self.roots[M - 1] / root)
    }

    fn root_at(&self, mut distance: T) -> T {
        for (cold, hot, length) in self.gaps() {
            if distance < length {
                return cold + (hot - cold) * (distance / length);
            }
            distance -= length;
        }
        self.roots[M - 1] * math::exp(-distance / self.slope())
    }
}
