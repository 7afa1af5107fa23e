//! Snapshots of the explorer, the learner and the adaptive walk.

use super::explorer::Explorer;
use super::frame::Frame;
use super::learner::Learner;
use super::survey::{Probe, Survey};
use super::{AdaptiveWalk, Shape};
use crate::Float;
use crate::snapshot::{Floats, Layout, Reader, Stored, Writer};

/// Raise these with any change to what is in the scratch section, or to what it means.
const EXPLORER_SCRATCH: u8 = 1;
const LEARNER_SCRATCH: u8 = 1;

impl<T: Float, const N: usize, L: Stored> Stored for Frame<T, N, L> {
    const LAYOUT: Layout = Layout::named("frame").room::<T>(N).then::<L>();

    fn write(&self, writer: &mut Writer<'_>) {
        self.centre.write(writer);
        self.shape.write(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        reader.read_with(Floats::Finite, &mut self.centre);
        reader.read_with(Floats::Positive, &mut self.shape);
    }
}

impl<T: Float, const N: usize, L: Shape<T, N> + Stored> Stored for Explorer<T, N, L> {
    const LAYOUT: Layout =
        <Frame<T, N, L>>::LAYOUT.scratch(1).bytes(2 * N + 2).room::<T>(N + 4).room::<u32>(5);

    fn write(&self, writer: &mut Writer<'_>) {
        self.frame.write(writer);
        writer.scratch(EXPLORER_SCRATCH, |writer| {
            for axis in self.axes {
                (axis.backwards, axis.streak).write(writer);
            }
            self.calm_widths.write(writer);
            self.calm_height.write(writer);
            [self.next_axis as u32, self.calm_sweeps, self.sweeps].write(writer);
            self.survey.write(writer);
        });
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        self.frame.read(reader);
        if reader.loads {
            let centre = self.frame.centre;
            self.start(&centre);
            self.calm_widths = self.frame.shape.widths();
        }
        reader.scratch(EXPLORER_SCRATCH, |reader| {
            for axis in &mut self.axes {
                axis.backwards.read(reader);
                axis.streak.read(reader);
            }
            self.calm_widths.read(reader);
            self.calm_height.read(reader);
            let next_axis = reader.copy(0_u32) as usize;
            reader.require(next_axis < N);
            reader.set(&mut self.next_axis, next_axis);
            self.calm_sweeps.read(reader);
            self.sweeps.read(reader);
            self.survey.read::<N>(reader);
        });
    }
}

impl<T: Float> Survey<T> {
    fn write(&self, writer: &mut Writer<'_>) {
        let none = T::ZERO;
        let (stage, axis, measured): (u8, _, _) = match self.probe {
            // A survey ends when its point moves.
            _ if self.revision != writer.revision => (0, 0, [none; 3]),
            Probe::Resting => (0, 0, [none; 3]),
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
            0 => Probe::Resting,
            1 => Probe::Ahead,
            2 => Probe::Behind { rise },
            3 => Probe::Aside { rise, curvature, axis },
            _ => Probe::Across { rise, curvature, axis, aside },
        };
        let revision = reader.anchor.revision;
        reader.set(self, Self { pivot, probe, revision });
    }
}

/// A kernel stores its own state between the learner's explorer and its age.
impl<T, const N: usize, L> Learner<T, N, L> {
    pub(crate) fn write_age(&self, writer: &mut Writer<'_>) {
        self.age.write(writer);
        writer.scratch(LEARNER_SCRATCH, |writer| self.retargeted.write(writer));
    }

    pub(crate) fn read_age(&mut self, reader: &mut Reader<'_>) {
        self.age.read(reader);
        reader.set(&mut self.retargeted, false);
        reader.scratch(LEARNER_SCRATCH, |reader| self.retargeted.read(reader));
    }
}

impl<T: Float, const N: usize, L: Shape<T, N> + Stored> Stored for AdaptiveWalk<T, N, L> {
    const LAYOUT: Layout = Layout::named("adaptive walk")
        .then::<Explorer<T, N, L>>()
        .room::<(T, u32, bool)>(1)
        .scratch(1);

    fn write(&self, writer: &mut Writer<'_>) {
        self.learner.explorer.write(writer);
        self.scale.write(writer);
        self.learner.write_age(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        self.learner.explorer.read(reader);
        reader.read_with(Floats::Positive, &mut self.scale);
        self.learner.read_age(reader);
    }
}
