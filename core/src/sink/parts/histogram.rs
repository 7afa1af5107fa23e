//! The distribution of one quantity, as an adaptive histogram of a few dozen cells.
//!
//! A new value gets a cell of its own and two neighbours are joined to pay for it, as in Ben-Haim and
//! Tom-Tov (2010), "A streaming parallel decision tree algorithm". Here a cell is an interval, so that
//! most draws are only counted, and cells are kept lighter in the tails.

use super::cell::{Cell, ROUND};
use crate::Float;
use core::hint::select_unpredictable;

/// The number of cells, of which two are kept free for a split. Snapshots depend on it.
pub(super) const CELLS: usize = 48;
/// The number of draws at which the counts are halved, so that they never wrap.
pub(super) const FULL: u32 = 1 << 31;

// The rest were chosen, and are held to the rank errors in the tests of quantiles.
/// A cell is split once it holds this many 256ths of the draws: the first figure at either end, and
/// one more for each cell further in, up to the second.
const END_LIMIT: u32 = 3;
const MIDDLE_LIMIT: u32 = 14;
/// A cell stretches by up to this share of its width to take in a draw.
const STRETCH: f64 = 0.125;
/// Joining at rank q costs in proportion to 1 / (q (1 − q) + this).
const TAIL_FLOOR: f64 = 0.002;

/// Disjoint cells in rising order.
///
/// Most draws just add 1 to the cell that holds them. A draw that falls between cells, or in one
/// that has grown too heavy, gets a cell of its own, and the neighbours that lose least by it are
/// joined. That grows ever rarer in a settled chain, yet follows one into a new region at once.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Histogram<T> {
    /// After the first draw, those not in use are `Cell::UNUSED`.
    pub(super) cells: [Cell<T>; CELLS],
    pub(super) len: u8,
    /// Whether a draw was NaN or infinite, and so has no cell.
    pub spoilt: bool,
    pub(super) counted: u32,
    /// How many draws are passed over for each that is counted, and how many of those are to come.
    pub(super) skip: u16,
    pub(super) to_skip: u16,
}

impl<T: Float> Histogram<T> {
    pub const EMPTY: Self = Self {
        cells: [Cell::point(T::ZERO, 0); CELLS],
        len: 0,
        spoilt: false,
        counted: 0,
        skip: 0,
        to_skip: 0,
    };

    /// Forgets every draw, without a copy on the stack.
    pub fn clear(&mut self) {
        self.cells.fill(Cell::point(T::ZERO, 0));
        (self.len, self.spoilt, self.counted) = (0, false, 0);
        (self.skip, self.to_skip) = (0, 0);
    }

    #[inline]
    pub fn cells(&self) -> &[Cell<T>] {
        self.cells.get(..self.len.into()).unwrap_or(&[])
    }

    #[inline]
    fn cells_mut(&mut self) -> &mut [Cell<T>] {
        self.cells.get_mut(..self.len.into()).unwrap_or(&mut [])
    }

    /// How many draws each count stands for.
    pub fn stride(&self) -> T {
        T::from_u32(u32::from(self.skip) + 1)
    }

    /// About how many counts there are in all.
    pub fn counted(&self) -> T {
        T::from_u32(self.counted)
    }

    /// A cell's counts in the earlier and later part of the run: halves, at a power of two.
    pub fn halves(&self, cell: &Cell<T>) -> [u32; 2] {
        let [early, middle, late] = cell.counts;
        // The second-highest bit is set once the run is past 3h/2.
        if self.counted.wrapping_shl(self.counted.leading_zeros()) & 1 << 30 == 0 {
            [early, middle.wrapping_add(late)]
        } else {
            [early.wrapping_add(middle), late]
        }
    }

    // Inlined into a loop, the search is compiled to branches and takes three times as long on x86.
    #[inline(never)]
    pub fn add(&mut self, x: T) {
        if self.to_skip > 0 {
            self.to_skip -= 1;
            return;
        }
        self.to_skip = self.skip;
        match nearest(&mut self.cells, x) {
            Some(cell) if cell.holds(x) && self.len > 0 => {
                if cell.count_one() {
                    self.inspect(x);
                }
            }
            _ => self.place(x),
        }
        let before = self.counted;
        self.counted = before.wrapping_add(1);
        if self.counted & before == 0 {
            self.age();
        }
    }

    /// Where the [`nearest`] cell is.
    fn find(&self, x: T) -> usize {
        self.cells.partition_point(|cell| cell.low <= x).saturating_sub(1)
    }

    /// Moves the counts along, each time that the run doubles.
    #[cold]
    fn age(&mut self) {
        let is_full = self.counted == FULL;
        let scaled = |count: u32| if is_full { count.div_ceil(2) } else { count };
        for cell in self.cells_mut() {
            let [early, middle, late] = cell.counts;
            cell.counts = [scaled(early.wrapping_add(middle)), scaled(late), 0];
        }
        if is_full {
            self.counted = FULL / 2;
            self.skip = self.skip << 1 | 1;
        }
    }

    /// Splits the cell that has just counted `x` around it, if the cell is too heavy.
    fn inspect(&mut self, x: T) {
        let index = self.find(x);
        let Some(mut cell) = self.cells.get(index).copied() else {
            return;
        };
        let depth = index.min(usize::from(self.len).wrapping_sub(index + 1)) as u32;
        let limit =
            self.counted / 256 * END_LIMIT.saturating_add(depth).min(MIDDLE_LIMIT) + ROUND / 2;
        if cell.weight() > limit && cell.low < cell.high {
            cell.counts[2] = cell.counts[2].wrapping_sub(1);
            let [below, above] = cell.split(x);
            self.remove(index);
            // With a cell of its own, a value that keeps recurring is counted exactly.
            for part in [below, Cell::point(x, 1), above] {
                self.insert(part);
            }
            self.make_room();
        }
    }

    /// Counts a draw that no cell holds.
    #[cold]
    fn place(&mut self, x: T) {
        if !x.is_finite() {
            self.spoilt = true;
            return;
        }
        if self.len == 0 {
            self.cells.fill(Cell::UNUSED);
        }
        let index = self.find(x);
        for cell in self.cells_mut().iter_mut().skip(index).take(2) {
            let margin = T::of(STRETCH) * (cell.high - cell.low);
            if x > cell.low - margin && x < cell.high + margin {
                (cell.low, cell.high) = (cell.low.at_most(x), cell.high.at_least(x));
                if cell.count_one() {
                    self.inspect(x);
                }
                return;
            }
            if x < cell.low {
                break;
            }
        }
        self.insert(Cell::point(x, 1));
        self.make_room();
    }

    /// Joins the neighbours that lose least, sparing the tails, until two cells are free.
    fn make_room(&mut self) {
        let total = self.counted() + T::ONE;
        let (Some(first), Some(last)) = (self.cells().first(), self.cells().last()) else {
            return;
        };
        let range = last.high - first.low;
        for _ in CELLS - 2..self.len.into() {
            let (mut cheapest, mut least, mut before) = (0, T::INFINITY, T::ZERO);
            for (index, [left, right]) in self.cells().array_windows().enumerate() {
                before += T::from_u32(left.weight());
                let loss = left.loss_by_joining(right);
                // A wide gap is kept even between light cells: beyond it may lie a new mode.
                let gap = ((right.low - left.high) / range).at_most(T::ONE);
                let cost = loss * loss
                    / (before * (total - before) + T::of(TAIL_FLOOR) * total * total)
                    + gap * gap;
                if cost < least {
                    (cheapest, least) = (index, cost);
                }
            }
            if let Some([left, right, ..]) = self.cells.get_mut(cheapest..) {
                left.join(right);
            }
            self.remove(cheapest + 1);
        }
    }

    fn insert(&mut self, mut new: Cell<T>) {
        if new.weight() > 0 {
            self.len = self.len.wrapping_add(1);
            let low = new.low;
            for cell in self.cells_mut().iter_mut().skip_while(|cell| cell.low < low) {
                core::mem::swap(cell, &mut new);
            }
        }
    }

    fn remove(&mut self, index: usize) {
        let mut next = Cell::UNUSED;
        for cell in self.cells_mut().get_mut(index..).unwrap_or(&mut []).iter_mut().rev() {
            core::mem::swap(cell, &mut next);
        }
        self.len = self.len.wrapping_sub(1);
    }
}

/// The last cell that starts at or below `x`, or else the first, found with no branch.
#[inline]
fn nearest<T: Float>(cells: &mut [Cell<T>; CELLS], x: T) -> Option<&mut Cell<T>> {
    #[inline]
    fn halve<T: Float>(cells: &mut [Cell<T>], x: T) -> Option<&mut [Cell<T>]> {
        let (lower, upper) = cells.split_at_mut_checked(cells.len() / 2)?;
        Some(select_unpredictable(upper.first()?.low <= x, upper, lower))
    }
    let [first, second, third] = halve(halve(halve(halve(cells, x)?, x)?, x)?, x)? else {
        return None;
    };
    let cell = select_unpredictable(second.low <= x, second, first);
    Some(select_unpredictable(third.low <= x, third, cell))
}

#[cfg(test)]
mod tests {
    use super::super::Ranks;
    use super::*;

    #[test]
    fn counts_are_halved_before_they_wrap() {
        let mut histogram = Histogram::<f32>::EMPTY;
        histogram.add(1.0);
        (histogram.cells[0].counts, histogram.counted) =
            ([FULL / 4, FULL / 4, FULL / 2 - 1], FULL - 1);
        histogram.add(1.0);
        (0..1_000).for_each(|_| histogram.add(2.0));
        assert_eq!(histogram.cells()[0].counts, [FULL / 4, FULL / 4, 0]);
        assert_eq!(Ranks(core::iter::once(&histogram)).at(2.0), (FULL as f32, 1_000.0));
    }
}
