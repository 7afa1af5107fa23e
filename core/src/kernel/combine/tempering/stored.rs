//! Snapshots of parallel tempering: the ladder, and each rung's state and kernel.

use super::Tempering;
use super::ladder::Round;
use super::replica::{Direction, Replica};
use super::round_trips::RoundTrips;
use super::warm_up::LONGEST_ROUND;
use crate::kernel::base::Point;
use crate::snapshot::{Blank, Floats, Layout, Reader, Stored, Writer};
use crate::target::tempered::{Temperature, Terms};
use crate::{Float, stored};

/// Raise these with any change to what is in the scratch section, or to what it means.
const LADDER_SCRATCH: u8 = 4;
const REPLICA_SCRATCH: u8 = 1;

stored!(impl[T: Float, const M: usize] Round<T, M> as "round" { steps, mean, squares, swaps, falls, moves });

impl<K: Stored, S: Stored + Blank + Clone, T: Float, const M: usize> Stored
    for Tempering<K, S, T, M>
{
    const LAYOUT: Layout = Layout::named("tempering")
        .count(M)
        .room::<([bool; 6], [u32; 6], T, Round<T, M>)>(1)
        .room::<([u32; M], [T; 3], [u32; 2])>(1)
        .room::<([T; 4], u8, S)>(M)
        .scratch(1 + M)
        .repeat::<Point<S>>(M)
        .repeat::<K>(M);

    fn write(&self, writer: &mut Writer<'_>) {
        let (ladder, progress) = (&self.ladder, &self.progress);
        writer.put_is_current(self.revision);
        [self.in_block, ladder.has_heavy_tails].write(writer);
        (progress.rounds, progress.trips, self.round_trips.count, ladder.depth).write(writer);
        writer.scratch(LADDER_SCRATCH, |writer| {
            (progress.cycles, progress.clock, progress.is_tuning, self.odd).write(writer);
            ladder.is_restrained.write(writer);
            ladder.round.write(writer);
            let RoundTrips { open_stays, ended_stays, draws, needed, .. } = self.round_trips;
            (open_stays, ended_stays, draws, needed).write(writer);
        });
        let outer = writer.revision;
        let rungs = ladder.temperatures.iter().zip(self.replicas.iter().flatten());
        for ((temperature, replica), kernel) in rungs.zip(&self.kernels) {
            [temperature.beta, temperature.knee].write(writer);
            replica.write(writer);
            kernel.write(writer);
        }
        writer.revision = outer;
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        let is_current = reader.load_revision(&mut self.revision);
        let in_block = reader.load(&mut self.in_block);
        self.read_ladder(reader);
        let (outer, saw_new_data) = (reader.anchor, reader.saw_new_data);
        let rungs = self.ladder.temperatures.iter_mut().zip(&mut self.replicas);
        for (rung, ((temperature, slot), kernel)) in rungs.zip(&mut self.kernels).enumerate() {
            let least = if rung == 0 { T::ONE } else { T::MIN_POSITIVE };
            reader.load_if(&mut temperature.beta, |beta| beta >= least && beta <= T::ONE);
            temperature.knee.read(reader);
            let mut spare = None;
            let slot = if reader.loads { slot } else { &mut spare };
            let terms = Terms { prior: T::ZERO, likelihood: T::ZERO };
            slot.get_or_insert_with(|| Replica::new(rung, &S::BLANK, terms))
                .read(*temperature, reader);
            kernel.read(reader);
            // With no change of data, another kernel puts the cold density out of date, and the
            // hot ones too if it moves a part of the state that they lack.
            let is_outdated = !is_current && (rung == 0 || outer.position.is_none());
            if is_outdated || in_block {
                reader.saw_new_data = saw_new_data;
            }
        }
        reader.anchor = outer;
        if reader.skipped_scratch {
            // The knees were shifted by terms that could not be read.
            reader.saw_new_data = saw_new_data;
        }
    }
}

impl<K, S, T: Float, const M: usize> Tempering<K, S, T, M> {
    fn read_ladder(&mut self, reader: &mut Reader<'_>) {
        let (ladder, progress) = (&mut self.ladder, &mut self.progress);
        let has_heavy_tails = reader.load(&mut ladder.has_heavy_tails);
        progress.rounds.read(reader);
        progress.trips.read(reader);
        let trips = &mut self.round_trips;
        trips.count.read(reader);
        ladder.depth.read(reader);
        if reader.loads {
            (progress.cycles, progress.clock, progress.is_tuning) = (4, 0, false);
            (ladder.is_restrained, ladder.round, self.odd) = (has_heavy_tails, Round::EMPTY, false);
            *trips = RoundTrips { count: trips.count, ..RoundTrips::NONE };
        }
        reader.scratch(LADDER_SCRATCH, |reader| {
            reader.load_if(&mut progress.cycles, |cycles| cycles <= LONGEST_ROUND);
            reader.load_if(&mut progress.clock, |clock| clock < u32::MAX);
            progress.is_tuning.read(reader);
            self.odd.read(reader);
            ladder.is_restrained.read(reader);
            ladder.round.read(reader);
            trips.open_stays.read(reader);
            trips.ended_stays.read(reader);
            trips.draws.read(reader);
            trips.needed.read(reader);
        });
    }
}

impl<S: Stored + Clone, T: Float> Replica<S, T> {
    fn write(&self, writer: &mut Writer<'_>) {
        self.point.write(writer);
        writer.scratch(REPLICA_SCRATCH, |writer| {
            (self.terms.prior, self.terms.likelihood, self.direction as u8).write(writer);
            self.reserve.write(writer);
        });
    }

    fn read(&mut self, temperature: Temperature<T>, reader: &mut Reader<'_>) {
        self.point.read(reader);
        if reader.loads {
            self.direction = Direction::Unset;
            self.reserve.clone_from(self.point.position());
        }
        reader.scratch(REPLICA_SCRATCH, |reader| {
            let (prior, likelihood, direction) = reader.copy((T::ZERO, T::ZERO, 0_u8));
            let terms = Terms { prior, likelihood };
            // A density that the target has just confirmed outranks terms that do not add up to it.
            let slack = |density: T| T::of(0.01) + T::of(64.0) * T::EPSILON * density.abs();
            let fits = |density: T| (terms.density(temperature) - density).abs() <= slack(density);
            if self.point.known().is_none_or(fits) {
                reader.set(&mut self.terms, terms);
            }
            match [Direction::Unset, Direction::Up, Direction::Down].get(usize::from(direction)) {
                Some(&direction) => reader.set(&mut self.direction, direction),
                None => reader.require(false),
            }
            reader.read_with(Floats::Finite, &mut self.reserve);
        });
        if reader.loads && self.point.known::<T>().is_none() {
            self.point.remember(self.terms.density(temperature));
        }
    }
}
