//! Fitting the mixture to the posterior, one move at a time and with no stored draws.
//!
//! Each move takes a natural-gradient step on the draws' likelihood, which is online EM. A global
//! move also takes the opposite step at its proposal. That costs nothing on average, since the
//! proposal came from the mixture itself, and it cancels the noise as the fit improves.

use super::mixture::{CAPACITY, ENVELOPE, Mixture};
use super::sampler::{End, Move, Sampler};
use crate::kernel::adaptive::frame::Frame;
use crate::{Float, math};

/// What warm-up knows about the mixture that sampling does not need.
#[derive(Clone, Debug)]
pub(super) struct Fit<T, const N: usize> {
    pub(super) records: [Record<T>; CAPACITY],
    /// Moves learnt from. Steps shrink as this grows.
    pub(super) moves: u32,
    pub(super) next_review: u32,
    /// The place that the mixture has most underrated since the last review, and by how much.
    pub(super) worst_place: [T; N],
    pub(super) worst_surprise: T,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Record<T> {
    /// The component's share of the moves learnt from.
    pub(super) experience: T,
    /// Roughly, the likelihood that would be lost without it.
    pub(super) worth: T,
    /// Whether it stands for a mode, which must stay within reach however light it is.
    pub(super) anchor: bool,
    /// How many more times the chain must jump into it before its mode counts as sampled.
    pub(super) jumps_owed: u8,
}

impl<T: Float> Record<T> {
    const ZERO: Self = Self { experience: T::ZERO, worth: T::ZERO, anchor: false, jumps_owed: 0 };
}

impl<T: Float, const N: usize> Fit<T, N> {
    pub(super) const EMPTY: Self = Self {
        records: [Record::ZERO; CAPACITY],
        moves: 0,
        next_review: 0,
        worst_place: [T::ZERO; N],
        worst_surprise: T::ZERO,
    };

    /// How many times wider than the posterior the envelope is.
    pub(super) fn envelope_width() -> T {
        T::of(1.4)
    }

    /// The experience that a new component is credited with, so that its first steps are modest.
    pub(super) const NOVICE: u32 = (30 + 15 * N + N * N / 2) as u32;

    /// Starts with an envelope and one component, both shaped like `frame`.
    pub(super) fn start(&mut self, sampler: &mut Sampler<T, N>, frame: &Frame<T, N>) {
        (self.moves, self.next_review, self.worst_surprise) = (0, 0, T::ZERO);
        sampler.mixture.len = 0;
        self.anchor(&mut sampler.mixture, frame, T::ONE);
        self.anchor(&mut sampler.mixture, frame, T::of(0.9));
        sampler.mixture.at_mut(ENVELOPE).frame.copy(frame, Self::envelope_width(), T::ZERO);
        sampler.acceptance = T::of(0.15);
        sampler.refresh();
    }

    /// Adds a component that stands for a mode. There must be room.
    #[inline(never)]
    pub(super) fn anchor(
        &mut self,
        mixture: &mut Mixture<T, N>,
        frame: &Frame<T, N>,
        weight: T,
    ) -> &mut Record<T> {
        let index = self.add(mixture, weight);
        mixture.at_mut(index).frame.copy(frame, T::ONE, T::ZERO);
        let record = &mut self.records[index % CAPACITY];
        record.anchor = true;
        record
    }

    /// Adds a component whose frame is yet to be set, and gives its index. There must be room.
    pub(super) fn add(&mut self, mixture: &mut Mixture<T, N>, weight: T) -> usize {
        mixture.live_mut().for_each(|component| component.weight *= T::ONE - weight);
        let index = mixture.len % CAPACITY;
        mixture.len = index + 1;
        let component = mixture.at_mut(index);
        (component.weight, component.stride) = (weight, T::of(0.5));
        self.records[index] =
            Record { experience: T::from_u32(Self::NOVICE), worth: T::of(0.1), ..Record::ZERO };
        index
    }

    /// Forgets enough for the fit to follow a posterior that new data has moved.
    pub(super) fn loosen(&mut self) {
        let memory = 15 * Self::NOVICE;
        self.moves = self.moves.min(memory);
        self.next_review = self.next_review.min(self.moves + memory / 10);
        self.worst_surprise = T::ZERO;
        for record in &mut self.records {
            (record.experience, record.jumps_owed) =
                (record.experience.at_most(T::from_u32(memory)), 0);
        }
    }

    /// Learns from one move of warm-up.
    pub(super) fn learn(&mut self, sampler: &mut Sampler<T, N>, step: &Move<T, N>) {
        self.moves = self.moves.saturating_add(1);
        let chance = math::exp(step.log_ratio.at_least(T::of(-30.0)).at_most(T::ZERO));
        let [from, to] = [&step.from, &step.to].map(|end| Self::emphasis(sampler, end));
        let accepted = step.outcome.accepted > 0;
        let now = if accepted { &step.to } else { &step.from };
        if let Some(owner) = step.local_to {
            // Strides settle where about a third of local moves are accepted.
            let stride = &mut sampler.mixture.at_mut(owner).stride;
            let change = T::ONE + T::of(0.1) * (chance - T::of(0.35));
            *stride = (*stride * change).at_least(T::of(1e-4)).at_most(T::of(2.0));
            self.follow(sampler, now, if accepted { to } else { from });
        } else {
            sampler.acceptance += (chance - sampler.acceptance) * T::of(8.0) / self.clock();
            self.follow(sampler, &step.from, (T::ONE - chance) * from);
            self.follow(sampler, &step.to, chance * to - T::ONE);
        }
        self.keep_records(&sampler.mixture, step, now);
        self.follow_with_envelope(&mut sampler.mixture, &now.position);

        let surprise = now.excess - sampler.usual_excess;
        // Clipped steps follow the median, which a sticky spell cannot drag far.
        sampler.usual_excess += T::of(0.015) * surprise.at_least(-T::ONE).at_most(T::ONE);
        if surprise > self.worst_surprise {
            (self.worst_place, self.worst_surprise) = (now.position, surprise);
        }
        if self.moves >= self.next_review {
            self.review(sampler);
        }
        sampler.refresh();
    }

    #[inline(never)]
    fn clock(&self) -> T {
        T::from_u32(self.moves.saturating_add(Self::NOVICE))
    }

    /// How much a draw counts. Those that are far out or underrated count more, because a chain
    /// that sticks there loses the most.
    #[inline(never)]
    fn emphasis(sampler: &Sampler<T, N>, end: &End<T, N>) -> T {
        let widths = sampler.mixture.at(ENVELOPE).frame.bent_distance(&end.position);
        let width = Self::envelope_width();
        let distance = (widths * width * width / T::from_u32(N as u32)).at_most(T::of(30.0));
        let surprise = (end.excess - sampler.usual_excess).at_least(T::ZERO).at_most(T::of(3.0));
        (T::of(0.65) + T::of(0.35) * distance) * (T::ONE + T::of(1.6) * surprise)
    }

    /// Moves the mixture towards one end of a move, or away from it if `amount` is negative.
    fn follow(&self, sampler: &mut Sampler<T, N>, end: &End<T, N>, amount: T) {
        // Noise falls as acceptance rises, so steps can be longer.
        let amount = amount * (T::of(2.5) + T::of(6.0) * sampler.acceptance);
        let rate = (amount / self.clock()).at_most(T::of(0.2));
        // There are N² / 2 bends, so their noise costs more in many dimensions. It costs more than they
        // save where other kernels throw the chain about.
        let supple = if sampler.in_block { T::ZERO } else { T::of(2.0 / N as f64) };
        let parts = sampler.mixture.live_mut().zip(&self.records).zip(&end.reading.shares);
        for (index, ((component, record), &share)) in parts.enumerate() {
            let least = match (index, record.anchor) {
                (ENVELOPE, _) => T::of(0.06),
                (_, true) => T::of(0.02),
                (_, false) => T::of(0.003),
            };
            component.weight =
                (component.weight + rate * (share - component.weight)).at_least(least);
            if index != ENVELOPE && share > T::of(0.003) {
                let rate = amount * share / record.experience;
                let dof = Mixture::<T, N>::dof(index);
                component.frame.learn_bent(&end.position, rate, dof, T::ONE, supple);
            }
        }
    }

    /// The envelope learns from every draw, whichever component proposed it, and stays straight.
    fn follow_with_envelope(&self, mixture: &mut Mixture<T, N>, x: &[T; N]) {
        let rate = T::of(3.5) / self.clock();
        let envelope = &mut mixture.at_mut(ENVELOPE).frame;
        envelope.learn_bent(x, rate, T::of(200.0), Self::envelope_width(), T::ZERO);
    }

    #[inline(never)]
    fn keep_records(&mut self, mixture: &Mixture<T, N>, step: &Move<T, N>, now: &End<T, N>) {
        let shares = step.from.reading.shares.iter().zip(&now.reading.shares);
        for ((record, component), (&before, &share)) in
            self.records.iter_mut().zip(mixture.live()).zip(shares)
        {
            record.experience += share.at_least(component.weight);
            // A component is worth little where others cover the same ground.
            let worth = T::of(0.3) * share * share / (T::of(1.1) - share);
            record.worth += T::of(0.005) * (worth - record.worth);
            if before < T::of(0.01) && share > T::of(0.1) {
                record.jumps_owed = record.jumps_owed.saturating_sub(1);
            }
        }
    }
}
