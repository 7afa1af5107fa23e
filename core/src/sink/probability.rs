//! The probability of an event.

use super::{Chance, CountPool, Counts};
use crate::{Float, Problem};

/// P(event), with an interval that allows for autocorrelation.
///
/// It takes draws of `bool`, or of `(bool, witness)` as [`Counts`] describes.
///
/// ```
/// use chainless::sink::{Map, Probability};
/// use chainless::{Sink, chain::Step, variate};
///
/// let mut too_hot = Probability::new();
/// let mut sink = Map::new(|x: &[f32; 1]| (x[0] > 90.0, x[0]), &mut too_hot);
/// # let mut rng = variate::generator(1);
/// # for _ in 0..4_000 { sink.record(&[variate::unit(&mut rng)], &Step::PUSHED); }
/// // ... after `chain.sample(4_000, sink)`, in which it never was:
/// let chance = too_hot.estimate()?;
/// assert_eq!((chance.probability, chance.high), (0.0, 3.0 / chance.ess));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Probability<T>(pub(super) Counts<T, 2>);

impl<T: Float> Probability<T> {
    /// No draws yet.
    pub const fn new() -> Self {
        Self(Counts::new())
    }

    /// Forgets every draw.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds a draw that came from no chain.
    pub fn push(&mut self, happened: bool) {
        self.0.push(happened.into());
    }

    /// How many draws there have been.
    pub fn count(&self) -> u64 {
        self.0.count()
    }

    /// In how many the event happened, unchecked.
    pub fn hits(&self) -> u64 {
        self.0.counts()[1]
    }

    /// The probability, if the diagnostics pass.
    pub fn estimate(&self) -> Result<Chance<T>, Problem> {
        self.0.probability(1)
    }

    /// The probability from several chains on one target, if they pass the diagnostics and agree.
    ///
    /// ```
    /// use chainless::{sink::Probability, variate};
    ///
    /// let chains = [1, 2].map(|seed| {
    ///     let (mut event, mut rng) = (Probability::<f32>::new(), variate::generator(seed));
    ///     (0..2_000).for_each(|_| event.push(variate::below(&mut rng, 4) == 0));
    ///     event
    /// });
    /// assert!(Probability::pool(&chains)?.ess > 3_000.0);
    /// # Ok::<(), chainless::Error>(())
    /// ```
    pub fn pool(chains: &[Self]) -> Result<Chance<T>, Problem> {
        CountPool::new(chains).probability(1)
    }
}

impl<T> AsRef<Counts<T, 2>> for Probability<T> {
    fn as_ref(&self) -> &Counts<T, 2> {
        &self.0
    }
}

sink!([T: Float] Probability<T>, bool,
    |event, &happened, step| event.0.add(Some(happened.into()), None, step));
sink!(for [T: Float] Probability<T>, (bool, T),
    |event, &(happened, witness), step| event.0.add(Some(happened.into()), Some(witness), step));
