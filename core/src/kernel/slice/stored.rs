//! Snapshots of the slice sampler.

use super::Slice;
use crate::Float;
use crate::kernel::adaptive::Shape;
use crate::kernel::adaptive::explorer::Explorer;
use crate::snapshot::{Layout, Reader, Stored, Writer};

/// Raise this with any change to what is in the scratch section, or to what it means.
const SCRATCH: u8 = 1;

impl<T: Float, const N: usize, L: Shape<T, N> + Stored> Stored for Slice<T, N, L> {
    const LAYOUT: Layout =
        Layout::named("slice").then::<Explorer<T, N, L>>().room::<(u32, bool)>(1).scratch(1);

    fn write(&self, writer: &mut Writer<'_>) {
        self.explorer.write(writer);
        self.age.write(writer);
        writer.scratch(SCRATCH, |writer| self.retargeted.write(writer));
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        self.explorer.read(reader);
        self.age.read(reader);
        reader.set(&mut self.retargeted, false);
        reader.scratch(SCRATCH, |reader| self.retargeted.read(reader));
    }
}
