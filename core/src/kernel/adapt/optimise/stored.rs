//! Snapshots of the coordinate search.

use super::CoordinateSearch;
use super::conjugation::{Conjugation, Probe};
use crate::Float;
use crate::kernel::adapt::Scale;
use crate::kernel::adapt::location_scale::LocationScale;
use crate::snapshot::{Floats, Layout, Reader, Stored, Writer};

/// Raise this with any change to what is in the scratch section, or to what it means.
const fn scratch(kept: usize) -> u8 {
    if kept == 0 { 1 } else { 2 }
}

impl<T: Float, const N: usize, L: Scale<T, N> + Stored, const KEPT: usize> Stored
    for CoordinateSearch<T, N, L, KEPT>
{
    const LAYOUT: Layout = <LocationScale<T, N, L>>::LAYOUT
        .scratch(1)
        .bytes(2 * N + 2)
        .room::<T>(N + KEPT + 4)
        .room::<u32>(5);

    fn write(&self, writer: &mut Writer<'_>) {
        self.estimate.write(writer);
        writer.scratch(scratch(KEPT), |writer| {
            for axis in self.axes {
                (axis.backwards, axis.streak).write(writer);
            }
            self.origin.write(writer);
            self.steady_widths.write(writer);
            self.steady_log_density.write(writer);
            [self.next_axis as u32, self.steady_sweeps, self.sweeps].write(writer);
            self.conjugation.write(writer);
        });
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        self.estimate.read(reader);
        if reader.loads {
            let location = self.estimate.location;
            self.start(&location);
            self.keep_origin(&location);
            self.steady_widths = self.estimate.scale.diagonal();
        }
        reader.scratch(scratch(KEPT), |reader| {
            for axis in &mut self.axes {
                axis.backwards.read(reader);
                axis.streak.read(reader);
            }
            reader.read_with(Floats::Finite, &mut self.origin);
            self.steady_widths.read(reader);
            self.steady_log_density.read(reader);
            let next_axis = reader.copy(0_u32) as usize;
            reader.require(next_axis < N);
            reader.set(&mut self.next_axis, next_axis);
            self.steady_sweeps.read(reader);
            self.sweeps.read(reader);
            self.conjugation.read::<N>(reader);
        });
    }
}

impl<T: Float> Conjugation<T> {
    fn write(&self, writer: &mut Writer<'_>) {
        let none = T::ZERO;
        let (stage, axis, measured): (u8, _, _) = match self.probe {
            // A conjugation ends when its point moves.
            _ if self.revision != writer.revision => (0, 0, [none; 3]),
            Probe::Idle => (0, 0, [none; 3]),
            Probe::Ahead => (1, 0, [none; 3]),
            Probe::Behind { rise } => (2, 0, [rise, none, none]),
            Probe::Aside { rise, curvature, axis } => (3, axis, [rise, curvature, none]),
            Probe::Across { rise, curvature, axis, aside } => (4, axis, [rise, curvature, aside]),
        };
        (stage, [self.pivot as u32, axis as u32], measured).write(writer);
    }

    fn read<const N: usize>(&mut self, reader: &mut Reader<'_>) {
        let (stage, indices, [rise, curvature, aside]) = reader.copy((0_u8, [0; 2], [T::ZERO; 3]));
        let [pivot, axis] = indices.map(|index: u32| index as usize);
        reader.require(stage <= 4 && pivot < N && axis < N);
        let probe = match stage {
            0 => Probe::Idle,
            1 => Probe::Ahead,
            2 => Probe::Behind { rise },
            3 => Probe::Aside { rise, curvature, axis },
            _ => Probe::Across { rise, curvature, axis, aside },
        };
        let revision = reader.anchor.revision;
        reader.set(self, Self { pivot, probe, revision });
    }
}
