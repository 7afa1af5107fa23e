//! Tuning the kernels and the ladder in turns.
//!
//! The cold kernel finds the posterior alone. Warm-up then repeats a *cycle* of stages: in the first every
//! kernel tunes itself, in the second the replicas swap and so measure the ladder, and in a block a third
//! tries tempered transitions. After each *round* of cycles the ladder is spaced afresh, and the rounds
//! grow ever longer.

use super::Tempering;
use super::ladder::{HALF_REJECTED, Round};
use crate::kernel::base::{Doubts, Kernel, Notice, Outcome, Phase, Status};
use crate::target::tempered::Tempered;
use crate::{Float, Rng, Target, math};

/// The steps in a stage. Fitted.
const STAGE: u32 = 64;
/// The most cycles in a round, which keeps its sums accurate in `f32`.
pub(super) const LONGEST_ROUND: u32 = 256;
/// New data shortens the rounds to this many cycles. Fitted.
const REOPENED_ROUND: u32 = 16;
/// The rounds that end burn-in, by which the top can have reached its goal, and that settle the ladder. Fitted.
const ROUNDS: [u32; 2] = [6, 9];
/// The recent round trips that show the ladder to be crossed at all, and that settle it. Fitted.
const TRIPS: [u32; 2] = [3, 20];
/// The length of a gap for tempered transitions, which must pass every gap at once. Fitted.
const TRANSITION_GAP: f64 = 0.15;
/// A reserve is dropped if its log-density is lower than its replica's by the knees' depth and this. Fitted.
const OUTDONE: f64 = 5.0;
/// A replica whose log-likelihood is this far below its knee has run off. Fitted.
const RUN_OFF: f64 = 20.0;

/// How far warm-up has come.
#[derive(Clone, Copy, Debug)]
pub(super) struct Progress {
    /// Rounds begun; 0 while the cold kernel works alone.
    pub(super) rounds: u32,
    /// The present round's length in cycles.
    pub(super) cycles: u32,
    /// Steps into the present cycle.
    pub(super) clock: u32,
    /// Whether the replicas hold the states that their kernels tune on.
    pub(super) is_tuning: bool,
    /// Round trips in the last round and in this one.
    pub(super) trips: [u32; 2],
}

impl Progress {
    pub(super) const NONE: Self =
        Self { rounds: 0, cycles: 0, clock: 0, is_tuning: false, trips: [0; 2] };

    /// Shortens the rounds, to follow new data.
    pub(super) fn reopen(&mut self) {
        self.cycles = self.cycles.min(REOPENED_ROUND);
    }

    pub(super) fn count_trip(&mut self, ended: bool) {
        self.trips[1] = self.trips[1].saturating_add(ended.into());
    }

    pub(super) fn status(&self, ladder_is_tall: bool) -> Status {
        let trips = self.trips[0].saturating_add(self.trips[1]);
        if self.rounds < ROUNDS[0] {
            Status::new(Phase::BurnIn)
        } else if trips < TRIPS[0] || !ladder_is_tall {
            Status::new(Phase::Adapting).with(Doubts::MISSED_MODE)
        } else if trips < TRIPS[1] || self.rounds < ROUNDS[1] {
            Status::new(Phase::Adapting)
        } else {
            Status::SETTLED
        }
    }
}

impl<K, S: Clone, T: Float, const M: usize> Tempering<K, S, T, M> {
    pub(super) fn warm_up<D: Target<S, Float = T>, R: Rng>(
        &mut self,
        target: &mut D,
        rng: &mut R,
    ) -> Outcome
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        if self.progress.rounds == 0 {
            return self.tune_cold(target, rng);
        }
        let stage = self.progress.clock / STAGE;
        self.set_tuning(stage == 0, target);
        let outcome = if stage == 0 {
            self.tune_all(target, rng)
        } else if stage == 1 {
            // Swaps measure the ladder even where sampling will not use them.
            let (outcome, has_returned) = self.step_and_swap(target, rng);
            self.progress.count_trip(has_returned && !self.in_block);
            self.measure();
            outcome
        } else {
            self.travel(target, rng)
        };
        self.progress.clock += 1;
        if self.progress.clock >= STAGE * (2 + u32::from(self.in_block)) {
            self.progress.clock = 0;
            if self.ladder.round.steps / STAGE >= self.progress.cycles {
                self.end_round(target);
            }
        }
        outcome
    }

    /// Tunes the cold kernel, and starts the others once it has spent a stage on the posterior.
    fn tune_cold<D: Target<S, Float = T>, R>(&mut self, target: &mut D, rng: &mut R) -> Outcome
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        let outcome = self.advance::<true, _, _>(0, target, rng);
        match self.likelihood(0) {
            Some(likelihood) if self.kernels[0].status().phase > Phase::BurnIn => {
                self.ladder.round.count(likelihood)
            }
            _ => self.ladder.round = Round::EMPTY,
        }
        if self.ladder.round.steps == STAGE {
            self.ladder.begin();
            (self.progress.rounds, self.progress.cycles) = (1, 1);
            for rung in 0..M {
                self.copy(0, rung);
                if let Some((kernel, replica, temperature)) = self.rung(rung) {
                    replica.reserve.clone_from(replica.point.position());
                    if rung > 0 {
                        // Its settings have passed this check before.
                        let _ = replica
                            .visit(target, temperature, |point, view| kernel.start(point, view));
                    }
                }
            }
        }
        outcome
    }

    fn tune_all<D: Target<S, Float = T>, R>(&mut self, target: &mut D, rng: &mut R) -> Outcome
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        let before = [self.likelihood(0), self.likelihood(M - 1)];
        let outcome = self.advance_all::<true, _, _>(target, rng);
        for (end, rung) in [0, M - 1].into_iter().enumerate() {
            if let (Some(before), Some(after)) = (before[end], self.likelihood(rung)) {
                self.ladder.round.moves[end] += (after - before).abs();
            }
        }
        outcome
    }

    /// Gives every replica the state that its kernel tunes on, or the one that is swapped.
    pub(super) fn set_tuning<D: Target<S, Float = T>, R>(&mut self, is_tuning: bool, target: &mut D)
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        if core::mem::replace(&mut self.progress.is_tuning, is_tuning) == is_tuning {
            return;
        }
        let margin = self.ladder.depth + T::of(OUTDONE);
        for rung in 0..M {
            if let Some((kernel, replica, temperature)) = self.rung(rung)
                && !replica.exchange_with_reserve(target, temperature, margin)
                && is_tuning
            {
                // The swaps have found a far better mode than the kernel was tuned on.
                replica.visit(target, temperature, |point, view| {
                    kernel.notify(&mut Notice::NewData, point, view)
                });
            }
        }
    }

    fn measure(&mut self) {
        let Some(likelihood) = self.likelihood(0) else { return };
        let (round, temperatures) = (&mut self.ladder.round, &self.ladder.temperatures);
        round.count(likelihood);
        let gaps = self.replicas.array_windows().zip(temperatures.array_windows());
        for ((pair, &temperatures), sum) in gaps.zip(&mut round.swaps) {
            if let [Some(colder), Some(hotter)] = pair {
                let log_odds = colder.swap_odds(hotter, temperatures).at_least(T::NEG_INFINITY);
                *sum += math::exp(log_odds.at_most(T::ZERO));
            }
        }
        for (replica, sum) in self.replicas.iter().flatten().zip(&mut round.falls) {
            let fall = likelihood - replica.terms.likelihood;
            *sum += if fall.is_finite() { fall } else { T::ZERO };
        }
    }

    fn end_round<D: Target<S, Float = T>, R>(&mut self, target: &mut D)
    where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        let usual = if self.in_block { T::of(TRANSITION_GAP) } else { T::of(HALF_REJECTED) };
        self.ladder.equalise_rejections(usual);
        self.round_trips.fade();
        let Progress { rounds, cycles, trips, .. } = &mut self.progress;
        *rounds = rounds.saturating_add(1);
        // Each round is a third longer than the last.
        *cycles = (*cycles + cycles.div_ceil(3)).min(LONGEST_ROUND);
        *trips = [trips[1], 0];
        for rung in 1..M {
            // A state that a ladder too tall has let run off might never find its way back.
            if let Some((_, replica, temperature)) = self.rung(rung)
                && replica.terms.likelihood < temperature.knee - T::of(RUN_OFF)
            {
                self.copy(rung - 1, rung);
            }
            if let Some((kernel, replica, temperature)) = self.rung(rung) {
                replica.set_terms(replica.terms, temperature);
                replica.visit(target, temperature, |point, view| {
                    kernel.notify(&mut Notice::NewData, point, view)
                });
            }
        }
    }
}
