//! Snapshots of a constrained kernel.

use super::bijector::{Bijector, Map};
use super::curvature::CurvatureProbe;
use super::resolution::ResolutionProbe;
use super::{Constrained, Constraint, bijector, constraint};
use crate::kernel::base::Point;
use crate::snapshot::{Floats, Layout, Reader, Stored, Writer};
use crate::{Float, SnapshotError};

/// Raise this with any change to what is in the scratch section, or to what it means.
const SCRATCH: u8 = 2;

/// Added to the code of a coordinate that is sampled in the user's units.
const IDENTITY: u8 = 128;
/// Added to the code of a coordinate with a linear map, whose slope follows its bounds.
const LINEAR: u8 = 64;

crate::stored!(impl[T: Float, const N: usize] CurvatureProbe<T, N> as "curvature probe" {
    clock, earlier, earlier_log_density, straight, curved, threshold, thin
});

crate::stored!(impl[T: Float, const N: usize] ResolutionProbe<T, N> as "resolution probe" {
    clock, turn, centre, ahead, coarse
});

/// A code and two bounds. Unconstrained coordinates mean nothing under another constraint.
fn encode<T: Float>(constraint: Constraint<T>) -> (u8, [T; 2]) {
    let none = T::ZERO;
    match constraint {
        Constraint::Free => (0, [none; 2]),
        Constraint::Positive => (1, [none; 2]),
        Constraint::Above(low) => (1, [low, none]),
        Constraint::Below(high) => (2, [none, high]),
        Constraint::Between(low, high) => (3, [low, high]),
        Constraint::AbovePrevious => (4, [none; 2]),
        Constraint::Simplex(length) => (5, [T::from_u32(length.into()), none]),
        Constraint::Periodic(low, high) => (6, [low, high]),
    }
}

impl<K: Stored, T: Float, const N: usize> Stored for Constrained<K, T, N> {
    const LAYOUT: Layout = Layout::named("constrained")
        .room::<(u8, [T; 4])>(N)
        .scratch(1)
        .room::<(u32, bool, [T; N], CurvatureProbe<T, N>, ResolutionProbe<T, N>)>(1)
        .then::<Point<[T; N]>>()
        .then::<K>();

    fn write(&self, writer: &mut Writer<'_>) {
        for i in 0..N {
            let (constraint, window) = (self.bijector.constraints[i], self.bijector.windows[i]);
            let (code, bounds) = encode(constraint);
            match self.bijector.maps[i] {
                Map::Curved => (code, bounds).write(writer),
                Map::Identity => (code | IDENTITY, bounds).write(writer),
                Map::Linear(slope) => (code | LINEAR, bounds, slope).write(writer),
            }
            if let Constraint::Periodic(..) = constraint {
                [window.centre, window.spread].write(writer);
            }
        }
        writer.scratch(SCRATCH, |writer| {
            self.bijector.followed.write(writer);
            self.bijector.magnitudes.write(writer);
            self.curvature.write(writer);
            self.resolution.write(writer);
            writer.put_is_current(self.revision);
        });
        let outer = writer.revision;
        self.unconstrained.write(writer);
        self.inner.write(writer);
        writer.revision = outer;
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        for i in 0..N {
            let (constraint, window) =
                (self.bijector.constraints[i], &mut self.bijector.windows[i]);
            let (code, bounds) = reader.copy((0_u8, [T::ZERO; 2]));
            let map = if code & LINEAR != 0 {
                let slope = reader.copy(T::ZERO);
                reader.require(slope > T::ZERO && slope.is_finite());
                Map::Linear(slope)
            } else if code & IDENTITY != 0 {
                Map::Identity
            } else {
                Map::Curved
            };
            reader.set(&mut self.bijector.maps[i], map);
            if (code & !(IDENTITY | LINEAR), bounds) != encode(constraint) {
                reader.fail(SnapshotError::OtherShape);
            }
            if let Constraint::Periodic(..) = constraint {
                reader.read_with(Floats::Finite, &mut window.centre);
                reader.read_with(Floats::Finite, &mut window.spread);
            }
        }
        reader.require(constraint::check(&self.bijector.constraints).is_ok());
        reader.set(&mut self.bijector.followed, bijector::REOPENED);
        reader.set(&mut self.bijector.magnitudes, [T::ZERO; N]);
        reader.set(&mut self.curvature.clock, CurvatureProbe::<T, N>::END);
        reader.set(&mut self.resolution, ResolutionProbe::NEW);
        reader.set_revision(&mut self.revision, false);
        reader.scratch(SCRATCH, |reader| {
            self.bijector.followed.read(reader);
            self.bijector.magnitudes.read(reader);
            self.curvature.read(reader);
            self.resolution.read(reader);
            // Only another kernel can have left the position outside the constraints.
            if let (true, Some(x)) =
                (reader.load_revision(&mut self.revision), reader.position([T::ZERO; N]))
            {
                reader.require(Bijector::new(self.bijector.constraints).start(&x).is_ok());
            }
        });
        let (outer, saw_new_data) = (reader.anchor, reader.saw_new_data);
        self.unconstrained.read(reader);
        self.inner.read(reader);
        reader.anchor = outer;
        if self.revision != outer.revision {
            // Another kernel has moved on, so the densities within are out of date in any case.
            reader.saw_new_data = saw_new_data;
        }
    }
}
