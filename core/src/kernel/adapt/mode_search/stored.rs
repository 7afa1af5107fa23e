//! The mode search in a snapshot.

use super::{ModeSearch, Stage, Strategy};
use crate::Float;
use crate::kernel::adapt::optimise::CoordinateSearch;
use crate::snapshot::{Floats, Layout, Reader, Stored, Writer};
use core::mem::replace;

impl<T: Float, const N: usize> ModeSearch<T, N> {
    /// `layout`, with room for what [`write`](Self::write) writes.
    pub const fn room_in(layout: Layout) -> Layout {
        layout.room::<([T; N], u8, [u32; 3], [T; 3], CoordinateSearch<T, N>)>(1)
    }

    /// Writes the restart that is under way, with the `search` that works on its point.
    pub fn write(&self, search: &CoordinateSearch<T, N>, writer: &mut Writer<'_>) {
        let (stage, candidates_left, [distance, best]) = match self.stage {
            Stage::Idle => (0, 0, [T::ZERO, T::NEG_INFINITY]),
            Stage::Choosing { distance, candidates_left, best } => {
                (1, candidates_left, [distance, best])
            }
            Stage::Climbing { is_promising } => (2 + u8::from(is_promising), 0, [T::ZERO; 2]),
        };
        (stage, [self.restarts, self.returns, candidates_left], [distance, best]).write(writer);
        // Until a candidate is kept, the point is left over from an earlier restart.
        if best.is_finite() {
            self.point.position().write(writer);
            self.point.known().unwrap_or(T::NAN).write(writer);
        }
        let chains = replace(&mut writer.revision, self.point.revision());
        search.write(writer);
        writer.revision = chains;
    }

    pub fn read(&mut self, search: &mut CoordinateSearch<T, N>, reader: &mut Reader<'_>) {
        let (stage, [restarts, returns, candidates_left], [distance, best]) =
            reader.copy((0_u8, [0; 3], [T::ZERO; 2]));
        reader.require(stage <= 3 && distance.is_finite() && (stage < 2 || best.is_finite()));
        reader.require(candidates_left <= Strategy::most_candidates::<N>());
        let stage = match stage {
            0 => Stage::Idle,
            1 => Stage::Choosing { distance, candidates_left, best },
            _ => Stage::Climbing { is_promising: stage == 3 },
        };
        if reader.loads {
            (self.stage, self.restarts, self.returns) = (stage, restarts, returns);
            self.point.edit();
        }
        if best.is_finite() {
            reader.read_with(Floats::Finite, &mut self.point.position);
            let log_density = reader.copy(T::ZERO);
            if reader.loads && log_density < T::INFINITY {
                self.point.remember(log_density);
            }
        }
        let chains = replace(&mut reader.anchor.revision, self.point.revision());
        search.read(reader);
        reader.anchor.revision = chains;
    }
}
