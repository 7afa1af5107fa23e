//! The autocorrelation function, from the variogram: ρ(k) = 1 − E[(xₜ − xₜ₋ₖ)²] / 2σ².

use super::Moments;
use super::parts::real;
use crate::Float;
use crate::math::CompensatedSum;

/// The correlation of each of `N` parameters with itself up to `LAGS` draws earlier.
///
/// It is for looking at: a sum over a fixed window overstates the effective sample size, which
/// [`Ess`](super::Ess) does not. It takes (3 LAGS + 6) N floats, and time in proportion.
///
/// ```
/// use chainless::sink::Autocorrelation;
///
/// let mut lags = Autocorrelation::<f32, 1, 2>::new();
/// for x in [1.0, -1.0, 1.0, -1.0] {
///     lags.push(&[x]);
/// }
/// assert_eq!([1, 2, 3].map(|lag| lags.at(0, lag)), [Some(-1.0), Some(1.0), None]);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Autocorrelation<T, const N: usize, const LAGS: usize> {
    pub(super) moments: Moments<T, N>,
    pub(super) lags: [[Lag<T>; LAGS]; N],
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Lag<T> {
    pub(super) draw: T,
    /// The mean squared difference of draws this far apart, which needs no centring.
    pub(super) jump: CompensatedSum<T>,
}

impl<T: Float> Lag<T> {
    const EMPTY: Self = Self { draw: T::ZERO, jump: CompensatedSum::ZERO };
}

impl<T: Float, const N: usize, const LAGS: usize> Autocorrelation<T, N, LAGS> {
    /// No draws yet.
    pub const fn new() -> Self {
        Self { moments: Moments::new(), lags: [[Lag::EMPTY; LAGS]; N] }
    }

    /// Forgets every draw.
    pub fn clear(&mut self) {
        self.moments.clear();
        self.lags.as_flattened_mut().fill(Lag::EMPTY);
    }

    /// Adds a draw.
    pub fn push(&mut self, draw: &[T; N]) {
        let count = real::<T>(self.moments.count());
        for (lags, &x) in self.lags.iter_mut().zip(draw) {
            let (mut newer, mut pairs) = (x, count);
            for Lag { draw, jump } in lags {
                if pairs > T::ZERO {
                    jump.add(((x - *draw) * (x - *draw) - jump.high) / pairs);
                }
                core::mem::swap(draw, &mut newer);
                pairs -= T::ONE;
            }
        }
        self.moments.push(draw);
    }

    /// The autocorrelation of parameter `i` at `lag`, which runs from 0 to `LAGS`.
    ///
    /// It is `None` out of range, for a constant, and until there are more than `lag` draws.
    pub fn at(&self, i: usize, lag: usize) -> Option<T> {
        let count = self.moments.count();
        let (_, spread) = self.moments.sums.get(i)?.read(count);
        let jump = match lag.checked_sub(1) {
            Some(index) => self.lags.get(i)?.get(index)?.jump.high,
            None => T::ZERO,
        };
        let correlation = T::ONE - T::of(0.5) * jump / spread;
        (correlation.is_finite() && (lag as u64) < count).then(|| correlation.at_least(-T::ONE))
    }
}

sink!([T: Float, const N: usize, const LAGS: usize] Autocorrelation<T, N, LAGS>, [T; N],
    |lags, draw, _| lags.push(draw));
