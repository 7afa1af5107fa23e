//! Kernels that move the state themselves.

// These are told how to move.
pub(super) mod finite;
pub(super) mod gibbs;
pub(super) mod metropolis;

// These learn one location and scale.
pub(super) mod adaptive_walk;
pub(super) mod hamiltonian;
pub(super) mod slice;

// The default kernel, and the sampler that it runs on the mixture that it has fitted.
pub(super) mod auto;
mod independence;

/// Makes a kernel's snapshot empty: its proposal or conditional is a setting, which the program supplies.
macro_rules! stateless {
    ($kernel:ident as $name:literal) => {
        impl<F> $crate::snapshot::Stored for $kernel<F> {
            const LAYOUT: $crate::snapshot::Layout = $crate::snapshot::Layout::named($name);

            fn write(&self, _: &mut $crate::snapshot::Writer<'_>) {}

            fn read(&mut self, _: &mut $crate::snapshot::Reader<'_>) {}
        }
    };
}
use stateless;
