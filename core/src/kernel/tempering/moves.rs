//! The two exact ways to carry a state up the ladder and back.

use super::replica::Leg;
use super::{Tempered, Tempering};
use crate::kernel::{Events, Kernel, Outcome, sequence};
use crate::{Float, Rng, Target, variate};

impl<K, S: Clone, T: Float, const M: usize> Tempering<K, S, T, M> {
    /// Steps, or tunes, the kernel of one rung.
    ///
    /// Of a hot rung's events only a failure is passed on, since hot kernels need not mix well, and
    /// go where no posterior draw does.
    #[inline]
    pub(super) fn advance<const TUNE: bool, D: Target<S, Float = T>, R>(
        &mut self,
        rung: usize,
        target: &mut D,
        rng: &mut R,
    ) -> Outcome
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        let Some((kernel, replica, heat)) = self.rung(rung) else {
            return Outcome::NONE;
        };
        let mut outcome = replica.visit(target, heat, |point, view| {
            sequence::advance::<TUNE, _, _, _>(kernel, point, view, rng)
        });
        if rung > 0 {
            // A conditional knows nothing of the temperature, so its draws here would be wrong.
            let failed = outcome.events.intersects(Events::FAILED | Events::DRAWN);
            outcome.events = Events::empty();
            outcome.events.set(Events::FAILED, failed);
        }
        outcome
    }

    /// Steps every rung, then offers swaps to the even pairs or the odd ones in turn, so that a
    /// state keeps its direction until it is refused. Accepted if a round trip ends.
    pub(super) fn step_and_swap<D: Target<S, Float = T>, R: Rng>(
        &mut self,
        target: &mut D,
        rng: &mut R,
    ) -> Outcome
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        let mut outcome = Outcome::REJECTED;
        for rung in 0..M {
            outcome.events |= self.advance::<false, _, _>(rung, target, rng).events;
        }
        if self.ladder.has_heavy_tails {
            self.offer_leap(target, rng);
        }
        self.odd = !self.odd;
        for (gap, &heats) in self.ladder.heats.array_windows().enumerate() {
            if (gap & 1 == 1) == self.odd
                && let Ok([Some(colder), Some(hotter)]) =
                    self.replicas.get_disjoint_mut([gap, gap + 1])
                && variate::log_chance(rng, colder.swap_odds(hotter, heats))
            {
                colder.swap(hotter, heats);
                self.laps.swap(gap);
            }
        }
        // Tours pass a single state through the chain, so there the draws show if it lingers.
        if !self.in_block {
            self.laps.count_draw();
        }
        if let [Some(cold), .., Some(top)] = self.replicas.as_mut_slice() {
            outcome.accepted = (cold.leg == Leg::Cooling).into();
            cold.leg = Leg::Warming;
            if top.leg == Leg::Warming {
                top.leg = Leg::Cooling;
            }
        }
        outcome
    }

    /// Steps the cold rung, then takes a copy of its state up the ladder and down again, and accepts
    /// or rejects the whole trip (Neal 1996, "Sampling from multimodal distributions using tempered
    /// transitions"). Nothing is kept between steps, so the target may change between them.
    pub(super) fn step_and_tour<D: Target<S, Float = T>, R: Rng>(
        &mut self,
        target: &mut D,
        rng: &mut R,
    ) -> Outcome
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        let mut outcome =
            Outcome::REJECTED.with(self.advance::<false, _, _>(0, target, rng).events);
        let (mut log_odds, mut from) = (T::ZERO, 0);
        for rung in (1..M).chain((1..M).rev()) {
            log_odds += self.rise(from, rung);
            self.copy(from, rung);
            let step = self.advance::<false, _, _>(rung, target, rng);
            outcome.events |= step.events;
            // The way down must mirror the way up, and several moves in a fixed order do not.
            if step.proposed > 1 {
                return outcome;
            }
            from = rung;
        }
        if variate::log_chance(rng, log_odds + self.rise(1, 0)) {
            self.copy(1, 0);
            outcome.accepted = 1;
        }
        outcome
    }

    /// What the state at one rung would gain in log-density at another.
    fn rise(&self, from: usize, to: usize) -> T {
        let heats = &self.ladder.heats;
        match (self.replicas.get(from), heats.get(from), heats.get(to)) {
            (Some(Some(replica)), Some(from), Some(to)) => {
                to.flatten(replica.terms.likelihood) - from.flatten(replica.terms.likelihood)
            }
            _ => T::NAN,
        }
    }

    /// Puts the state of one rung on another as well.
    pub(super) fn copy(&mut self, from: usize, to: usize) {
        if let Ok([Some(source), Some(replica)]) = self.replicas.get_disjoint_mut([from, to])
            && let Some(&heat) = self.ladder.heats.get(to)
        {
            replica.place(source.state(), source.terms, heat);
        }
    }
}
