//! One cell of a histogram.

use crate::Float;

/// How many draws a cell takes between inspections. Chosen.
pub(super) const ROUND: u32 = 16;

/// What a draw that joining would misplace costs, beside one that it only blurs. Chosen.
const MISPLACED_COST: f64 = 4.0;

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
    /// It sorts after every draw, and holds none.
    pub const UNUSED: Self = Self { low: T::INFINITY, ..Self::point(T::ZERO, 0) };

    /// `count` recent draws of `x`.
    pub const fn point(x: T, count: u32) -> Self {
        Self { low: x, high: x, counts: [0, 0, count] }
    }

    #[inline]
    pub fn weight(&self) -> u32 {
        let [early, middle, late] = self.counts;
        early.wrapping_add(middle).wrapping_add(late)
    }

    #[inline]
    pub fn holds(&self, x: T) -> bool {
        x >= self.low && x <= self.high
    }

    /// Counts a draw, and says whether that ends a round.
    #[inline]
    pub fn count_one(&mut self) -> bool {
        self.counts[2] = self.counts[2].wrapping_add(1);
        self.counts[2].is_multiple_of(ROUND)
    }

    pub fn middle(&self) -> T {
        self.low + T::of(0.5) * (self.high - self.low)
    }

    /// How far across the cell `x` lies, from 0 to 1.
    pub fn share_below(&self, x: T) -> T {
        ((x - self.low) / (self.high - self.low)).at_least(T::ZERO).at_most(T::ONE)
    }

    /// The parts on either side of `x`, which the cell holds. Either may be empty.
    pub fn split(self, x: T) -> [Self; 2] {
        let share = self.share_below(x);
        let hair = x.abs() * T::EPSILON + T::MIN_POSITIVE;
        let (mut below, mut above) = (self, self);
        below.high = (x - hair).at_least(self.low);
        above.low = (x + hair).at_most(self.high);
        for (below, above) in below.counts.iter_mut().zip(&mut above.counts) {
            if x < self.high {
                *below = (T::from_u32(*below) * share + T::of(0.5)).to_u32().min(*below);
            }
            *above = above.wrapping_sub(*below);
        }
        // An end of a cell may be the least or the greatest draw, so it keeps a count.
        if x > self.low && below.weight() == 0 {
            above.give_one(&mut below);
        } else if x < self.high && above.weight() == 0 {
            below.give_one(&mut above);
        }
        [below, above]
    }

    fn give_one(&mut self, other: &mut Self) {
        if let Some((from, to)) =
            self.counts.iter_mut().zip(&mut other.counts).find(|(from, _)| **from > 0)
        {
            (*from, *to) = (*from - 1, 1);
        }
    }

    /// Takes in the cell above.
    pub fn join(&mut self, next: &Self) {
        self.high = next.high;
        for (count, more) in self.counts.iter_mut().zip(next.counts) {
            *count = count.wrapping_add(more);
        }
    }

    /// What joining would lose: the weight of the union, and more if it is uneven.
    #[inline]
    pub fn loss_by_joining(&self, next: &Self) -> T {
        let own = T::from_u32(self.weight());
        let weight = own + T::from_u32(next.weight());
        // How many draws an even spread would put on the wrong side of an inner edge.
        let density = weight / (next.high - self.low);
        let misplaced = |edge: T| (density * (edge - self.low) - own).abs();
        weight
            + T::of(MISPLACED_COST)
                * misplaced(self.high).at_least(misplaced(next.low)).at_most(weight)
    }
}
