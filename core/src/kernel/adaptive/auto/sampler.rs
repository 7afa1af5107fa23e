//! The fixed Markov kernel that warm-up produces.

use super::mixture::{ENVELOPE, Kind, Mixture, Reading};
use crate::kernel::adaptive::compact;
use crate::kernel::{Candidate, Events, Outcome, Point};
use crate::{Float, Rng, Target, math};

/// Proposes global and local moves that are both reversible with respect to a mixture q, so both
/// are accepted on the change in the excess, ln p − ln q.
#[derive(Clone, Debug)]
pub(super) struct Sampler<T, const N: usize> {
    pub(super) mixture: Mixture<T, N>,
    /// The excess at a typical draw, or NaN after a snapshot that lacked it.
    pub(super) usual_excess: T,
    /// How often global moves were accepted in warm-up.
    pub(super) acceptance: T,
    /// Whether other kernels move the point too. The excess then changes with the rest of the state.
    pub(super) in_block: bool,
    /// Steps since warm-up.
    pub(super) draws: u32,
    /// The mixture's reading of the chain's point, and that point's revision.
    here: Reading<T>,
    revision: Option<u32>,
}

/// One end of a move.
#[derive(Debug)]
pub(super) struct End<T, const N: usize> {
    pub(super) position: [T; N],
    pub(super) reading: Reading<T>,
    pub(super) excess: T,
}

/// A move that was proposed, for warm-up to learn from.
#[derive(Debug)]
pub(super) struct Move<T, const N: usize> {
    pub(super) from: End<T, N>,
    pub(super) to: End<T, N>,
    /// The component within which a local move was made.
    pub(super) local_to: Option<usize>,
    pub(super) log_ratio: T,
    pub(super) outcome: Outcome,
}

impl<T: Float, const N: usize> Sampler<T, N> {
    pub(super) const EMPTY: Self = Self {
        mixture: Mixture::EMPTY,
        usual_excess: T::ZERO,
        acceptance: T::ZERO,
        in_block: false,
        draws: 0,
        here: Reading::ZERO,
        revision: None,
    };

    /// Follows a change to the mixture.
    pub(super) fn refresh(&mut self) {
        self.mixture.normalise();
        self.revision = None;
    }

    /// How much more than usual the mixture underrates a place whose log-density is `height`.
    pub(super) fn surprise(&self, x: &[T; N], height: T) -> T {
        height - self.mixture.read(x).ln_density - self.usual_excess
    }

    /// The chance of a local move. It rises where the mixture underrates the posterior, since global
    /// moves away from such a place are seldom accepted.
    #[cfg_attr(target_os = "none", inline(never))]
    fn local_chance(&self, excess: T) -> T {
        if self.in_block {
            return T::of(0.5);
        }
        let most = T::of(0.8);
        // Local moves also take over where global ones are accepted less than a quarter of the time.
        let least = (T::ONE - self.acceptance * T::of(4.0)).at_least(T::of(0.02)).at_most(most);
        let ramp = (excess - self.usual_excess - T::ONE) * T::of(0.4);
        (least + ramp.at_least(T::ZERO)).at_most(most)
    }

    /// Takes a step of sampling, and reports a tail that the chain cannot be trusted to cover.
    pub(super) fn draw(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Outcome {
        let step = self.step(point, target, rng, Kind::Mirrored);
        self.draws = self.draws.saturating_add(1);
        if self.is_out_of_reach(&step.from) {
            step.outcome.with(Events::MISSED_MODE)
        } else {
            step.outcome
        }
    }

    /// Whether the body underrates a place on the outskirts, and the envelope does so by more than a
    /// run of this length can make up for. That is how a thin ridge looks where it runs on past the
    /// last component. The chain only creeps along it, so most runs would leave its far end out.
    fn is_out_of_reach(&self, end: &End<T, N>) -> bool {
        let surprise = end.excess - self.usual_excess;
        // Heights vary more in more dimensions.
        let allowance = T::of(0.5 * N as f64 - 3.7);
        let chances = end.reading.shares[ENVELOPE] * (T::from_u32(self.draws) + T::of(20_000.0));
        surprise > T::of(2.5)
            && !self.in_block
            && math::exp(surprise - allowance) > chances
            // The neck of a funnel is underrated too, but is near enough for local moves to cover.
            && self.mixture.at(ENVELOPE).frame.bent_distance(&end.position) > T::of(1.6 * N as f64 - 0.7)
    }

    /// Takes a step, which is local or of the kind `global`. The fit needs independent ones.
    pub(super) fn step(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
        global: Kind,
    ) -> Move<T, N> {
        let x = *point.position();
        if self.revision != Some(point.revision()) {
            self.here = self.mixture.read(&x);
        }
        let excess = compact::height(point, target) - self.here.ln_density;
        if self.usual_excess.is_nan() {
            self.usual_excess = excess;
        }
        let from = End { position: x, reading: self.here.clone(), excess };
        let chance = self.local_chance(from.excess);
        let local = compact::unit::<T>(rng) < chance;
        let owner = self.mixture.pick(Some(&from.reading), rng);
        let z = self.mixture.at(owner).frame.unbend(&x);
        let kind = if local { Kind::Local } else { global };
        let y = self.mixture.propose(kind, owner, &z, rng);

        let candidate = Candidate::new(y, target);
        let reading = self.mixture.read(&y);
        let excess = candidate.log_density() - reading.ln_density;
        let to = End { position: y, reading, excess };
        // The way back must choose the same kind of move.
        let chance_back = self.local_chance(to.excess);
        let other = if local { T::ZERO } else { T::ONE };
        let log_choice = if chance_back == chance {
            T::ZERO
        } else {
            math::ln((chance_back - other) / (chance - other))
        };
        let log_hastings = from.reading.ln_density - to.reading.ln_density + log_choice;
        let outcome = compact::offer(candidate, log_hastings, point, target, rng);
        if outcome.accepted > 0 {
            self.here = to.reading.clone();
        }
        self.revision = Some(point.revision());
        let log_ratio = to.excess - from.excess + log_choice;
        Move { from, to, local_to: local.then_some(owner), log_ratio, outcome }
    }
}
