//! The temperatures, and how warm-up spaces them.

use super::profile::Profile;
use super::tempered::Heat;
use crate::{Float, math};

/// The β that every ladder strains to reach: there a normal mode is 30 times its own width.
const GOAL: f64 = 1e-3;
/// The β at which a ladder with rungs to spare ends.
const HOTTEST: f64 = 1e-6;

/// The length of a gap that refuses half its swaps.
pub(super) const HALF_REFUSED: f64 = 0.7;

/// Heats from β = 1 downwards, and what the present round of warm-up has measured of them.
#[derive(Clone, Debug)]
pub(super) struct Ladder<T, const M: usize> {
    pub(super) heats: [Heat<T>; M],
    /// How far each knee lies below the cold log-likelihood's mean, in units of 1/β − 1.
    pub(super) depth: T,
    /// Whether the top rung spread much further than a normal would, in the last round and before.
    pub(super) has_heavy_tails: bool,
    /// Whether the ladder has stopped straining for the goal, which heavy tails put out of reach.
    pub(super) is_restrained: bool,
    pub(super) round: Round<T, M>,
}

/// What a round made of the target's tails.
#[derive(Clone, Copy, PartialEq)]
enum Tails {
    Light,
    Unclear,
    Heavy,
}

impl Tails {
    fn are_heavy(self, seemed_so_before: bool) -> bool {
        self == Self::Heavy || self == Self::Unclear && seemed_so_before
    }
}

#[derive(Clone, Debug)]
pub(super) struct Round<T, const M: usize> {
    pub(super) steps: u32,
    /// The mean of the cold log-likelihood, and its sum of squared deviations.
    pub(super) level: T,
    pub(super) squares: T,
    /// The summed chances of a swap between each rung and the next hotter.
    pub(super) swaps: [T; M],
    /// The summed fall in log-likelihood from the cold rung to each.
    pub(super) falls: [T; M],
    /// The summed changes in log-likelihood that the cold kernel and the top one made in tuning.
    pub(super) strides: [T; 2],
}

impl<T: Float, const M: usize> Round<T, M> {
    pub(super) const EMPTY: Self = Self {
        steps: 0,
        level: T::ZERO,
        squares: T::ZERO,
        swaps: [T::ZERO; M],
        falls: [T::ZERO; M],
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
        has_heavy_tails: false,
        is_restrained: false,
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
        (self.depth, self.has_heavy_tails, self.is_restrained) = (T::ZERO, false, false);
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
    pub(super) fn respace(&mut self, usual: T) {
        // Over this length a heavy tail widens about a thousandfold. Further up, states get lost.
        let heavy_gap = (T::of(4.8) + T::of(0.4) * self.variance()) / T::from_u32(Self::GAPS);
        // Only the top can vouch for the ladder, since a plateau lower down looks heavy too. One
        // round is too rough to, and so are gaps too long to cross.
        self.has_heavy_tails = self.tails(M - 1).are_heavy(self.has_heavy_tails)
            && self.is_restrained
            && heavy_gap < T::of(1.3);
        // Any rung can restrain it, since on a ladder that has overshot the top lags behind its heat.
        let tails = self.tails(1);
        self.is_restrained = tails.are_heavy(self.is_restrained);

        let steps = T::from_u32(self.round.steps);
        let profile = Profile {
            roots: self.heats.map(|heat| math::sqrt(heat.beta)),
            lengths: (self.round.swaps)
                .map(|sum| T::of(0.002) - math::ln((sum / steps).at_least(T::of(0.01)))),
        };
        let gap_to_reach = |root| profile.distance_to(root) / T::from_u32(Self::GAPS);
        let wanted = if self.is_restrained {
            heavy_gap.at_most(T::of(1.2)) * (usual / T::of(HALF_REFUSED))
        } else {
            // A length of 2 is a swap rate of 0.14.
            gap_to_reach(math::sqrt(T::of(GOAL))).at_least(usual).at_most(T::of(2.0))
        };
        let limit = self.limit(profile.roots[M - 1], tails);
        let length = wanted.at_most(gap_to_reach(limit));
        for (heat, rung) in self.heats.iter_mut().zip(0..).skip(1) {
            let root = profile.root_at(length * T::from_u32(rung)).at_least(limit);
            // Heavy tails give noisy rates, so there a rung goes only half way.
            let other = if self.is_restrained { math::sqrt(heat.beta) } else { root };
            heat.beta = (root * other).at_most(T::ONE);
        }
        self.close_round();
    }

    /// Judges by how far the log-likelihood lay below the cold rung's, on any rung from `first` up.
    /// In units of 1/β − 1, a normal's falls by at most its variance, and a heavy tail's nearly to
    /// the knee.
    fn tails(&self, first: usize) -> Tails {
        let (steps, normal) = (T::from_u32(self.round.steps), self.variance());
        let beyond = normal + T::of(0.3) * (self.depth - normal).at_least(T::ZERO);
        let exceeds = |bar: T| {
            self.heats.iter().zip(&self.round.falls).skip(first).any(|(heat, &sum)| {
                sum / steps > (bar * (T::ONE / heat.beta - T::ONE)).at_least(T::of(8.0))
            })
        };
        match (exceeds(normal), exceeds(beyond)) {
            (false, _) => Tails::Light,
            (true, false) => Tails::Unclear,
            (true, true) => Tails::Heavy,
        }
    }

    /// The least √β for the top rung, which is now at `root`. It may not outrun what has been
    /// measured, nor pass the goal with a kernel that does not keep up, such as a fixed walk.
    fn limit(&self, root: T, tails: Tails) -> T {
        let [cold, top] = self.round.strides;
        let (goal, hottest) = (math::sqrt(T::of(GOAL)), math::sqrt(T::of(HOTTEST)));
        let keeps_up = root * root * top >= T::of(0.4) * cold;
        let least = if keeps_up && root < T::of(1.5) * goal { hottest } else { goal.at_most(root) };
        let is_safe_to_heat = tails == Tails::Light && root < T::of(0.25);
        let pace = if is_safe_to_heat { T::of(0.15) } else { T::of(0.5) };
        (pace * root).at_least(least).at_most(T::of(0.9))
    }

    /// The variance of the cold log-likelihood: half this round's, and half that which set the depth.
    fn variance(&self) -> T {
        let latest = (self.round.squares / T::from_u32(self.round.steps)).at_least(T::ZERO);
        let sd = math::sqrt(self.depth - T::of(0.25)) - T::of(0.5);
        if sd > T::ZERO { T::of(0.5) * (latest + sd * sd) } else { latest }
    }

    /// Sets the knees by what the round saw of the cold rung, and starts another.
    fn close_round(&mut self) {
        // A normal's log-density lies below its peak by its own variance, on average, and this is
        // about one sd more. A deeper knee would let a heavy tail open into a funnel, whose scales
        // no one kernel suits.
        let variance = self.variance();
        self.depth = variance + math::sqrt(variance) + T::of(0.5);
        for heat in &mut self.heats {
            *heat = Heat::new(heat.beta, self.round.level, self.depth);
        }
        self.round = Round::EMPTY;
    }
}
