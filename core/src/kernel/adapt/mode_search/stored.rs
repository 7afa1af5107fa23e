//! The mode search in a snapshot.

use super::starts::Strategy;
use super::{Discovery, ModeSearch, Stage, Tally};
use crate::Float;
use crate::kernel::adapt::optimise::RestartableSearch;
use crate::snapshot::{Floats, Layout, Reader, Stored, Writer};
use core::mem::replace;

impl<T: Float, const N: usize> ModeSearch<T, N> {
    /// `layout`, with room for what [`write`](Self::write) writes.
    pub const fn room_in(layout: Layout) -> Layout {
        layout.room::<([T; N], u8, u32, Tally, [T; 3], RestartableSearch<T, N>)>(1)
    }

    /// Writes the restart that is under way, with the `search` that works on its point.
    pub fn write(&self, search: &RestartableSearch<T, N>, writer: &mut Writer<'_>) {
        let (stage, candidates_left, [distance, best]) = match self.stage {
            Stage::Idle => (0, 0, [T::ZERO, T::NEG_INFINITY]),
            Stage::Choosing { distance, candidates_left, best } => {
                (1, candidates_left, [distance, best])
            }
            Stage::Climbing { is_promising } => (2 + u8::from(is_promising), 0, [T::ZERO; 2]),
            Stage::Probing => (4, 0, [T::ZERO; 2]),
            Stage::Found(Discovery { log_odds, is_mode }) => {
                (5 + u8::from(is_mode), 0, [log_odds, T::ZERO])
            }
        };
        self.tally.write(writer);
        (stage, candidates_left, [distance, best]).write(writer);
        // Until a candidate is kept, the point is left over from an earlier restart.
        if best.is_finite() {
            self.point.position().write(writer);
            self.point.known().unwrap_or(T::NAN).write(writer);
        }
        let chains = replace(&mut writer.revision, self.point.revision());
        search.write(writer);
        writer.revision = chains;
    }

    pub fn read(&mut self, search: &mut RestartableSearch<T, N>, reader: &mut Reader<'_>) {
        self.tally.read(reader);
        let (stage, candidates_left, [distance, best]) = reader.copy((0_u8, 0_u32, [T::ZERO; 2]));
        reader.require(stage <= 6 && !distance.is_nan() && (stage < 2 || best.is_finite()));
        reader.require(candidates_left <= Strategy::most_candidates::<N>());
        let stage = match stage {
            0 => Stage::Idle,
            1 => Stage::Choosing { distance, candidates_left, best },
            2 | 3 => Stage::Climbing { is_promising: stage == 3 },
            4 => Stage::Probing,
            _ => Stage::Found(Discovery { log_odds: distance, is_mode: stage == 6 }),
        };
        if reader.loads {
            self.stage = stage;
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
