//! Tempered transitions: what tempering does in a block, where the target changes between steps.
//!
//! A copy of the cold state goes up the ladder and down again, and the whole trip is accepted or
//! rejected. The way down mirrors the way up, so if each rung's move is reversible then so is the trip,
//! and it leaves the target invariant. Nothing is kept from one step to the next. Source: Neal (1996),
//! "Sampling from multimodal distributions using tempered transitions".

use super::Tempering;
use crate::kernel::base::{Kernel, Outcome};
use crate::target::tempered::Tempered;
use crate::{Float, Rng, Target, variate};

impl<K, S: Clone, T: Float, const M: usize> Tempering<K, S, T, M> {
    /// Steps the cold rung, and then tries a trip. Gives the outcome, and whether the trip was accepted.
    pub(super) fn step_and_transition<D: Target<S, Float = T>, R: Rng>(
        &mut self,
        target: &mut D,
        rng: &mut R,
    ) -> (Outcome, bool)
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        let mut outcome = self.advance::<false, _, _>(0, target, rng);
        let (mut log_odds, mut from) = (T::ZERO, 0);
        for rung in (1..M).chain((1..M).rev()) {
            log_odds += self.rise(from, rung);
            self.copy(from, rung);
            let step = self.advance::<false, _, _>(rung, target, rng);
            outcome.events |= super::hot_events(step);
            // Several moves in a fixed order are not reversible.
            if step.proposed > 1 {
                return (outcome, false);
            }
            from = rung;
        }
        let is_accepted = variate::log_chance(rng, log_odds + self.rise(1, 0));
        if is_accepted {
            self.copy(1, 0);
        }
        (outcome.and(Outcome::of(is_accepted)), is_accepted)
    }

    /// What the state at one rung would gain in log-density at another.
    fn rise(&self, from: usize, to: usize) -> T {
        let temperatures = &self.ladder.temperatures;
        match (self.replicas.get(from), temperatures.get(from), temperatures.get(to)) {
            (Some(Some(replica)), Some(from), Some(to)) => {
                to.flatten(replica.terms.likelihood) - from.flatten(replica.terms.likelihood)
            }
            _ => T::NAN,
        }
    }
}
