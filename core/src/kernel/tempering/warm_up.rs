//! Tuning the kernels and the ladder in turns.
//!
//! The cold kernel finds the posterior alone. After that, spells in which every kernel tunes itself
//! alternate with spells of swaps, and the ladder is respaced after ever longer rounds of them.

use super::ladder::{HALF_REFUSED, Round};
use super::{Tempered, Tempering};
use crate::kernel::{Events, Kernel};
use crate::{Float, Rng, Target, math};

/// The steps in a spell.
const SPELL: u32 = 64;
/// The most cycles in a round, which keeps its sums accurate in `f32`.
pub(super) const LONGEST_ROUND: u32 = 256;

/// How far warm-up has come.
#[derive(Clone, Copy, Debug)]
pub(super) struct Progress {
    /// Rounds begun; 0 while the cold kernel works alone.
    pub(super) rounds: u32,
    /// The present round's length in cycles, each a spell of tuning and one of swaps.
    pub(super) cycles: u32,
    /// Steps into the present cycle.
    pub(super) clock: u32,
    /// Whether the replicas hold the states that their kernels tune on.
    pub(super) practising: bool,
    /// Round trips in the last round and in this one.
    pub(super) trips: [u32; 2],
}

impl Progress {
    pub(super) const NONE: Self =
        Self { rounds: 0, cycles: 0, clock: 0, practising: false, trips: [0; 2] };

    /// Shortens the rounds, to follow new data.
    pub(super) fn hasten(&mut self) {
        self.cycles = self.cycles.min(16);
    }

    pub(super) fn warnings(&self, ladder_is_tall: bool) -> Events {
        let trips = self.trips[0].saturating_add(self.trips[1]);
        if self.rounds < 6 {
            Events::NOT_WARMED_UP | Events::UNSETTLED
        } else if trips < 3 || !ladder_is_tall {
            Events::MISSED_MODE | Events::UNSETTLED
        } else if trips < 20 || self.rounds < 9 {
            Events::UNSETTLED
        } else {
            Events::empty()
        }
    }
}

impl<K, S: Clone, T: Float, const M: usize> Tempering<K, S, T, M> {
    pub(super) fn warm_up<D: Target<S, Float = T>, R: Rng>(
        &mut self,
        target: &mut D,
        rng: &mut R,
    ) -> Events
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        if self.progress.rounds == 0 {
            return self.tune_alone(target, rng);
        }
        let spell = self.progress.clock / SPELL;
        self.practise(spell == 0, target);
        let events = if spell == 0 {
            self.tune_all(target, rng)
        } else if spell == 1 {
            // Swaps measure the ladder even where sampling will not use them.
            let outcome = self.step_and_swap(target, rng);
            self.count_trip(outcome.accepted > 0 && !self.in_block);
            self.measure();
            outcome.events
        } else {
            self.travel(target, rng).events
        };
        self.progress.clock += 1;
        if self.progress.clock >= SPELL * (2 + u32::from(self.in_block)) {
            self.progress.clock = 0;
            if self.ladder.round.steps / SPELL >= self.progress.cycles {
                self.end_round(target);
            }
        }
        events
    }

    /// Tunes the cold kernel, and starts the others once it has spent a spell on the posterior.
    fn tune_alone<D: Target<S, Float = T>, R>(&mut self, target: &mut D, rng: &mut R) -> Events
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        let events = self.advance::<true, _, _>(0, target, rng).events;
        match self.likelihood(0) {
            Some(level) if !events.contains(Events::NOT_WARMED_UP) => {
                self.ladder.round.count(level)
            }
            _ => self.ladder.round = Round::EMPTY,
        }
        if self.ladder.round.steps == SPELL {
            self.ladder.begin();
            (self.progress.rounds, self.progress.cycles) = (1, 1);
            for rung in 0..M {
                self.copy(0, rung);
                if let Some((kernel, replica, heat)) = self.rung(rung) {
                    replica.parked.clone_from(replica.point.position());
                    if rung > 0 {
                        // Its settings have passed this check before.
                        let _ =
                            replica.visit(target, heat, |point, view| kernel.start(point, view));
                    }
                }
            }
        }
        events
    }

    fn tune_all<D: Target<S, Float = T>, R>(&mut self, target: &mut D, rng: &mut R) -> Events
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        let before = [self.likelihood(0), self.likelihood(M - 1)];
        let mut events = Events::empty();
        for rung in 0..M {
            events |= self.advance::<true, _, _>(rung, target, rng).events;
        }
        for (end, rung) in [0, M - 1].into_iter().enumerate() {
            if let (Some(before), Some(after)) = (before[end], self.likelihood(rung)) {
                self.ladder.round.strides[end] += (after - before).abs();
            }
        }
        events
    }

    /// Gives every replica the state that its kernel tunes on, or the one that is swapped.
    pub(super) fn practise<D: Target<S, Float = T>, R>(&mut self, practising: bool, target: &mut D)
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        if core::mem::replace(&mut self.progress.practising, practising) == practising {
            return;
        }
        let margin = self.ladder.depth + T::of(5.0);
        for rung in 0..M {
            if let Some((kernel, replica, heat)) = self.rung(rung)
                && !replica.unpark(target, heat, margin)
                && practising
            {
                // The swaps have found a far better mode than the kernel was tuned on.
                replica.visit(target, heat, |point, view| kernel.retarget(point, view));
            }
        }
    }

    fn measure(&mut self) {
        let Some(level) = self.likelihood(0) else { return };
        let (round, heats) = (&mut self.ladder.round, &self.ladder.heats);
        round.count(level);
        let gaps = self.replicas.array_windows().zip(heats.array_windows());
        for ((pair, &heats), sum) in gaps.zip(&mut round.swaps) {
            if let [Some(colder), Some(hotter)] = pair {
                let log_odds = colder.swap_odds(hotter, heats).at_least(T::NEG_INFINITY);
                *sum += math::exp(log_odds.at_most(T::ZERO));
            }
        }
        for (replica, sum) in self.replicas.iter().flatten().zip(&mut round.falls) {
            let fall = level - replica.terms.likelihood;
            *sum += if fall.is_finite() { fall } else { T::ZERO };
        }
    }

    fn end_round<D: Target<S, Float = T>, R>(&mut self, target: &mut D)
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        // Swaps do best at a rate of a half. A tour must pass every gap at once.
        let usual = if self.in_block { T::of(0.15) } else { T::of(HALF_REFUSED) };
        self.ladder.respace(usual);
        self.laps.fade();
        let Progress { rounds, cycles, trips, .. } = &mut self.progress;
        *rounds = rounds.saturating_add(1);
        *cycles = (*cycles + cycles.div_ceil(3)).min(LONGEST_ROUND);
        *trips = [trips[1], 0];
        for rung in 1..M {
            // A state that a ladder too tall has let run off might never find its way back.
            if let Some((_, replica, heat)) = self.rung(rung)
                && replica.terms.likelihood < heat.knee - T::of(20.0)
            {
                self.copy(rung - 1, rung);
            }
            if let Some((kernel, replica, heat)) = self.rung(rung) {
                replica.weigh(replica.terms, heat);
                replica.visit(target, heat, |point, view| kernel.retarget(point, view));
            }
        }
    }
}
