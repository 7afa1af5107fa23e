//! The distribution of one quantity, as counts in a few dozen adaptive cells.

use crate::Float;

const CELLS: usize = 48;
/// The number of draws at which the counts are halved, so that they never wrap.
const FULL: u32 = 1 << 31;

/// Draws taken to be spread evenly from `low` to `high`. If those are equal, it is exact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Cell<T> {
    pub low: T,
    pub high: T,
    /// With h the last power of two that the run has reached: how many came before h/2, between
    /// h/2 and h, and since. The run can thus always be cut somewhere in its middle third.
    pub counts: [u32; 3],
}

impl<T: Float> Cell<T> {
    const EMPTY: Self = Self {
        low: T::ZERO,
        high: T::ZERO,
        counts: [0; 3],
    };

    #[inline(always)]
    pub fn weight(&self) -> u32 {
        let [early, middle, late] = self.counts;
        early.wrapping_add(middle).wrapping_add(late)
    }

    /// How far across the cell `x` lies, from 0 to 1.
    pub fn share_below(&self, x: T) -> T {
        ((x - self.low) / (self.high - self.low))
            .at_least(T::ZERO)
            .at_most(T::ONE)
    }
}

/// Disjoint cells in rising order.
///
/// Most draws just add 1 to the cell that holds them. A draw that falls between cells, or in one
/// that has grown too heavy, gets a cell of its own, and the neighbours that lose least by it are
/// joined. That grows ever rarer in a settled chain, yet follows one into a new region at once.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Digest<T> {
    cells: [Cell<T>; CELLS],
    len: u8,
    /// Whether a draw was NaN or infinite, and so has no cell.
    pub spoilt: bool,
    counted: u32,
    /// How many draws are passed over for each that is counted, and how many of those are to come.
    skip: u16,
    to_skip: u16,
}

impl<T: Float> Digest<T> {
    pub const EMPTY: Self = Self {
        cells: [Cell::EMPTY; CELLS],
        len: 0,
        spoilt: false,
        counted: 0,
        skip: 0,
        to_skip: 0,
    };

    /// Forgets every draw, without a copy on the stack.
    pub fn clear(&mut self) {
        self.cells.fill(Cell::EMPTY);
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

    #[inline(always)]
    pub fn add(&mut self, x: T) {
        if self.to_skip > 0 {
            self.to_skip -= 1;
            return;
        }
        self.to_skip = self.skip;
        let (index, limit) = (self.find(x), self.limit());
        match self.cells.get_mut(index) {
            Some(cell)
                if x >= cell.low
                    && x <= cell.high
                    && (cell.weight().wrapping_sub(1) < limit
                        || cell.low == cell.high && self.len > 0) =>
            {
                cell.counts[2] = cell.counts[2].wrapping_add(1);
            }
            _ => self.place(x),
        }
        let before = self.counted;
        self.counted = before.wrapping_add(1);
        if self.counted & before == 0 {
            self.age();
        }
    }

    /// The last cell that starts at or below `x`, or else the first.
    #[inline(always)]
    fn find(&self, x: T) -> usize {
        // Unused cells start at +∞, so the search is six fixed steps with no branch.
        let step = |index: usize, step: usize| {
            let ahead = self.cells.get(index + step);
            let passed = ahead.is_some_and(|cell| cell.low <= x);
            core::hint::select_unpredictable(passed, index + step, index)
        };
        step(step(step(step(step(step(0, 24), 12), 6), 3), 1), 1)
    }

    /// The weight above which a cell is split.
    #[inline(always)]
    fn limit(&self) -> u32 {
        self.counted / 20 + 8
    }

    /// Moves the counts along, each time that the run doubles.
    #[cold]
    fn age(&mut self) {
        let is_full = self.counted == FULL;
        for cell in self.cells_mut() {
            let [early, middle, late] = cell.counts;
            cell.counts = [early.wrapping_add(middle), late, 0];
            if is_full {
                cell.counts = cell.counts.map(|count| count.div_ceil(2));
            }
        }
        if is_full {
            self.counted = FULL / 2;
            self.skip = self.skip << 1 | 1;
        }
    }

    /// Counts a draw that no cell can take as it stands.
    #[cold]
    fn place(&mut self, x: T) {
        if !x.is_finite() {
            self.spoilt = true;
            return;
        }
        if self.len == 0 {
            for cell in &mut self.cells {
                cell.low = T::INFINITY;
            }
        }
        let (index, limit) = (self.find(x), self.limit());
        for cell in self.cells_mut().iter_mut().skip(index).take(2) {
            let reach = T::of(0.125) * (cell.high - cell.low);
            if x > cell.low - reach && x < cell.high + reach && cell.weight() <= limit {
                (cell.low, cell.high) = (cell.low.at_most(x), cell.high.at_least(x));
                cell.counts[2] = cell.counts[2].wrapping_add(1);
                return;
            }
            if x <= cell.high {
                break;
            }
        }
        self.split(index, x);
        self.insert(Cell {
            low: x,
            high: x,
            counts: [0, 0, 1],
        });
        // One cell is kept spare for the next split, and one for the next draw.
        for _ in 0..2 {
            if usize::from(self.len) > CELLS - 2 {
                self.join_cheapest();
            }
        }
    }

    /// Opens a gap at `x`, if the cell at `index` holds it.
    fn split(&mut self, index: usize, x: T) {
        let Some(&cell) = self.cells().get(index) else {
            return;
        };
        if x < cell.low || x > cell.high {
            return;
        }
        let share = cell.share_below(x);
        let hair = x.abs() * T::EPSILON + T::MIN_POSITIVE;
        let (mut below, mut above) = (cell, cell);
        below.high = (x - hair).at_least(cell.low);
        above.low = (x + hair).at_most(cell.high);
        for (below, above) in below.counts.iter_mut().zip(&mut above.counts) {
            if x < cell.high {
                *below = (T::from_u32(*below) * share + T::of(0.5))
                    .to_u32()
                    .min(*below);
            }
            *above = above.wrapping_sub(*below);
        }
        self.remove(index);
        for part in [below, above] {
            if part.weight() > 0 {
                self.insert(part);
            }
        }
    }

    /// Joins the two neighbours whose union is lightest and most even, sparing the tails.
    fn join_cheapest(&mut self) {
        let total = T::from_u32(self.counted) + T::ONE;
        let (mut cheapest, mut least) = (0, T::INFINITY);
        let mut before = T::ZERO;
        for (index, [left, right]) in self.cells().array_windows().enumerate() {
            let on_left = T::from_u32(left.weight());
            let weight = on_left + T::from_u32(right.weight());
            let density = weight / (right.high - left.low);
            // How many draws an even spread would put on the wrong side of either inner edge.
            let misplaced = (density * (left.high - left.low) - on_left)
                .abs()
                .at_least((density * (right.low - left.low) - on_left).abs())
                .at_most(weight);
            let loss = weight + T::of(4.0) * misplaced;
            let rank = before + T::of(0.5) * weight;
            let cost = loss * loss
                / (rank * (total - rank).at_least(T::ONE) + total * total * T::of(0.002));
            if cost < least {
                (cheapest, least) = (index, cost);
            }
            before += on_left;
        }
        if let Some([left, right, ..]) = self.cells.get_mut(cheapest..) {
            left.high = right.high;
            for (count, more) in left.counts.iter_mut().zip(right.counts) {
                *count = count.wrapping_add(more);
            }
            self.remove(cheapest + 1);
        }
    }

    #[inline(never)]
    fn insert(&mut self, mut new: Cell<T>) {
        self.len = self.len.wrapping_add(1);
        let low = new.low;
        for cell in self
            .cells_mut()
            .iter_mut()
            .skip_while(|cell| cell.low < low)
        {
            core::mem::swap(cell, &mut new);
        }
    }

    #[inline(never)]
    fn remove(&mut self, index: usize) {
        let mut next = Cell {
            low: T::INFINITY,
            ..Cell::EMPTY
        };
        for cell in self
            .cells_mut()
            .get_mut(index..)
            .unwrap_or(&mut [])
            .iter_mut()
            .rev()
        {
            core::mem::swap(cell, &mut next);
        }
        self.len = self.len.wrapping_sub(1);
    }
}
