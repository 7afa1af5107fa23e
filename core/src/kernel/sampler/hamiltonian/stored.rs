//! Snapshots of HMC and NUTS.

use super::Hamiltonian;
use super::hmc::Path;
use super::nuts::Tree;
use crate::Float;
use crate::kernel::adapt::Scale;
use crate::kernel::adapt::optimise::CoordinateSearch;
use crate::snapshot::{Floats, Layout, Reader, Stored, Writer};

/// What a rule for trajectories adds to the kernel's scratch section.
pub trait Scratch<T>: Stored {
    /// Raise this with any change to what is in the section, or to what it means.
    const REVISION: u8;

    fn write_scratch(&self, _: &mut Writer<'_>) {}

    fn read_scratch(&mut self, _: &mut Reader<'_>) {}

    /// Stands in for a section that is skipped.
    fn guess_scratch(&mut self, _: &Reader<'_>, _step_size: T) {}
}

impl<P: Scratch<T>, T: Float, const N: usize, L: Scale<T, N> + Stored> Stored
    for Hamiltonian<P, T, N, L>
{
    const LAYOUT: Layout = Layout::named("hamiltonian")
        .then::<CoordinateSearch<T, N, L>>()
        .then::<P>()
        .scratch(1)
        .room::<(T, u32, [bool; 2], [u8; N], [T; N])>(1);

    fn write(&self, writer: &mut Writer<'_>) {
        self.tuning.adaptation.search.write(writer);
        self.trajectory.write(writer);
        (self.tuning.step_size, self.tuning.adaptation.age).write(writer);
        writer.scratch(P::REVISION, |writer| {
            (self.tuning.adaptation.has_new_data, self.tuning.misfits).write(writer);
            self.trajectory.write_scratch(writer);
            writer.put_is_current(self.revision);
            if self.revision == writer.revision {
                self.gradient.write(writer);
            }
        });
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        let tuning = &mut self.tuning;
        tuning.adaptation.search.read(reader);
        self.trajectory.read(reader);
        reader.read_with(Floats::Positive, &mut tuning.step_size);
        tuning.adaptation.age.read(reader);
        reader.set(&mut tuning.adaptation.has_new_data, false);
        reader.set(&mut tuning.misfits, [0; N]);
        self.trajectory.guess_scratch(reader, tuning.step_size);
        reader.set_revision(&mut self.revision, false);
        reader.scratch(P::REVISION, |reader| {
            tuning.adaptation.has_new_data.read(reader);
            tuning.misfits.read(reader);
            self.trajectory.read_scratch(reader);
            if reader.copy(false) {
                reader.set_revision(&mut self.revision, reader.anchor.has_density);
                let widths = tuning.adaptation.scale().diagonal();
                for (slope, width) in self.gradient.iter_mut().zip(widths) {
                    reader.load_if_within(T::of(0.01) / width, slope);
                }
            }
        });
    }
}

impl<T: Float, const N: usize, const STEPS: u32> Stored for Path<T, N, STEPS> {
    const LAYOUT: Layout = Layout::named("hmc").room::<(T, T, bool, [T; N])>(1);

    fn write(&self, writer: &mut Writer<'_>) {
        self.length.write(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        reader.read_with(Floats::Positive, &mut self.length);
    }
}

impl<T: Float, const N: usize, const STEPS: u32> Scratch<T> for Path<T, N, STEPS> {
    const REVISION: u8 = 2;

    fn write_scratch(&self, writer: &mut Writer<'_>) {
        (self.blend, self.momentum.is_some()).write(writer);
        if let Some(momentum) = &self.momentum {
            momentum.write(writer);
        }
    }

    fn read_scratch(&mut self, reader: &mut Reader<'_>) {
        reader.load_if(&mut self.blend, |blend| blend >= T::ZERO && blend <= T::ONE);
        if reader.copy(false) {
            let mut momentum = [T::ZERO; N];
            for speed in &mut momentum {
                *speed = reader.copy(T::ZERO);
                reader.require(speed.is_finite());
            }
            reader.set(&mut self.momentum, Some(momentum));
        }
    }

    fn guess_scratch(&mut self, reader: &Reader<'_>, step_size: T) {
        // Long steps work only near a normal, and only if they are harmonic.
        reader.set(&mut self.blend, (T::of(0.4) * step_size).at_most(T::ONE));
        reader.set(&mut self.momentum, None);
    }
}

/// A tree lasts for one step.
impl<T, const N: usize, const DEPTH: usize> Stored for Tree<T, N, DEPTH> {
    const LAYOUT: Layout = Layout::named("nuts");

    fn write(&self, _: &mut Writer<'_>) {}

    fn read(&mut self, _: &mut Reader<'_>) {}
}

impl<T, const N: usize, const DEPTH: usize> Scratch<T> for Tree<T, N, DEPTH> {
    const REVISION: u8 = 1;
}
