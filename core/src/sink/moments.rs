//! Means and variances.

use super::parts::{Sums, unbiased};
use crate::{Float, math};

/// The mean and variance of each of `N` parameters: the cheapest sink, and unchecked.
///
/// It takes 6 N floats and 8 bytes, and stays accurate in `f32` over billions of draws.
///
/// ```
/// use chainless::sink::Moments;
///
/// let mut moments = Moments::new();
/// for x in [1.0, 2.0, 3.0] {
///     moments.push(&[x]);
/// }
/// assert_eq!((moments.mean(0), moments.variance(0)), (Some(2.0), Some(1.0)));
/// assert_eq!(moments.mean(1), None);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Moments<T, const N: usize> {
    pub(super) count: u64,
    pub(super) sums: [Sums<T>; N],
}

impl<T: Float, const N: usize> Moments<T, N> {
    /// No draws yet.
    pub const fn new() -> Self {
        Self { count: 0, sums: [Sums::EMPTY; N] }
    }

    /// Forgets every draw.
    pub fn clear(&mut self) {
        self.count = 0;
        self.sums.fill(Sums::EMPTY);
    }

    /// Adds a draw.
    // With this and `Sums` inlined, a walk keeps its sums in registers, which saves 7% of its job.
    #[inline(always)]
    pub fn push(&mut self, draw: &[T; N]) {
        if Sums::<T>::is_due(self.count) {
            core::hint::cold_path();
            for (sums, &x) in self.sums.iter_mut().zip(draw) {
                sums.open(x, self.count);
            }
        }
        for (sums, &x) in self.sums.iter_mut().zip(draw) {
            sums.add(x);
        }
        self.count = self.count.wrapping_add(1);
    }

    /// How many draws there have been.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The mean of parameter `i`; `None` if there is no such parameter or no finite mean.
    pub fn mean(&self, i: usize) -> Option<T> {
        Some(self.sums.get(i)?.read(self.count).0).filter(|mean| mean.is_finite())
    }

    /// The sample variance of parameter `i`; `None` as for the mean, and before two draws.
    pub fn variance(&self, i: usize) -> Option<T> {
        unbiased(self.sums.get(i)?.read(self.count).1, self.count)
    }

    /// The square root of the [`variance`](Self::variance).
    pub fn sd(&self, i: usize) -> Option<T> {
        self.variance(i).map(math::sqrt)
    }
}

sink!([T: Float, const N: usize] Moments<T, N>, [T; N], |moments, draw, _| moments.push(draw));

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_passes_2_to_the_32() {
        let mut moments = Moments::<f32, 1>::new();
        (0..128).for_each(|k| moments.push(&[(k % 2) as f32]));
        moments.count = (1 << 32) - 128;
        (0..1_000).for_each(|k| moments.push(&[(k % 2) as f32]));
        assert_eq!(moments.count(), (1 << 32) + 872);
        assert_eq!((moments.mean(0), moments.sd(0)), (Some(0.5), Some(0.5)));
    }
}
