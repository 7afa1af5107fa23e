//! Snapshots of the slice sampler.

use super::Slice;
use crate::Float;
use crate::kernel::adaptive::Shape;
use crate::kernel::adaptive::explorer::Explorer;
use crate::snapshot::{Layout, Reader, Stored, Writer};

impl<T: Float, const N: usize, L: Shape<T, N> + Stored> Stored for Slice<T, N, L> {
    const LAYOUT: Layout =
        Layout::named("slice").then::<Explorer<T, N, L>>().room::<(u32, bool)>(1).scratch(1);

    fn write(&self, writer: &mut Writer<'_>) {
        self.learner.explorer.write(writer);
        self.learner.write_age(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        self.learner.explorer.read(reader);
        self.learner.read_age(reader);
    }
}
