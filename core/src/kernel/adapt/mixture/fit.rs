//! Fitting the mixture to the posterior, one move at a time and with no stored draws.
//!
//! Each move takes a natural-gradient step on the draws' likelihood, which is online EM (Cappé and
//! Moulines 2009, "On-line expectation–maximization algorithm for latent data models"). An independence
//! move also takes the opposite step at its proposal, as a control variate: that is 0 on average, since
//! the proposal came from the mixture itself, and it cancels the noise as the fit improves.

use super::{Density, Mixture};
use crate::float::pair;
use crate::kernel::adapt::location_scale::LocationScale;
use crate::kernel::base::Outcome;
use crate::{Float, math};

/// How many times wider than the posterior the defensive component is. Fitted.
pub(super) const DEFENSIVE_WIDTH: f64 = 1.4;
/// The defensive component is fitted as nearly a normal, so that far draws do widen it.
const DEFENSIVE_FIT_DOF: f64 = 200.0;
/// Its learning rate, times the number of moves. Fitted.
const DEFENSIVE_GAIN: f64 = 3.5;
/// The weight that it starts with. Hesterberg advises 0.1 to 0.5.
const DEFENSIVE_WEIGHT: f64 = 0.1;

/// The least weights of the defensive component and of one that stands for a mode. Fitted.
const LEAST_WEIGHTS: [f64; 2] = [0.06, 0.02];
/// The least weight of any other, and the least responsibility with which it learns from a draw. Fitted.
const LEAST_SHARE: f64 = 0.003;
/// The body's learning rate, times the number of moves, is the first plus the second times the
/// acceptance: the control variate removes more noise as that rises. Fitted.
const GAINS: [f64; 2] = [2.5, 6.0];
/// The most that one move changes the weights by. Fitted.
const LARGEST_WEIGHT_RATE: f64 = 0.2;

/// What the acceptance is taken to be before it has been measured: low, so that local moves start.
const FIRST_ACCEPTANCE: f64 = 0.15;
/// The acceptance is a mean in which the nth move has a weight of n to one less than this power.
const ACCEPTANCE_GAIN: f64 = 8.0;
/// The step by which the median log-weight follows each draw. Fitted.
const MEDIAN_STEP: f64 = 0.015;

/// The greatest tail index of a good fit. The weights have a variance below 1/2, and the margin is fitted.
const LIGHT_TAIL: f64 = 0.45;

/// Crank–Nicolson steps aim for an acceptance between the best for a walk in many dimensions, 0.234,
/// and in one, 0.44.
const LOCAL_ACCEPTANCE: f64 = 0.35;
/// The share by which a miss of that aim changes the step size, and the step size's limits. Fitted.
const STEP_SIZE_GAIN: f64 = 0.1;
const STEP_SIZES: [f64; 2] = [1e-4, 2.0];

/// A mixture, with what has been measured of how well it fits.
#[derive(Clone, Debug)]
pub(crate) struct MixtureFit<T, const N: usize> {
    pub(super) mixture: Mixture<T, N>,
    /// The median of the draws' log importance weights.
    pub(super) median_log_weight: T,
    /// How often independence moves are accepted.
    pub(super) acceptance: T,
    /// Moves learnt from. The learning rates fall as this grows.
    pub(super) moves: u32,
    pub(super) next_review: u32,
    /// The draw with the largest excess log-weight since the last review, and that excess.
    pub(super) worst_draw: [T; N],
    pub(super) worst_excess: T,
    /// The shape of the importance weights' tail at each of the last two reviews, or infinity if unknown.
    ///
    /// In a Pareto tail of shape k, the largest of n weights is about nᵏ times their median, which
    /// estimates k from one stored draw. Pareto-smoothed importance sampling judges a proposal by the
    /// same shape (Vehtari, Simpson, Gelman, Yao and Gabry 2024).
    pub(super) tail_indices: [T; 2],
}

/// What the fit knows about a component, and sampling does not need.
#[derive(Clone, Copy, Debug)]
pub(super) struct Usage<T> {
    /// Its responsibilities for all the draws, summed.
    pub count: T,
    /// How much would be lost without it.
    pub utility: T,
    /// Whether it stands for a mode, which must stay within reach however light it is.
    pub is_mode: bool,
}

impl<T: Float> Usage<T> {
    pub const ZERO: Self = Self { count: T::ZERO, utility: T::ZERO, is_mode: false };

    /// A draw with responsibility r adds a r² / (b − r), which is small wherever other components
    /// cover the same ground. These are a and b. Fitted.
    const UTILITY: [f64; 2] = [0.3, 1.1];
    /// The utility is a mean over about the last 200 draws. Fitted.
    const UTILITY_RATE: f64 = 0.005;

    /// Counts a draw for which the component has this `responsibility`.
    fn record(&mut self, weight: T, responsibility: T) {
        self.count += responsibility.at_least(weight);
        let [a, b] = pair::<T>(Self::UTILITY);
        let utility = a * responsibility * responsibility / (b - responsibility);
        self.utility += T::of(Self::UTILITY_RATE) * (utility - self.utility);
    }
}

/// A position, with the mixture's density there and its log importance weight, ln p − ln q.
#[derive(Debug)]
pub(crate) struct Weighted<T, const N: usize> {
    pub position: [T; N],
    pub density: Density<T>,
    pub log_weight: T,
}

/// A move that was proposed, for the fit to learn from.
#[derive(Debug)]
pub(crate) struct Transition<T, const N: usize> {
    pub from: Weighted<T, N>,
    pub to: Weighted<T, N>,
    /// The component within which a Crank–Nicolson step was taken, or `None` for an independence move.
    pub within: Option<usize>,
    /// ln of the Metropolis–Hastings ratio.
    pub log_ratio: T,
    pub outcome: Outcome,
}

impl<T, const N: usize> Transition<T, N> {
    /// Where the chain is afterwards.
    pub fn end(&self) -> &Weighted<T, N> {
        if self.outcome.accepted > 0 { &self.to } else { &self.from }
    }
}

impl<T: Float, const N: usize> MixtureFit<T, N> {
    pub const EMPTY: Self = Self {
        mixture: Mixture::EMPTY,
        median_log_weight: T::ZERO,
        acceptance: T::ZERO,
        moves: 0,
        next_review: 0,
        worst_draw: [T::ZERO; N],
        worst_excess: T::ZERO,
        tail_indices: [T::ZERO; 2],
    };

    /// The draws that a new component is credited with, so that its first steps are modest: one for
    /// each entry of its scale, and a fitted margin.
    pub(super) const PRIOR_COUNT: u32 = (30 + 15 * N + N * N / 2) as u32;
    /// After new data, the old draws count as at most this many. Fitted.
    const MEMORY: u32 = 15 * Self::PRIOR_COUNT;

    pub fn mixture(&self) -> &Mixture<T, N> {
        &self.mixture
    }

    pub fn acceptance(&self) -> T {
        self.acceptance
    }

    /// Whether two reviews in a row have found that the importance weights have a finite variance.
    pub fn has_light_tail(&self) -> bool {
        self.tail_indices.iter().all(|&index| index < T::of(LIGHT_TAIL))
    }

    /// Whether two reviews in a row have found that they have not even a mean.
    pub fn has_heavy_tail(&self) -> bool {
        self.tail_indices.iter().all(|&index| index > T::ONE && index < T::INFINITY)
    }

    /// How far a log-weight is above the median: by how much the mixture underrates that place.
    pub fn excess(&self, log_weight: T) -> T {
        log_weight - self.median_log_weight
    }

    /// The [`excess`](Self::excess) at `x`, where the target has this `log_density`.
    pub fn excess_at(&self, x: &[T; N], log_density: T) -> T {
        self.excess(log_density - self.mixture.density(x).ln)
    }

    /// Starts with a defensive component and one other, both of this `shape`, at the draw `x`.
    pub fn start(&mut self, shape: &LocationScale<T, N>, x: &[T; N], log_density: T) {
        (self.moves, self.next_review, self.worst_excess) = (0, 0, T::ZERO);
        self.tail_indices = [T::INFINITY; 2];
        self.clear();
        // The first weight is a share of nothing, and the second a share of the two.
        for weight in [T::of(0.5), T::of(1.0 - DEFENSIVE_WEIGHT)] {
            self.admit(shape, weight, Some(T::ZERO));
        }
        self.mixture.components[0].map.affine.enlarge(T::of(DEFENSIVE_WIDTH));
        self.acceptance = T::of(FIRST_ACCEPTANCE);
        self.mixture.normalise();
        self.take_as_median(x, log_density);
    }

    /// Drops every component.
    pub fn clear(&mut self) {
        self.mixture.len = 0;
    }

    /// Measures log-weights from that of `x`, when the target's constant has changed.
    pub fn take_as_median(&mut self, x: &[T; N], log_density: T) {
        self.median_log_weight = log_density - self.mixture.density(x).ln;
    }

    /// Forgets enough for the fit to follow a posterior that new data has moved.
    pub fn reopen(&mut self) {
        self.moves = self.moves.min(Self::MEMORY);
        self.next_review = self.next_review.min(Self::review_after(self.moves));
        (self.worst_excess, self.tail_indices[1]) = (T::ZERO, T::INFINITY);
        for component in self.mixture.all_mut() {
            component.usage.count = component.usage.count.at_most(T::from_u32(Self::MEMORY));
        }
    }

    /// Learns from one move of warm-up. The maps learn to curve only if they `may_curve`.
    pub fn learn(&mut self, step: &Transition<T, N>, may_curve: bool) {
        self.moves = self.moves.saturating_add(1);
        let chance = math::exp(step.log_ratio.at_least(T::NEG_INFINITY).at_most(T::ZERO));
        let end = step.end();
        // There are N² / 2 quadratic terms, so their noise costs more in more dimensions.
        let curvature_rate = if may_curve { T::of(2.0 / N as f64) } else { T::ZERO };
        if let Some(index) = step.within {
            self.learn_step_size(index, chance);
            self.em_step(end, self.emphasis(end), curvature_rate);
        } else {
            self.acceptance += (chance - self.acceptance) * T::of(ACCEPTANCE_GAIN) / self.count();
            // Both ends count, by their chances of being the next draw, less the control variate.
            let (from, to) = (self.emphasis(&step.from), self.emphasis(&step.to));
            self.em_step(&step.from, (T::ONE - chance) * from, curvature_rate);
            self.em_step(&step.to, chance * to - T::ONE, curvature_rate);
        }
        for (component, share) in
            self.mixture.all_mut().iter_mut().zip(end.density.responsibilities)
        {
            component.usage.record(component.weight, share);
        }
        // The defensive component learns from every draw, whichever proposed it, and stays straight.
        let (rate, dof) = (T::of(DEFENSIVE_GAIN) / self.count(), T::of(DEFENSIVE_FIT_DOF));
        let defensive = &mut self.mixture.components[0].map;
        defensive.learn(&end.position, rate, dof, T::of(DEFENSIVE_WIDTH), T::ZERO);

        let excess = self.excess(end.log_weight);
        // Clipped steps follow the median, which a chain that sticks cannot drag far.
        self.median_log_weight += T::of(MEDIAN_STEP) * excess.at_least(-T::ONE).at_most(T::ONE);
        if excess > self.worst_excess {
            (self.worst_draw, self.worst_excess) = (end.position, excess);
        }
        if self.moves >= self.next_review {
            self.review();
        }
        self.mixture.normalise();
    }

    fn count(&self) -> T {
        T::from_u32(self.moves.saturating_add(Self::PRIOR_COUNT))
    }

    fn learn_step_size(&mut self, index: usize, chance: T) {
        if let Some(component) = self.mixture.all_mut().get_mut(index) {
            let factor = T::ONE + T::of(STEP_SIZE_GAIN) * (chance - T::of(LOCAL_ACCEPTANCE));
            let [least, most] = pair::<T>(STEP_SIZES);
            component.step_size = (component.step_size * factor).at_least(least).at_most(most);
        }
    }

    /// How much a draw counts, where a typical one counts 1. Those that are far out or underrated count
    /// more, because a chain that sticks there loses the most.
    fn emphasis(&self, draw: &Weighted<T, N>) -> T {
        /// What a unit of squared distance over N adds, and of excess log-weight, each up to a limit. Fitted.
        const DISTANCE: [f64; 2] = [0.35, 30.0];
        const EXCESS: [f64; 2] = [1.6, 3.0];
        let distance = self.mixture.defensive().map.squared_distance(&draw.position)
            * T::of(DEFENSIVE_WIDTH * DEFENSIVE_WIDTH / N as f64);
        let excess = self.excess(draw.log_weight).at_least(T::ZERO);
        (T::ONE + T::of(DISTANCE[0]) * (distance.at_most(T::of(DISTANCE[1])) - T::ONE))
            * (T::ONE + T::of(EXCESS[0]) * excess.at_most(T::of(EXCESS[1])))
    }

    /// Moves the weights and the body towards a draw, or away from it if `amount` is negative.
    fn em_step(&mut self, draw: &Weighted<T, N>, amount: T, curvature_rate: T) {
        let amount = amount * (T::of(GAINS[0]) + T::of(GAINS[1]) * self.acceptance);
        let weight_rate = (amount / self.count()).at_most(T::of(LARGEST_WEIGHT_RATE));
        let ([defensive, mode], other) = (pair::<T>(LEAST_WEIGHTS), T::of(LEAST_SHARE));
        let parts = self.mixture.all_mut().iter_mut().zip(&draw.density.responsibilities);
        for (index, (component, &share)) in parts.enumerate() {
            let least = match (index, component.usage.is_mode) {
                (0, _) => defensive,
                (_, true) => mode,
                (_, false) => other,
            };
            component.weight += weight_rate * (share - component.weight);
            component.weight = component.weight.at_least(least);
            if index > 0 && share > other {
                let rate = amount * share / component.usage.count;
                let dof = T::from_u32(Mixture::<T, N>::BODY_DOF);
                component.map.learn(&draw.position, rate, dof, T::ONE, curvature_rate);
            }
        }
    }
}
