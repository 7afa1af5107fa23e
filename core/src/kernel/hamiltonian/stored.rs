//! Snapshots of HMC and NUTS.

use super::hmc::Path;
use super::nuts::Tree;
use super::{Hamiltonian, Metric};
use crate::Float;
use crate::kernel::adaptive::explorer::Explorer;
use crate::snapshot::{Floats, Layout, Reader, Stored, Writer};

/// Raise this with any change to what is in the scratch section, or to what it means.
const SCRATCH: u8 = 1;

impl<P: Stored, T: Float, const N: usize, L: Metric<T, N> + Stored> Stored
    for Hamiltonian<P, T, N, L>
{
    const LAYOUT: Layout = Layout::named("hamiltonian")
        .then::<Explorer<T, N, L>>()
        .then::<P>()
        .scratch(1)
        .room::<(T, u32, [bool; 2], [u8; N], [T; N])>(1);

    fn write(&self, writer: &mut Writer<'_>) {
        self.tuning.explorer.write(writer);
        self.trajectory.write(writer);
        (self.tuning.step_size, self.tuning.age).write(writer);
        writer.scratch(SCRATCH, |writer| {
            (self.tuning.retargeted, self.tuning.misfits).write(writer);
            writer.put_is_current(self.revision);
            if self.revision == writer.revision {
                self.gradient.write(writer);
            }
        });
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        let tuning = &mut self.tuning;
        tuning.explorer.read(reader);
        self.trajectory.read(reader);
        reader.read_with(Floats::Positive, &mut tuning.step_size);
        tuning.age.read(reader);
        reader.set(&mut tuning.retargeted, false);
        reader.set(&mut tuning.misfits, [0; N]);
        reader.set_revision(&mut self.revision, false);
        reader.scratch(SCRATCH, |reader| {
            tuning.retargeted.read(reader);
            tuning.misfits.read(reader);
            if reader.copy(false) {
                reader.set_revision(&mut self.revision, reader.anchor.has_density);
                let widths = tuning.explorer.frame.shape.widths();
                for (slope, width) in self.gradient.iter_mut().zip(widths) {
                    reader.load_if_within(T::of(0.01) / width, slope);
                }
            }
        });
    }
}

impl<T: Float, const STEPS: u32> Stored for Path<T, STEPS> {
    const LAYOUT: Layout = Layout::named("hmc").room::<T>(1);

    fn write(&self, writer: &mut Writer<'_>) {
        self.length.write(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        reader.read_with(Floats::Positive, &mut self.length);
    }
}

/// A tree lasts for one step.
impl<T, const N: usize, const DEPTH: usize> Stored for Tree<T, N, DEPTH> {
    const LAYOUT: Layout = Layout::named("nuts");

    fn write(&self, _: &mut Writer<'_>) {}

    fn read(&mut self, _: &mut Reader<'_>) {}
}
