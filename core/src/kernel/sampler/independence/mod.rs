//! The independence sampler: Metropolis–Hastings with proposals from a fitted mixture q.
//!
//! There are three kinds of [proposal](proposal), and each is reversible with respect to q. The Hastings
//! ratio of any of them is therefore q(x) / q(y), and a move is accepted on the change in the
//! importance weight p / q. The chance of a local kind depends on that weight, so the ratio of those
//! chances is part of the Hastings ratio too. The chain is then exact however poorly q fits. Source:
//! Tierney (1994), "Markov chains for exploring posterior distributions".

mod proposal;
mod tail;

pub(super) use proposal::Kind;
pub(super) use tail::TailCheck;

use crate::float::pair;
use crate::kernel::adapt::mixture::{Density, MixtureFit, Transition, Weighted};
use crate::kernel::base::{Candidate, Point};
use crate::{Float, Rng, Target, math, variate};

/// The least and the greatest chance of a local move. Fitted.
const LOCAL_CHANCES: [f64; 2] = [0.02, 0.8];
/// Local moves take over as the acceptance of the others falls below this. Fitted.
const LEAST_ACCEPTANCE: f64 = 0.25;
/// From this excess log-weight on, each unit adds so much to the chance of a local move. Fitted.
const LOCAL_RAMP: [f64; 2] = [1.0, 0.4];

#[derive(Clone, Debug)]
pub(super) struct IndependenceSampler<T> {
    /// Whether other kernels move the point too. The weights then change with the rest of the state.
    pub is_shared: bool,
    /// The mixture's density at the chain's point, for as long as that has this revision.
    density: Density<T>,
    revision: Option<u32>,
}

impl<T: Float> IndependenceSampler<T> {
    pub const IDLE: Self = Self { is_shared: false, density: Density::ZERO, revision: None };

    /// Follows a change to the mixture.
    pub fn forget_density(&mut self) {
        self.revision = None;
    }

    /// Takes a step, which is local or else of the kind `global`.
    pub fn step<const N: usize>(
        &mut self,
        global: Kind,
        fit: &MixtureFit<T, N>,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Transition<T, N> {
        let (mixture, x) = (fit.mixture(), *point.position());
        if self.revision != Some(point.revision()) {
            self.density = mixture.density(&x);
        }
        let log_weight = point.log_density(target) - self.density.ln;
        let from = Weighted { position: x, density: self.density.clone(), log_weight };
        let local_chance = self.local_chance(fit, from.log_weight);
        let is_local = variate::unit::<T>(rng) < local_chance;
        let owner = mixture.choose_at(&from.density, rng);
        let kind = if is_local { Kind::CrankNicolson } else { global };
        let y = kind.propose(&x, &owner, mixture, rng);

        let (candidate, density) = (Candidate::new(y, target), mixture.density(&y));
        let to =
            Weighted { position: y, log_weight: candidate.log_density() - density.ln, density };
        // The way back must choose the same kind of move.
        let log_choice = match self.local_chance(fit, to.log_weight) {
            back if back == local_chance => T::ZERO,
            back if is_local => math::ln(back / local_chance),
            back => math::ln((T::ONE - back) / (T::ONE - local_chance)),
        };
        let log_hastings = from.density.ln - to.density.ln + log_choice;
        let outcome = candidate.offer(point, target, log_hastings, rng);
        if outcome.accepted > 0 {
            self.density = to.density.clone();
        }
        self.revision = Some(point.revision());
        let log_ratio = to.log_weight - from.log_weight + log_choice;
        Transition { from, to, within: is_local.then_some(owner.index), log_ratio, outcome }
    }

    /// The chance of a local move. It rises where the mixture underrates the posterior, since other
    /// moves away from such a place are seldom accepted.
    fn local_chance<const N: usize>(&self, fit: &MixtureFit<T, N>, log_weight: T) -> T {
        if self.is_shared {
            return T::of(0.5);
        }
        let [least, most] = pair::<T>(LOCAL_CHANCES);
        let base = (T::ONE - fit.acceptance() * T::of(1.0 / LEAST_ACCEPTANCE)).at_least(least);
        let ramp = (fit.excess(log_weight) - T::of(LOCAL_RAMP[0])) * T::of(LOCAL_RAMP[1]);
        (base + ramp.at_least(T::ZERO)).at_most(most)
    }
}
