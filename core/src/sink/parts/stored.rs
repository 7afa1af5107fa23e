//! Snapshots of the estimators. Their floats may be anything, since draws may be.

use super::batch_means::Level;
use super::cell::Cell;
use super::histogram::{CELLS, FULL};
use super::sums::block_length;
use super::watch::Signs;
use super::{BatchMeans, Histogram, Product, Reports, Spread, Sums, Watch};
use crate::math::CompensatedSum;
use crate::snapshot::{Layout, Reader, Stored, Writer};
use crate::{Float, stored};

/// The revisions of the scratch section of `Sums`: alone, and followed by a marginal's working state.
/// Take a new number for any change to how what they hold works.
const SUMS_ALONE: u8 = 1;
const SUMS_AND_MORE: u8 = 2;

macro_rules! stored_flags {
    ($($flags:ident),+) => {$(
        impl Stored for $flags {
            const LAYOUT: Layout = u16::LAYOUT;

            fn write(&self, writer: &mut Writer<'_>) {
                self.bits().write(writer);
            }

            fn read(&mut self, reader: &mut Reader<'_>) {
                // A flag from a later release may be grounds for a refusal that this one would miss.
                match Self::from_bits(reader.copy(0)) {
                    Some(flags) => reader.set(self, flags),
                    None => reader.fail(crate::SnapshotError::LaterVersion),
                }
            }
        }
    )+};
}

stored_flags!(Reports, Signs);

stored!(impl[] Watch as "watch" { count, moves, hold, longest_hold, divergences, target_version, reports, signs });
stored!(impl[T: Float] CompensatedSum<T> as "wide" { high, low });
stored!(impl[T: Float] Product<T> as "product" { folded, block });
stored!(impl[T: Float] Spread<T> as "spread" { batch_means, unit, taken, has_begun });
stored!(impl[T: Float] Level<T> as "level" { mean, squares, jumps, last });
stored!(impl[T: Float] Cell<T> as "cell" { low, high, counts });

impl<T: Float> Sums<T> {
    /// How many floats a snapshot holds.
    pub const FLOATS: usize = 8;

    /// Writes the mean and the variance of `count` draws, and then as scratch the sums as they stand.
    pub fn write_after(&self, count: u64, writer: &mut Writer<'_>) {
        self.write_with(count, writer, None::<fn(&mut Writer<'_>)>);
    }

    pub fn read_after(&mut self, count: u64, reader: &mut Reader<'_>) {
        self.read_with(count, reader, |_| ());
    }

    /// The same, with `more` in the scratch section.
    pub fn write_with(
        &self,
        count: u64,
        writer: &mut Writer<'_>,
        more: Option<impl FnOnce(&mut Writer<'_>)>,
    ) {
        let (mean, variance) = self.read(count);
        // The bits of a computed NaN differ between targets.
        [mean, variance].map(|x| if x.is_nan() { T::NAN } else { x }).write(writer);
        writer.scratch(if more.is_some() { SUMS_AND_MORE } else { SUMS_ALONE }, |writer| {
            (self.mean, self.sum, self.square).write(writer);
            if let Some(more) = more {
                more(writer);
            }
        });
    }

    /// Reads `more` only if the scratch section has it.
    pub fn read_with(
        &mut self,
        count: u64,
        reader: &mut Reader<'_>,
        more: impl FnOnce(&mut Reader<'_>),
    ) {
        let [mean, variance] = reader.copy([T::ZERO; 2]);
        let mut sums = Self::EMPTY;
        if count > 0 {
            // An open block that is just like the rest changes nothing when it is folded in.
            (sums.mean.high, sums.square.folded.high) = (mean, variance);
            sums.square.block = block_length::<T>(count) * variance;
        }
        let has_more = reader.rest.first() == Some(&SUMS_AND_MORE);
        reader.scratch(if has_more { SUMS_AND_MORE } else { SUMS_ALONE }, |reader| {
            (sums.mean, sums.sum, sums.square) = reader.copy((sums.mean, sums.sum, sums.square));
            if has_more {
                more(reader);
            }
        });
        reader.set(self, sums);
    }
}

impl<T: Float, const LEVELS: usize> Stored for BatchMeans<T, [Level<T>; LEVELS]> {
    const LAYOUT: Layout =
        Layout::named("ladder").room::<([u32; 3], [T; 2])>(1).room::<Level<T>>(LEVELS);

    fn write(&self, writer: &mut Writer<'_>) {
        ([self.last_index, self.batches, self.filled], [self.origin, self.sum]).write(writer);
        let levels = self.levels.iter().take(levels_in_use(self.batches));
        levels.for_each(|level| level.write(writer));
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        let last_index = reader.load(&mut self.last_index);
        let batches = reader.load(&mut self.batches);
        reader.require(last_index & last_index.wrapping_add(1) == 0 && batches < 1 << LEVELS);
        reader.load_if(&mut self.filled, |filled| filled <= last_index);
        self.origin.read(reader);
        self.sum.read(reader);
        for (index, level) in self.levels.iter_mut().enumerate() {
            if index < levels_in_use(batches) {
                level.read(reader);
            } else {
                reader.set(level, Level::EMPTY);
            }
        }
    }
}

fn levels_in_use(batches: u32) -> usize {
    (u32::BITS - batches.leading_zeros()) as usize
}

impl<T: Float> Stored for Histogram<T> {
    const LAYOUT: Layout =
        Layout::named("digest").room::<(bool, u32, [u16; 2], u8)>(1).room::<Cell<T>>(CELLS - 2);

    fn write(&self, writer: &mut Writer<'_>) {
        (self.spoilt, self.counted, [self.skip, self.to_skip], self.len).write(writer);
        self.cells().iter().for_each(|cell| cell.write(writer));
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        let spoilt = reader.load(&mut self.spoilt);
        let counted = reader.load(&mut self.counted);
        let skip = reader.load(&mut self.skip);
        reader.load_if(&mut self.to_skip, |to_skip| to_skip <= skip);
        let len = usize::from(reader.load(&mut self.len));
        reader.require(counted < FULL && len <= CELLS - 2);
        let (mut edge, mut total) = (-T::MAX, 0_u32);
        for (index, slot) in self.cells.iter_mut().enumerate() {
            if index < len {
                let cell = reader.load(slot);
                reader.require(edge <= cell.low && cell.low <= cell.high && cell.high <= T::MAX);
                (edge, total) =
                    (cell.high, cell.counts.into_iter().fold(total, u32::saturating_add));
            } else if len > 0 {
                reader.set(slot, Cell::UNUSED);
            } else {
                reader.set(slot, Cell::point(T::ZERO, 0));
            }
        }
        // Halving rounds each count up, and a draw that is not finite has no cell.
        let slack = if skip > 0 { 6 * CELLS as u32 } else { 0 };
        reader.require(total <= counted.saturating_add(slack) && (spoilt || total >= counted));
    }
}
