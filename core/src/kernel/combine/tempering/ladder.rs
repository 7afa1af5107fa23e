//! The ladder of inverse temperatures, and how warm-up spaces it.
//!
//! After each round the rungs move so that every gap rejects as many swaps as every other, which gives the
//! most round trips: the equal-rejection schedule of Syed, Bouchard-Côté, Deligiannidis and Doucet (2022),
//! "Non-reversible parallel tempering". Their ladder ends at the prior. There may be none here, so warm-up
//! must also choose where to end it, and that depends on the target's tails.

use super::barrier::Barrier;
use crate::target::tempered::Temperature;
use crate::{Float, math};

/// The β that every ladder strains to reach: there a normal mode is 30 times its own width.
const GOAL: f64 = 1e-3;
/// A ladder is tall enough once its top is within this factor of the goal: 20 times a mode's width.
const GOAL_SLACK: f64 = 2.5;
/// The β at which a ladder with rungs to spare ends.
const HOTTEST: f64 = 1e-6;
/// ln of the top β at first, ¼, at which few tails have yet become improper.
const LN_FIRST_TOP: f64 = -1.386;

// A gap's length is −ln of its swap rate.

/// The length of a gap that rejects half its swaps, which is the best rate by that paper.
pub(super) const HALF_REJECTED: f64 = 0.7;
/// The longest gap to which a ladder is stretched for its goal, a swap rate of 0.14. Fitted.
const LONGEST_GAP: f64 = 2.0;
/// Limits that keep a measured gap above 0, and finite when no swap was accepted.
const SHORTEST_GAP: f64 = 0.002;
const LEAST_SWAP_RATE: f64 = 0.01;

/// A heavy tail widens about a thousandfold over a ladder whose length is the first of these, plus the second
/// times the variance of the cold log-likelihood. Further up, replicas get lost. Fitted.
const HEAVY_LENGTH: [f64; 2] = [4.8, 0.4];
/// On heavy tails no gap is made longer than the first. If they would have to be longer than the second,
/// the ladder has too few rungs. Fitted.
const HEAVY_GAPS: [f64; 2] = [1.2, 1.3];
/// With fewer rungs, a plateau passes too easily for a heavy tail. Fitted.
const HEAVY_RUNGS: usize = 5;
/// Tails are clearly heavy once a rung's log-likelihood falls this share of the way from a normal's to the knee,
/// and no fall under the second says anything. Fitted.
const HEAVY_FALL: [f64; 2] = [0.3, 8.0];

/// The top kernel keeps up with its temperature if its moves are at least this share of a normal's. Fitted.
const KEEPING_UP: f64 = 0.4;
/// The top may go past the goal once its √β is within this factor of the goal's. Fitted.
const NEAR_GOAL: f64 = 1.5;
/// In one round the top's √β falls by at most the first factor, or by the second once it is under the
/// third and the tails have proved light. Fitted.
const PACES: [f64; 3] = [0.5, 0.15, 0.25];
/// The top's √β stays below this, so that the rungs are distinct.
const COLDEST_TOP: f64 = 0.9;

/// Temperatures from β = 1 downwards, and what the present round of warm-up has measured of them.
#[derive(Clone, Debug)]
pub(super) struct Ladder<T, const M: usize> {
    pub(super) temperatures: [Temperature<T>; M],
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
    pub(super) mean: T,
    pub(super) squares: T,
    /// The summed chances of a swap between each rung and the next hotter.
    pub(super) swaps: [T; M],
    /// The summed fall in log-likelihood from the cold rung to each.
    pub(super) falls: [T; M],
    /// The summed changes in log-likelihood that the cold kernel and the top one made in tuning.
    pub(super) moves: [T; 2],
}

impl<T: Float, const M: usize> Round<T, M> {
    pub(super) const EMPTY: Self = Self {
        steps: 0,
        mean: T::ZERO,
        squares: T::ZERO,
        swaps: [T::ZERO; M],
        falls: [T::ZERO; M],
        moves: [T::ZERO; 2],
    };

    /// Counts a step in which the cold rung had this log-likelihood.
    pub(super) fn count(&mut self, likelihood: T) {
        self.steps = self.steps.saturating_add(1);
        let deviation = likelihood - self.mean;
        self.mean += deviation / T::from_u32(self.steps);
        self.squares += deviation * (likelihood - self.mean);
    }
}

impl<T: Float, const M: usize> Ladder<T, M> {
    pub(super) const EMPTY: Self = Self {
        temperatures: [Temperature::ZERO; M],
        depth: T::ZERO,
        has_heavy_tails: false,
        is_restrained: false,
        round: Round::EMPTY,
    };
    const GAPS: u32 = M as u32 - 1;

    /// A short ladder, which rounds then extend as far as is safe.
    pub(super) fn begin(&mut self) {
        let ratio = math::exp(T::of(LN_FIRST_TOP) / T::from_u32(Self::GAPS));
        let mut beta = T::ONE;
        for temperature in &mut self.temperatures {
            temperature.beta = beta;
            beta *= ratio;
        }
        (self.depth, self.has_heavy_tails, self.is_restrained) = (T::ZERO, false, false);
        self.close_round();
    }

    /// Whether the top is hot enough that staying in one mode says something about the others.
    pub(super) fn is_tall(&self) -> bool {
        self.has_heavy_tails && M >= HEAVY_RUNGS
            || self.temperatures[M - 1].beta < T::of(GOAL_SLACK * GOAL)
    }

    /// Follows new data, which has added `change` to the cold log-likelihood.
    pub(super) fn shift(&mut self, change: T) {
        if change.is_finite() {
            self.round.mean += change;
            self.temperatures.iter_mut().for_each(|temperature| temperature.knee += change);
        }
    }

    /// Ends a round by moving the rungs so that the gaps are equally long. They get the length `usual`,
    /// unless the goal needs longer ones, heavy tails set another, or the top may not rise so far.
    pub(super) fn equalise_rejections(&mut self, usual: T) {
        let heavy_gap = (T::of(HEAVY_LENGTH[0]) + T::of(HEAVY_LENGTH[1]) * self.variance())
            / T::from_u32(Self::GAPS);
        // Only the top can vouch for the ladder, since a plateau lower down looks heavy too. One
        // round is too rough to, and so are gaps too long to cross.
        self.has_heavy_tails = self.tails(M - 1).are_heavy(self.has_heavy_tails)
            && self.is_restrained
            && heavy_gap < T::of(HEAVY_GAPS[1]);
        // Any rung can restrain it, since on a ladder that has overshot the top lags behind its temperature.
        let tails = self.tails(1);
        self.is_restrained = tails.are_heavy(self.is_restrained);

        let steps = T::from_u32(self.round.steps);
        let barrier = Barrier {
            roots: self.temperatures.map(|temperature| math::sqrt(temperature.beta)),
            lengths: (self.round.swaps).map(|sum| {
                T::of(SHORTEST_GAP) - math::ln((sum / steps).at_least(T::of(LEAST_SWAP_RATE)))
            }),
        };
        let gap_down_to = |root| barrier.distance_to(root) / T::from_u32(Self::GAPS);
        let wanted = if self.is_restrained {
            heavy_gap.at_most(T::of(HEAVY_GAPS[0])) * (usual / T::of(HALF_REJECTED))
        } else {
            gap_down_to(math::sqrt(T::of(GOAL))).at_least(usual).at_most(T::of(LONGEST_GAP))
        };
        let limit = self.limit(barrier.roots[M - 1], tails);
        let length = wanted.at_most(gap_down_to(limit));
        for (temperature, rung) in self.temperatures.iter_mut().zip(0..).skip(1) {
            let root = barrier.root_at(length * T::from_u32(rung)).at_least(limit);
            // Heavy tails give noisy rates, so there a rung goes only half way.
            let other = if self.is_restrained { math::sqrt(temperature.beta) } else { root };
            temperature.beta = (root * other).at_most(T::ONE);
        }
        self.close_round();
    }

    /// Judges by how far the log-likelihood lay below the cold rung's, on any rung from `first` up.
    /// In units of 1/β − 1, a normal's falls by at most its variance, and a heavy tail's nearly to
    /// the knee.
    fn tails(&self, first: usize) -> Tails {
        let (steps, normal) = (T::from_u32(self.round.steps), self.variance());
        let beyond = normal + T::of(HEAVY_FALL[0]) * (self.depth - normal).at_least(T::ZERO);
        let exceeds = |bar: T| {
            self.temperatures.iter().zip(&self.round.falls).skip(first).any(
                |(temperature, &sum)| {
                    sum / steps
                        > (bar * (T::ONE / temperature.beta - T::ONE))
                            .at_least(T::of(HEAVY_FALL[1]))
                },
            )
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
        let [cold, top] = self.round.moves;
        let (goal, hottest) = (math::sqrt(T::of(GOAL)), math::sqrt(T::of(HOTTEST)));
        let keeps_up = root * root * top >= T::of(KEEPING_UP) * cold;
        let least =
            if keeps_up && root < T::of(NEAR_GOAL) * goal { hottest } else { goal.at_most(root) };
        let is_safe_to_hurry = tails == Tails::Light && root < T::of(PACES[2]);
        let pace = if is_safe_to_hurry { T::of(PACES[1]) } else { T::of(PACES[0]) };
        (pace * root).at_least(least).at_most(T::of(COLDEST_TOP))
    }

    /// The variance of the cold log-likelihood: half this round's, and half that which set the depth.
    fn variance(&self) -> T {
        let latest = (self.round.squares / T::from_u32(self.round.steps)).at_least(T::ZERO);
        // This undoes the formula for the depth in `close_round`. Before the first round the depth is 0,
        // so this is NaN and only the latest variance counts.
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
        for temperature in &mut self.temperatures {
            *temperature = Temperature::new(temperature.beta, self.round.mean, self.depth);
        }
        self.round = Round::EMPTY;
    }
}
