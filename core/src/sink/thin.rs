//! Thinning.

use super::parts::Reports;
use crate::chain::Step;
use crate::{Error, Sink};

/// Passes on one draw in every so many, to spare a slow sink. It never adds information.
///
/// It keeps its place between calls, and passes on the events and doubts of the steps that it drops.
///
/// ```
/// use chainless::{Sink, chain::Step, sink::Thin};
///
/// let (mut thin, mut kept) = (Thin::new(3)?, Vec::new());
/// for x in 1..=7 {
///     // With a chain, this is `chain.sample(steps, thin.feed(sink))`.
///     thin.feed(|x: &i32| kept.push(*x)).record(&x, &Step::PUSHED);
/// }
/// assert_eq!(kept, [3, 6]);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Thin {
    pub(super) every: u32,
    pub(super) dropped: u32,
    pub(super) reports: Reports,
}

impl Thin {
    /// Keeps the last of `every` draws, which must be at least 1.
    pub const fn new(every: u32) -> Result<Self, Error> {
        if every == 0 {
            return Err(Error::Argument("thinning must keep one draw in every 1 or more"));
        }
        Ok(Self { every, dropped: 0, reports: Reports::empty() })
    }

    /// Starts counting again.
    pub fn clear(&mut self) {
        (self.dropped, self.reports) = (0, Reports::empty());
    }

    /// A sink that gives the kept draws to `sink`.
    pub fn feed<S>(&mut self, sink: impl Sink<S>) -> impl Sink<S> {
        Feed(self, sink)
    }
}

struct Feed<'a, K>(&'a mut Thin, K);

impl<S, K: Sink<S>> Sink<S> for Feed<'_, K> {
    #[inline]
    fn record(&mut self, draw: &S, step: &Step) {
        let Self(thin, sink) = self;
        thin.reports |= Reports::of(step);
        thin.dropped = thin.dropped.saturating_add(1);
        if thin.dropped >= thin.every {
            let mut step = *step;
            step.outcome.events = thin.reports.events();
            step.status = step.status.and(thin.reports.status());
            // The sink counts only the draws that are kept.
            step.status.least_draws = step.status.least_draws.div_ceil(thin.every.max(1));
            thin.clear();
            sink.record(draw, &step);
        }
    }
}
