//! How many draws a finite-state chain needs, from the narrowest bottleneck that can be found.
//!
//! Cut the states in two parts, with masses p and 1 − p, and let f be the share of steps that cross
//! in one direction. Being in one part then has the lag-1 correlation 1 − f / (p (1 − p)). The chain is
//! reversible, so its autocorrelation time is at least that of an AR(1) series with this correlation,
//! which is 2 p (1 − p) / f − 1. This is the easy half of Cheeger's inequality.
//!
//! Any cut gives a true bound. Those tried here enclose the heaviest state and all that wide enough
//! flows join to it, for ever narrower flows.

use super::state_set::StateSet;
use super::{ProposalMatrix, Weights};
use crate::error::LEAST_ESS;
use crate::{Float, math};

/// States that hold less than this share of the mass together may go unvisited. Chosen.
const NEGLIGIBLE: f64 = 0.01;

/// Each round lets in flows down to this share of the widest that was left out. Chosen.
const NARROWING: f64 = 0.25;

/// After this many rounds, even 4,096² flows add up to too little to be crossed in 2³² draws.
const ROUNDS: u32 = 32;

/// What the weights and the matrix say about how long a run must be.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Bottleneck<T> {
    /// The draws that make the slowest cut worth enough effective ones.
    least_draws: u32,
    /// While the chain is among negligible states, which may be a trap: the highest of their
    /// log-weights, and the heaviest state of all.
    outskirts: Option<(T, usize)>,
}

impl<T: Float> Bottleneck<T> {
    pub const NONE: Self = Self { least_draws: 0, outskirts: None };

    /// Searches weights that have passed the check of irreducibility, for a chain at `position`.
    pub fn find(
        matrix: &impl ProposalMatrix<T>,
        states: usize,
        weights: &mut impl Weights<Float = T>,
        position: usize,
    ) -> Self {
        let (heaviest, top) = highest(0..states, weights);
        let mut flows = Flows { matrix, weights, top };
        let total: T = (0..states).map(|state| flows.weight(state)).sum();
        let mut beyond = StateSet::EMPTY;
        (0..states).filter(|&state| state != heaviest).for_each(|state| beyond.insert(state));
        let mut least_draws = 0;
        for _ in 0..ROUNDS {
            let [mut mass, mut crossing, mut widest] = [T::ZERO; 3];
            for to in (0..states).filter(|&state| beyond.contains(state)) {
                mass += flows.weight(to);
                for from in (0..states).filter(|&state| !beyond.contains(state)) {
                    let flow = flows.between(from, to);
                    (crossing, widest) = (crossing + flow, widest.at_least(flow));
                }
            }
            if mass < T::of(NEGLIGIBLE) * total {
                break;
            }
            let time = T::of(2.0) * mass * (T::ONE - mass / total) / crossing - T::ONE;
            least_draws = least_draws.max((T::from_u32(LEAST_ESS) * time).to_u32());
            if least_draws == u32::MAX {
                break;
            }
            let is_wide = |from, to| flows.between(from, to) >= T::of(NARROWING) * widest;
            beyond.remove_reached(states, |beyond, state| !beyond.contains(state), is_wide);
        }
        let outskirts = beyond.contains(position).then(|| {
            (highest((0..states).filter(|&state| beyond.contains(state)), weights).1, heaviest)
        });
        Self { least_draws, outskirts }
    }

    /// Notes that the chain is at `state`, with this log-weight if it is known.
    #[inline]
    pub fn visit(&mut self, state: usize, log_weight: Option<T>) {
        self.outskirts
            .take_if(|&mut (level, heaviest)| state == heaviest || log_weight > Some(level));
    }

    /// Notes that the weights have changed unannounced, so that the saved level means nothing.
    pub fn forget_level(&mut self) {
        self.outskirts = None;
    }

    pub fn least_draws(&self) -> u32 {
        if self.outskirts.is_some() { u32::MAX } else { self.least_draws }
    }
}

/// The heaviest of some `states`, with its log-weight.
fn highest<T: Float>(
    states: impl Iterator<Item = usize>,
    weights: &mut impl Weights<Float = T>,
) -> (usize, T) {
    let each = states.map(|state| (state, weights.log_weight(state)));
    each.fold((0, T::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}

/// Weights and flows, in units of the highest weight.
struct Flows<'a, Q, D, T> {
    matrix: &'a Q,
    weights: &'a mut D,
    top: T,
}

impl<T: Float, Q: ProposalMatrix<T>, D: Weights<Float = T>> Flows<'_, Q, D, T> {
    fn weight(&mut self, state: usize) -> T {
        math::exp(self.weights.log_weight(state) - self.top)
    }

    /// The weight that moves from one state to the other in a step, which is the same both ways.
    fn between(&mut self, from: usize, to: usize) -> T {
        let forward = self.matrix.entry(from, to);
        if forward == T::ZERO {
            return T::ZERO;
        }
        (self.weight(from) * forward).at_most(self.weight(to) * self.matrix.entry(to, from))
    }
}
