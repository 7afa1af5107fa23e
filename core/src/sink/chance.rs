//! A probability with its error: Wilson's score interval, with the ESS as the number of trials.

use crate::{Float, math};
use core::fmt;

/// The normal quantile of a 95% interval.
const Z_95: f64 = 1.96;
/// The standard errors that make a comparison clear. Chosen.
const Z_CLEAR: f64 = 3.0;
/// The rule of three: an event with this many expected hits has none in 5% of runs.
const UNSEEN_HITS: f64 = 3.0;
/// With about this many effective hits or fewer, the interval is widened. Chosen, and held to the
/// coverage in the tests of rare events.
const FEW_HITS: f64 = 8.0;

/// A posterior probability, with an interval for the error that a finite run leaves in it.
///
/// ```
/// use chainless::{sink::Probability, variate};
///
/// let mut rng = variate::generator(1);
/// let mut event = Probability::<f32>::new();
/// (0..4_000).for_each(|_| event.push(variate::unit::<f32>(&mut rng) < 0.25));
/// let chance = event.estimate()?;
/// assert!(chance.low < chance.probability && chance.probability < chance.high);
/// assert!(chance.is_clearly_above(0.2) && chance.is_clearly_below(0.3));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Chance<T> {
    /// The share of the draws. If it is 0 or 1, only the interval should be quoted.
    pub probability: T,
    /// The lower end of a 95% interval; 1 − 3/`ess` for an event that always happened.
    pub low: T,
    /// The upper end; 3/`ess` for an event that never happened.
    pub high: T,
    /// How many independent draws the run is worth for this event.
    pub ess: T,
    /// R-hat, which is near 1 when [pooled](super::CountPool) chains agree, and 1 for a single chain.
    pub rhat: T,
}

impl<T: Float> Chance<T> {
    /// From the shares of draws with and without the event: near 1, one does not give the other.
    pub(super) fn new(probability: T, complement: T, ess: T, rhat: T) -> Self {
        let (mut low, mut high) = wilson(probability, ess, T::of(Z_95));
        if probability == T::ZERO {
            (low, high) = (T::ZERO, T::of(UNSEEN_HITS) / ess);
        } else if complement == T::ZERO {
            (low, high) = (T::ONE - (T::of(UNSEEN_HITS) / ess).at_least(T::EPSILON), T::ONE);
        }
        Self { probability, low, high, ess, rhat }
    }

    /// Whether the probability exceeds `threshold` by three standard errors.
    ///
    /// That is stricter than the 95% interval, so that it can be asked again as a run grows.
    pub fn is_clearly_above(&self, threshold: T) -> bool {
        wilson(self.probability, self.ess, T::of(Z_CLEAR)).0 > threshold
    }

    /// Whether the probability falls short of `threshold` by three standard errors.
    pub fn is_clearly_below(&self, threshold: T) -> bool {
        wilson(self.probability, self.ess, T::of(Z_CLEAR)).1 < threshold
    }
}

/// Wilson's score interval, of `z` standard errors, for a share `p` of `ess` independent draws.
fn wilson<T: Float>(p: T, ess: T, z: T) -> (T, T) {
    // Hits come in clumps of uneven size, and a few clumps tend to flatter the ESS: widen for it.
    let few = T::of(FEW_HITS) / (T::of(FEW_HITS) + p * (T::ONE - p) * ess);
    let pull = T::of(0.5) * z * z * (T::ONE + few) / ess;
    let half_width = math::sqrt(pull * (T::of(2.0) * p * (T::ONE - p) + pull));
    let end = |half_width| (p + pull + half_width) / (T::ONE + pull + pull);
    (end(-half_width).at_least(T::ZERO), end(half_width).at_most(T::ONE))
}

/// One line, with four decimals unless a precision is given.
impl<T: Float> fmt::Display for Chance<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [p, low, high] = [self.probability, self.low, self.high].map(T::to_f64);
        let digits = f.precision().unwrap_or(4);
        if p == 0.0 {
            write!(f, "below {high:.1e}")
        } else if p == 1.0 {
            write!(f, "within {:.1e} of 1", 1.0 - low)
        } else {
            write!(f, "{p:.digits$} ({low:.digits$} to {high:.digits$})")
        }
    }
}
