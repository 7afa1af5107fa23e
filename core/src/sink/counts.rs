//! The distribution of a discrete variable.

use super::parts::{Verdict, Watch, real};
use super::{Chance, CountPool, Ess};
use crate::chain::Step;
use crate::{Float, Problem};

/// How often a discrete variable took each value in `0..K`, and how far that can be trusted.
///
/// It takes draws of `bool` or any integer type; [`Map`](super::Map) picks one out of a larger
/// state. Other values are counted as [`outside`](Self::outside). It needs 12 K bytes, and 552
/// more in `f32`.
///
/// A value that never changes says nothing of how fast the chain mixes, so the errors also draw on
/// a *witness*: the log-density, or `w` if the draws are pairs `(value, w)`. Pure Gibbs has no
/// log-density, so give it a witness, such as the parameter that the value depends on. Without
/// one, a constant is refused. [`CountPool`] reads several chains as one.
///
/// ```
/// use chainless::{sink::Counts, variate};
///
/// let mut rng = variate::generator(1);
/// let mut counts = Counts::<f32, 3>::new();
/// for _ in 0..4_000 {
///     counts.push([0, 1, 1, 1, 1, 1, 2, 2, 2][variate::below(&mut rng, 9) as usize]);
/// }
/// assert_eq!(counts.mode()?, 1);
/// assert!(counts.probability(1)?.is_clearly_above(0.5));
/// assert!(counts.credible_set(0.8)?.eq([1, 2]));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Counts<T, const K: usize> {
    pub(super) counts: [u64; K],
    /// How often the chain arrived at each value from another.
    pub(super) arrivals: [u32; K],
    pub(super) outside: u64,
    pub(super) last: u32,
    pub(super) last_witness: T,
    pub(super) watch: Watch,
    pub(super) value: Ess<T, 1>,
    pub(super) witness: Ess<T, 1>,
}

impl<T: Float, const K: usize> Counts<T, K> {
    /// No draws yet.
    pub const fn new() -> Self {
        Self {
            counts: [0; K],
            arrivals: [0; K],
            outside: 0,
            last: 0,
            last_witness: T::ZERO,
            watch: Watch::EMPTY,
            value: Ess::new(),
            witness: Ess::new(),
        }
    }

    /// Forgets every draw.
    pub fn clear(&mut self) {
        self.counts.fill(0);
        self.arrivals.fill(0);
        (self.outside, self.last, self.last_witness) = (0, 0, T::ZERO);
        self.watch = Watch::EMPTY;
        self.value.clear();
        self.witness.clear();
    }

    /// Adds a draw that came from no chain.
    pub fn push(&mut self, value: usize) {
        self.add(Some(value), None, &Step::PUSHED);
    }

    pub(super) fn add(&mut self, value: Option<usize>, witness: Option<T>, step: &Step) {
        let index = value.map_or(K, |value| value.min(K));
        let arrived = core::mem::replace(&mut self.last, index as u32) != index as u32;
        let count = self.counts.get_mut(index).unwrap_or(&mut self.outside);
        if let Some(arrivals) = self.arrivals.get_mut(index) {
            *arrivals = arrivals.saturating_add((arrived || *count == 0).into());
        }
        *count = count.wrapping_add(1);
        self.value.push(&[T::from_u32(index as u32)]);
        let witness = witness.or(step.log_density());
        self.watch.observe(step, arrived || witness.is_some_and(|w| w != self.last_witness));
        if let Some(witness) = witness {
            self.last_witness = witness;
            self.witness.push(&[witness]);
        }
    }

    /// How many draws there have been.
    pub fn count(&self) -> u64 {
        self.watch.count
    }

    /// How many had each value, unchecked.
    pub fn counts(&self) -> &[u64; K] {
        &self.counts
    }

    /// How many were negative, or `K` or more.
    pub fn outside(&self) -> u64 {
        self.outside
    }

    /// The probability of `value`, if the diagnostics pass.
    pub fn probability(&self, value: usize) -> Result<Chance<T>, Problem> {
        CountPool::of(self).probability(value)
    }

    /// The commonest value, or the lowest of those that tie, if the diagnostics pass.
    pub fn mode(&self) -> Result<usize, Problem> {
        CountPool::of(self).mode()
    }

    /// The fewest values that hold a share `mass` of the draws, with any ties, in rising order.
    ///
    /// A `mass` above 1 or NaN is read as 1. It takes time in K².
    pub fn credible_set(&self, mass: T) -> Result<impl Iterator<Item = usize>, Problem> {
        CountPool::of(self).credible_set(mass)
    }

    /// Checks what this chain shows by itself.
    pub(super) fn check(&self, verdict: &mut Verdict) {
        self.watch.check::<T>(verdict);
        let witnessed = self.witness.moments();
        let is_spoilt = witnessed.count() > 0 && witnessed.mean(0).is_none();
        verdict.refuse_if(is_spoilt, Problem::NonFiniteDraw);
        let is_constant = self.value.ess(0).is_none();
        verdict.refuse_if(is_constant && self.watch.may_have_a_frozen_block(), Problem::Stuck);
    }

    /// The lower of the value's ESS and the witness's, or `None` if both are constant.
    pub(super) fn ess(&self) -> Option<T> {
        let (value, witness) = (self.value.ess(0), self.witness.ess(0));
        // Until the chain comes back to a value, its stays may be of any length.
        let has_returned = self.arrivals.iter().any(|&arrivals| arrivals > 1);
        let most = if has_returned || witness.is_some() { real(self.count()) } else { T::ONE };
        [value, witness].into_iter().flatten().reduce(T::at_most).map(|ess| ess.at_most(most))
    }
}

impl<T, const K: usize> AsRef<Self> for Counts<T, K> {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl<T: Float, const K: usize> Default for Counts<T, K> {
    fn default() -> Self {
        Self::new()
    }
}

macro_rules! values {
    ($($value:ty),*) => {$(
        sink!(for [T: Float, const K: usize] Counts<T, K>, $value,
            |counts, &value, step| counts.add(value.try_into().ok(), None, step));
        sink!(for [T: Float, const K: usize] Counts<T, K>, ($value, T),
            |counts, &(value, witness), step| counts.add(value.try_into().ok(), Some(witness), step));
    )*};
}

values!(bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
