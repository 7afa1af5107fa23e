//! Choices among weighted alternatives.

use super::{Variate, is_positive, require, uniform::fine_unit, unit};
use crate::{Error, Float, Rng, math};

/// An index, with probability in proportion to its weight. The weights are borrowed, so they can
/// sit in flash. A draw scans them in order.
///
/// ```
/// use chainless::variate::{Categorical, Variate, generator};
///
/// let index = Categorical::new(&[1.0_f32, 0.0, 3.0])?.sample(&mut generator(1));
/// assert!(index == 0 || index == 2);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Categorical<'a, T> {
    weights: &'a [T],
    total: T,
}

impl<'a, T: Float> Categorical<'a, T> {
    /// The weights need not sum to 1, and some may be 0.
    #[inline]
    pub fn new(weights: &'a [T]) -> Result<Self, Error> {
        let mut sum = math::CompensatedSum::ZERO;
        for &weight in weights {
            require(weight >= T::ZERO, "a categorical weight must not be negative or NaN")?;
            sum.add(weight);
        }
        require(is_positive(sum.high), "the categorical weights must have a positive, finite sum")?;
        Ok(Self { weights, total: sum.high })
    }
}

impl<'a, T: Float> Variate for Categorical<'a, T> {
    type Value = usize;
    type Float = T;

    #[inline]
    fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> usize {
        let goal = fine_unit::<T>(rng) * self.total;
        let (mut sum, mut chosen) = (math::CompensatedSum::ZERO, 0);
        for (index, &weight) in self.weights.iter().enumerate() {
            sum.add(weight);
            if weight > T::ZERO {
                chosen = index;
                if sum.high > goal {
                    break;
                }
            }
        }
        chosen
    }

    #[inline]
    fn log_density(&self, &index: &usize) -> T {
        self.weights.get(index).map_or(T::NEG_INFINITY, |&weight| math::ln(weight / self.total))
    }
}

/// An index below `len`, with probability in proportion to exp(`log_weight(index)`).
///
/// It stores nothing, and calls `log_weight` once for each index in order, so the closure may carry
/// running sums. Log-weights may be of any size, and −∞ rules an index out. It is an error if all
/// are ruled out, and it stops with an error at the first NaN or +∞.
///
/// ```
/// use chainless::variate::{categorical_ln, generator};
///
/// let index = categorical_ln(&mut generator(1), 100, |k| -1e3 * (k as f32 - 40.0).abs())?;
/// assert_eq!(index, 40);
/// # Ok::<(), chainless::Error>(())
/// ```
pub fn categorical_ln<T: Float>(
    rng: &mut (impl Rng + ?Sized),
    len: usize,
    mut log_weight: impl FnMut(usize) -> T,
) -> Result<usize, Error> {
    // Weights are relative to exp(reference), which moves rarely so that rounding cannot pile up.
    let mut reference = T::NEG_INFINITY;
    let mut sum = math::CompensatedSum::ZERO;
    // A choice made at total S must outlive total S′ with probability S / S′, so it lasts until
    // the total passes S / U for a uniform U.
    let (mut chosen, mut lasts_until) = (None, T::ZERO);
    for index in 0..len {
        let log = log_weight(index);
        require(log < T::INFINITY, "a log-weight must not be NaN or +inf")?;
        if log - reference > T::of(16.0) {
            let shrink = math::exp(reference - log);
            sum.high *= shrink;
            sum.low *= shrink;
            lasts_until *= shrink;
            reference = log;
        }
        let weight = math::exp(log - reference);
        if weight > T::ZERO {
            sum.add(weight);
            if sum.high > lasts_until {
                (chosen, lasts_until) = (Some(index), sum.high / unit(rng));
            }
        }
    }
    chosen.ok_or(Error::Argument("at least one log-weight must be above -inf"))
}
