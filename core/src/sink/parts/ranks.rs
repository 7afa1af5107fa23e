//! Ranks and quantiles of the draws in one histogram or several.

use super::Histogram;
use crate::Float;

/// The draws of several histograms, taken together without being copied.
pub(crate) struct Ranks<I>(pub I);

impl<'a, T: Float, I: Iterator<Item = &'a Histogram<T>> + Clone> Ranks<I> {
    /// How many draws lie below `x`, and how many are known to equal it.
    pub fn at(&self, x: T) -> (T, T) {
        let (mut below, mut equal) = (T::ZERO, T::ZERO);
        for histogram in self.0.clone() {
            let (mut whole, mut part) = (0_u32, T::ZERO);
            for cell in histogram.cells() {
                if cell.high < x {
                    whole = whole.wrapping_add(cell.weight());
                    continue;
                }
                let weight = T::from_u32(cell.weight());
                if cell.low < x {
                    part = weight * cell.share_below(x);
                } else if cell.high == x {
                    equal += weight * histogram.stride();
                }
                break;
            }
            below += (T::from_u32(whole) + part) * histogram.stride();
        }
        (below, equal)
    }

    /// How many draws there are.
    pub fn total(&self) -> T {
        self.at(T::INFINITY).0
    }

    /// The value with a share `p` of the draws below it, if there are draws and all are finite.
    pub fn quantile(&self, p: T) -> Option<T> {
        if !(p >= T::ZERO && p <= T::ONE) || self.0.clone().any(|histogram| histogram.spoilt) {
            return None;
        }
        // Rank is linear between edges of cells, so find the edges on either side of the answer.
        let rank = p * self.total();
        let is_under = |edge: T| self.at(edge).0 <= rank;
        let (mut low, mut high) = (T::NEG_INFINITY, T::INFINITY);
        for histogram in self.0.clone() {
            let cells = histogram.cells();
            let next = cells.partition_point(|cell| is_under(cell.low));
            for cell in cells.iter().skip(next.saturating_sub(1)).take(2) {
                for edge in [cell.low, cell.high] {
                    if is_under(edge) {
                        low = low.at_least(edge);
                    } else {
                        high = high.at_most(edge);
                    }
                }
            }
        }
        let (below, equal) = self.at(low);
        let past_low = rank - (below + equal);
        if past_low > T::ZERO && high.is_finite() {
            let share = past_low / (self.at(high).0 - (below + equal));
            low = (low + share * (high - low)).at_least(low).at_most(high);
        }
        Some(low).filter(|low| low.is_finite())
    }
}
