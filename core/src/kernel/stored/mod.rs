//! Snapshots of the kernels that tune nothing, and of those that combine others.

mod point;

use super::{Block, FiniteState, Gibbs, Metropolis, ProposalMatrix, RandomScan, Sweep};
use crate::snapshot::{Layout, Reader, Stored, Writer};
use crate::{Float, SnapshotError};

/// Proposals and conditionals are settings, which the program supplies.
macro_rules! stateless {
    ($($kernel:ident $name:literal),+) => {$(
        impl<F> Stored for $kernel<F> {
            const LAYOUT: Layout = Layout::named($name);

            fn write(&self, _: &mut Writer<'_>) {}

            fn read(&mut self, _: &mut Reader<'_>) {}
        }
    )+};
}

stateless!(Metropolis "metropolis", Gibbs "gibbs");

/// Reads kernels that see only a part of the position.
fn read_within(kernels: &mut impl Stored, reader: &mut Reader<'_>) {
    let whole = reader.anchor.position.take();
    kernels.read(reader);
    reader.anchor.position = whole;
}

macro_rules! combinator {
    ([$($generics:tt)*] $type:ty, $name:literal, $field:ident: $inner:ty, $read:path) => {
        impl<$($generics)*> Stored for $type {
            const LAYOUT: Layout = Layout::named($name).then::<$inner>();

            fn write(&self, writer: &mut Writer<'_>) {
                self.$field.write(writer);
            }

            fn read(&mut self, reader: &mut Reader<'_>) {
                $read(&mut self.$field, reader);
            }
        }
    };
}

combinator!([P, K: Stored] Block<P, K>, "block", kernel: K, read_within);
combinator!([K: Stored, const N: usize] Sweep<K, N>, "sweep", kernels: [K; N], read_within);
combinator!([K: Stored, const N: usize] RandomScan<K, N>, "random scan", kernels: K, K::read);

impl<Q: ProposalMatrix<T>, T: Float> Stored for FiniteState<Q, T> {
    const LAYOUT: Layout = Layout::named("finite state").room::<usize>(1);

    fn write(&self, writer: &mut Writer<'_>) {
        self.states.write(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        if reader.copy(0_usize) != self.states {
            reader.fail(SnapshotError::OtherShape);
        }
        reader.require(reader.position(0_usize) < Some(self.states));
    }
}
