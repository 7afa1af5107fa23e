//! The communication barrier: how hard each stretch of the ladder is to cross.

use crate::{Float, math};

/// A limit that keeps the slope finite where two rungs coincide.
const LEAST_FALL: f64 = 1e-4;

/// Distance up the ladder as a function of √β: straight between rungs, and geometric above the top.
pub(super) struct Barrier<T, const M: usize> {
    /// Each rung's √β.
    pub(super) roots: [T; M],
    /// The length of the gap above each rung, which is −ln of its swap rate.
    pub(super) lengths: [T; M],
}

impl<T: Float, const M: usize> Barrier<T, M> {
    fn gaps(&self) -> impl Iterator<Item = (T, T, T)> {
        let ends = self.roots.array_windows().zip(&self.lengths);
        ends.map(|(&[cold, hot], &length)| (cold, hot, length))
    }

    /// The distance above the top in which √β falls by a factor of e.
    fn slope(&self) -> T {
        let fall = math::ln(self.roots[M - 2] / self.roots[M - 1]);
        self.lengths[M - 2] / fall.at_least(T::of(LEAST_FALL))
    }

    pub(super) fn distance_to(&self, root: T) -> T {
        let mut distance = T::ZERO;
        for (cold, hot, length) in self.gaps() {
            if root > hot {
                return distance + length * (cold - root) / (cold - hot);
            }
            distance += length;
        }
        distance + self.slope() * math::ln(self.roots[M - 1] / root)
    }

    pub(super) fn root_at(&self, mut distance: T) -> T {
        for (cold, hot, length) in self.gaps() {
            if distance < length {
                return cold + (hot - cold) * (distance / length);
            }
            distance -= length;
        }
        self.roots[M - 1] * math::exp(-distance / self.slope())
    }
}
