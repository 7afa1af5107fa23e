//! The distribution of one quantity, as counts in a few dozen adaptive cells.

use super::cell::{Cell, ROUND};
use crate::Float;
use core::hint::select_unpredictable;

pub(super) const CELLS: usize = 48;
/// The number of draws at which the counts are halved, so that they never wrap.
pub(super) const FULL: u32 = 1 << 31;

/// Disjoint cells in rising order.
///
/// Most draws just add 1 to the cell that holds them. A draw that falls between cells, or in one
/// that has grown too heavy, gets a cell of its own, and the neighbours that lose least by it are
/// joined. That grows ever rarer in a settled chain, yet follows one into a new region at once.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Digest<T> {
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

impl<T: Float> Digest<T> {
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

    #[inline(always)]
    pub fn cells(&self) -> &[Cell<T>] {
        self.cells.get(..self.len.into()).unwrap_or(&[])
    }

    #[inline(always)]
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
    #[inline(never)]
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
    #[inline(never)]
    fn inspect(&mut self, x: T) {
        let index = self.find(x);
        let Some(mut cell) = self.cells.get(index).copied() else {
            return;
        };
        // The limit is about 1% of the draws at either end, and 5.5% in the middle.
        let depth = index.min(usize::from(self.len).wrapping_sub(index + 1)).min(11);
        let limit = self.counted / 256 * (depth as u32 + 3) + ROUND / 2;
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
            let reach = T::of(0.125) * (cell.high - cell.low);
            if x > cell.low - reach && x < cell.high + reach {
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
    #[inline(never)]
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
                let cost = loss * loss / (before * (total - before) + T::of(0.002) * total * total)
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

    #[inline(never)]
    fn insert(&mut self, mut new: Cell<T>) {
        if new.weight() > 0 {
            self.len = self.len.wrapping_add(1);
            let low = new.low;
            for cell in self.cells_mut().iter_mut().skip_while(|cell| cell.low < low) {
                core::mem::swap(cell, &mut new);
            }
        }
    }

    #[inline(never)]
    fn remove(&mut self, index: usize) {
        let mut next = Cell::UNUSED;
        for cell in self.cells_mut().get_mut(index..).unwrap_or(&mut []).iter_mut().rev() {
            core::mem::swap(cell, &mut next);
        }
        self.len = self.len.wrapping_sub(1);
    }
}

/// The last cell that starts at or below `x`, or else the first, found with no branch.
#[inline(always)]
fn nearest<T: Float>(cells: &mut [Cell<T>; CELLS], x: T) -> Option<&mut Cell<T>> {
    #[inline(always)]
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
        let mut digest = Digest::<f32>::EMPTY;
        digest.add(1.0);
        (digest.cells[0].counts, digest.counted) = ([FULL / 4, FULL / 4, FULL / 2 - 1], FULL - 1);
        digest.add(1.0);
        (0..1_000).for_each(|_| digest.add(2.0));
        assert_eq!(digest.cells()[0].counts, [FULL / 4, FULL / 4, 0]);
        assert_eq!(Ranks(core::iter::once(&digest)).at(2.0), (FULL as f32, 1_000.0));
    }
}
