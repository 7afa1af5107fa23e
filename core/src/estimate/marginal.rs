//! Everything that is kept about one parameter.

use super::{Estimate, Pool};
use crate::chain::Step;
use crate::sink::parts::{BatchMeans, Histogram, Reports, Spread, Sums, Watch};
use crate::sink::sink;
use crate::{Float, Problem};

/// How many draws go into a fingerprint, and how each fades the moves before it. Both are chosen, and
/// snapshots depend on them.
pub(super) const OPENING: u64 = 256;
const FADE: f64 = 0.99;

/// One parameter's part of a [`Summary`](super::Summary), and a sink for a single float.
///
/// It holds all that an estimate needs, so code that does not know the number of parameters can
/// estimate from it, and [`Pool`] it with others.
///
/// ```
/// use chainless::{Problem, estimate::Marginal};
///
/// let mut marginal = Marginal::new();
/// for x in [3.0, 1.0, 2.0] {
///     marginal.push(x);
/// }
/// assert_eq!(marginal.quantile(0.5), Some(2.0));
/// assert_eq!(marginal.estimate(), Err(Problem::TooFewDraws));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Marginal<T> {
    pub(super) watch: Watch,
    pub(super) sums: Sums<T>,
    pub(super) batch_means: BatchMeans<T>,
    pub(super) spread: Spread<T>,
    pub(super) histogram: Histogram<T>,
    pub(super) first: T,
    pub(super) last: T,
    /// A mix of the opening moves, which two chains share only if they share a random stream.
    pub(super) fingerprint: T,
    /// What the kernel reported in the steps where it named this parameter.
    pub(super) blame: Reports,
}

impl<T: Float> Marginal<T> {
    /// No draws yet.
    pub const fn new() -> Self {
        Self {
            watch: Watch::EMPTY,
            sums: Sums::EMPTY,
            batch_means: BatchMeans::EMPTY,
            spread: Spread::EMPTY,
            histogram: Histogram::EMPTY,
            first: T::ZERO,
            last: T::ZERO,
            fingerprint: T::ZERO,
            blame: Reports::empty(),
        }
    }

    /// Forgets every draw.
    pub fn clear(&mut self) {
        self.watch = Watch::EMPTY;
        self.sums = Sums::EMPTY;
        self.batch_means = BatchMeans::EMPTY;
        self.spread = Spread::EMPTY;
        self.histogram.clear();
        self.blame = Reports::empty();
        [self.first, self.last, self.fingerprint] = [T::ZERO; 3];
    }

    /// Adds a draw that came from no chain.
    pub fn push(&mut self, x: T) {
        record(core::slice::from_mut(self), &[x], &Step::PUSHED);
    }

    /// How many draws there have been.
    pub fn count(&self) -> u64 {
        self.watch.count
    }

    /// The estimate, if this parameter's own diagnostics pass.
    pub fn estimate(&self) -> Result<Estimate<T>, Problem> {
        Pool::of(self).estimate(0)
    }

    /// The estimate unchecked; what is undefined is NaN.
    pub fn provisional(&self) -> Estimate<T> {
        Pool::of(self).provisional(0)
    }

    /// The value with a share `p` of the draws below it, unchecked.
    pub fn quantile(&self, p: T) -> Option<T> {
        Pool::of(self).quantile(0, p)
    }

    /// The work that only some draws need, done before [`add`](Self::add).
    #[inline]
    fn prepare(&mut self, x: T, count: u64) {
        if Spread::<T>::is_due(count) {
            self.spread.take(&self.sums, count);
        }
        if Sums::<T>::is_due(count) {
            self.sums.open(x, count);
        }
        if count == 0 {
            self.first = x;
        } else if count < OPENING {
            self.fingerprint = self.fingerprint * T::of(FADE) + (x - self.last);
        }
    }

    #[inline]
    fn add(&mut self, x: T) {
        self.last = x;
        self.sums.add(x);
        self.batch_means.add(x);
        self.histogram.add(x);
    }
}

/// Gives each marginal its coordinate of a draw.
#[inline]
pub(super) fn record<T: Float>(marginals: &mut [Marginal<T>], draw: &[T], step: &Step) {
    let Some(count) = marginals.first().map(Marginal::count) else {
        return;
    };
    if Spread::<T>::is_due(count) || count < OPENING {
        core::hint::cold_path();
        for (marginal, &x) in marginals.iter_mut().zip(draw) {
            marginal.prepare(x, count);
        }
    }
    if let Some(named) = step.status.parameter.and_then(|i| marginals.get_mut(usize::from(i))) {
        named.blame |= Reports::of(step);
    }
    let mut differs = false;
    for (marginal, &x) in marginals.iter_mut().zip(draw) {
        differs |= marginal.last != x;
        marginal.add(x);
    }
    if let [first, others @ ..] = marginals {
        let mut watch = first.watch;
        watch.observe(step, differs);
        first.watch = watch;
        others.iter_mut().for_each(|other| other.watch = watch);
    }
}

impl<T> AsRef<[Self]> for Marginal<T> {
    fn as_ref(&self) -> &[Self] {
        core::slice::from_ref(self)
    }
}

sink!([T: Float] Marginal<T>, T, |marginal, &x, step| {
    record(core::slice::from_mut(marginal), &[x], step)
});
