//! Snapshots of the default kernel: its mixture, and then the state of its fit and its scout.

use core::mem::replace;

use super::fit::{Fit, Record};
use super::mixture::{BODY, CAPACITY, Component, Mixture};
use super::scout::{Errand, Scout};
use super::{Auto, Trial};
use crate::Float;
use crate::kernel::Events;
use crate::kernel::adaptive::explorer::Explorer;
use crate::kernel::adaptive::frame::Frame;
use crate::snapshot::{Floats, Layout, Reader, Stored, Writer};

/// Raise this with any change to what is in the scratch section, or to what it means.
const SCRATCH: u8 = 2;

impl<T: Float, const N: usize> Stored for Auto<T, N> {
    const LAYOUT: Layout = Layout::named("auto")
        .count(N)
        .room::<(u8, T, u32, [bool; 4])>(1)
        .room::<(T, bool, Frame<T, N>)>(CAPACITY)
        .scratch(1)
        .room::<([T; 4], u8)>(CAPACITY)
        .room::<T>((CAPACITY - BODY) * Self::BENT_ROWS * (N - 1) / 2)
        .room::<([T; 4], [u32; 4], [T; N])>(1)
        .room::<(Scout<T, N>, Explorer<T, N>)>(1);

    fn write(&self, writer: &mut Writer<'_>) {
        let mixture = &self.sampler.mixture;
        self.sampler.in_block.write(writer);
        writer.put_is_current(self.revision);
        (mixture.len as u8).write(writer);
        if self.is_exploring() {
            return self.explorer.write(writer);
        }
        for (component, record) in mixture.live().zip(&self.fit.records) {
            (component.weight, record.anchor).write(writer);
            component.frame.write(writer);
        }
        let misses_a_mode = self.warnings().contains(Events::MISSED_MODE);
        (self.sampler.acceptance, self.age).write(writer);
        [misses_a_mode, self.overflowed].write(writer);
        writer.scratch(SCRATCH, |writer| self.write_scratch(writer));
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        self.sampler.in_block.read(reader);
        reader.load_revision(&mut self.revision);
        let len = usize::from(reader.copy(0_u8));
        reader.require(len <= CAPACITY && len != BODY);
        reader.set(&mut self.sampler.mixture.len, len);
        if len == 0 {
            reader.set(&mut self.scout.trips, 0);
            return self.explorer.read(reader);
        }
        let mut weights = [T::ZERO; CAPACITY];
        for ((component, record), weight) in self.parts(len).zip(&mut weights) {
            *weight = reader.load(&mut component.weight);
            reader.require(*weight > T::ZERO);
            record.anchor.read(reader);
            component.frame.read(reader);
        }
        let total: T = weights.into_iter().sum();
        reader.require((total - T::ONE).abs() < T::of(16.0) * T::EPSILON);
        reader.load_if(&mut self.sampler.acceptance, |share| share >= T::ZERO && share <= T::ONE);
        let age = reader.load(&mut self.age);
        let misses_a_mode = reader.copy(false);
        let overflowed = reader.load(&mut self.overflowed);
        if reader.loads {
            self.tune_afresh(&weights, misses_a_mode && !overflowed);
        }
        reader.scratch(SCRATCH, |reader| {
            reader.set(&mut self.age, age);
            self.read_scratch(len, reader);
        });
    }
}

impl<T: Float, const N: usize> Auto<T, N> {
    /// The rows of a frame that hold bends.
    const BENT_ROWS: usize = if <Frame<T, N>>::BENDS { N } else { 0 };

    fn parts(
        &mut self,
        len: usize,
    ) -> impl Iterator<Item = (&mut Component<T, N>, &mut Record<T>)> {
        let components = self.sampler.mixture.components.iter_mut();
        components.zip(&mut self.fit.records).take(len)
    }

    /// Derives from the mixture all that the scratch section would give.
    fn tune_afresh(&mut self, weights: &[T; CAPACITY], was_chasing_a_mode: bool) {
        self.sampler.refresh();
        let moves = self.age / 2;
        // The better the fit, the longer the local moves that it can take.
        let stride = (T::of(2.0) * self.sampler.acceptance).at_least(T::of(0.5));
        for ((component, record), &weight) in self.parts(CAPACITY).zip(weights) {
            // Normalising again may have rounded the weight.
            (component.weight, component.stride) = (weight, stride);
            record.experience = T::from_u32(Fit::<T, N>::NOVICE) + weight * T::from_u32(moves);
            (record.worth, record.jumps_owed) = (T::of(0.1), 0);
        }
        (self.fit.moves, self.fit.next_review) = (moves, moves);
        (self.fit.worst_surprise, self.sampler.usual_excess) = (T::ZERO, T::NAN);
        (self.trial.steps_left, self.sampler.draws) = (0, 0);
        (self.scout.trips, self.scout.returns) = (0, 0);
        self.scout.recall();
        let frame = &self.sampler.mixture.at(BODY).frame;
        self.explorer.frame.copy(frame, T::ONE, T::ZERO);
        self.explorer.start(&frame.centre);
        self.fit.worst_place = frame.centre;
        if was_chasing_a_mode {
            // The scout is lost, so estimates are refused until warm-up has looked again.
            self.age = 0;
        }
    }

    fn write_scratch(&self, writer: &mut Writer<'_>) {
        let (mixture, fit) = (&self.sampler.mixture, &self.fit);
        for (component, record) in mixture.live().zip(&fit.records) {
            [component.reach, component.stride, record.experience, record.worth].write(writer);
            record.jumps_owed.write(writer);
        }
        for component in mixture.body() {
            for (i, row) in component.frame.shape.rows.iter().enumerate().take(Self::BENT_ROWS) {
                row.iter().skip(i + 1).for_each(|bend| bend.write(writer));
            }
        }
        [mixture.ln_scale, self.sampler.usual_excess, fit.worst_surprise].write(writer);
        if fit.worst_surprise > T::ZERO {
            fit.worst_place.write(writer);
        }
        [fit.moves, fit.next_review, self.sampler.draws, self.trial.steps_left].write(writer);
        let Trial { steps_left, credit } = self.trial;
        (if steps_left > 0 { credit } else { T::ZERO }).write(writer);
        let chains = replace(&mut writer.revision, self.scout.point.revision());
        self.scout.write(writer);
        self.explorer.write(writer);
        writer.revision = chains;
    }

    fn read_scratch(&mut self, len: usize, reader: &mut Reader<'_>) {
        let rounding = |value: T| T::of(512.0) * T::EPSILON * value;
        for (component, record) in self.parts(len) {
            reader.load_if_within(rounding(component.reach), &mut component.reach);
            reader.read_with(Floats::Positive, &mut component.stride);
            reader.load_if(&mut record.experience, |moves| moves >= T::ONE);
            record.worth.read(reader);
            record.jumps_owed.read(reader);
        }
        for (component, _) in self.parts(len).skip(BODY) {
            for (i, row) in component.frame.shape.rows.iter_mut().enumerate().take(Self::BENT_ROWS)
            {
                row.iter_mut().skip(i + 1).for_each(|bend| reader.read_with(Floats::Finite, bend));
            }
        }
        let Mixture { ln_scale, .. } = &mut self.sampler.mixture;
        reader.load_if_within(rounding(ln_scale.abs() + T::of(64.0)), ln_scale);
        reader.load_if(&mut self.sampler.usual_excess, |usual| usual.abs() != T::INFINITY);
        if reader.load(&mut self.fit.worst_surprise) > T::ZERO {
            reader.read_with(Floats::Finite, &mut self.fit.worst_place);
        }
        self.fit.moves.read(reader);
        self.fit.next_review.read(reader);
        self.sampler.draws.read(reader);
        self.trial.steps_left.read(reader);
        self.trial.credit.read(reader);
        self.scout.read(reader);
        let chains = replace(&mut reader.anchor.revision, self.scout.point.revision());
        self.explorer.read(reader);
        reader.anchor.revision = chains;
    }
}

impl<T: Float, const N: usize> Stored for Scout<T, N> {
    const LAYOUT: Layout = Layout::named("scout").room::<([T; N], u8, [u32; 3], [T; 3])>(1);

    fn write(&self, writer: &mut Writer<'_>) {
        let (stage, throws_left, [reach, best]) = match self.errand {
            Errand::Resting => (0, 0, [T::ZERO, T::NEG_INFINITY]),
            Errand::Landing { reach, throws_left, best } => (1, throws_left, [reach, best]),
            Errand::Exploring { promising } => (2 + u8::from(promising), 0, [T::ZERO; 2]),
        };
        (stage, [self.trips, self.returns, throws_left], [reach, best]).write(writer);
        // Until it lands, its point is left over from an earlier trip.
        if best.is_finite() {
            self.point.position().write(writer);
            self.point.known().unwrap_or(T::NAN).write(writer);
        }
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        let (stage, [trips, returns, throws_left], [reach, best]) =
            reader.copy((0_u8, [0; 3], [T::ZERO; 2]));
        reader.require(stage <= 3 && reach.is_finite() && throws_left <= 400 + 200 * N as u32);
        reader.require(stage < 2 || best.is_finite());
        let errand = match stage {
            0 => Errand::Resting,
            1 => Errand::Landing { reach, throws_left, best },
            _ => Errand::Exploring { promising: stage == 3 },
        };
        reader.set(&mut self.errand, errand);
        reader.set(&mut self.trips, trips);
        reader.set(&mut self.returns, returns);
        if reader.loads {
            self.point.edit();
        }
        if best.is_finite() {
            reader.read_with(Floats::Finite, &mut self.point.position);
            let height = reader.copy(T::ZERO);
            if reader.loads && height < T::INFINITY {
                self.point.remember(height);
            }
        }
    }
}
