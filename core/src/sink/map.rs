//! Functions of the draws.

use crate::Sink;
use crate::chain::Step;

/// Gives a sink a function of each draw, with all that the chain said about the step.
///
/// Into a [`Summary`](crate::Summary) that estimates E\[f(X)\], and it lets a struct state feed
/// sinks that take arrays. It keeps nothing, so it is passed by value or by `&mut` alike.
///
/// ```
/// use chainless::sink::{Map, Moments};
/// use chainless::{Sink, chain::Step};
///
/// let mut power = Moments::new();
/// let mut sink = Map::new(|&[volts, amps]: &[f32; 2]| [volts * amps], &mut power);
/// sink.record(&[5.0, 0.5], &Step::PUSHED);
/// assert_eq!(power.mean(0), Some(2.5));
/// ```
#[derive(Clone, Debug)]
pub struct Map<F, K> {
    function: F,
    sink: K,
}

impl<F, K> Map<F, K> {
    /// Feeds `sink` with `function` of each draw.
    pub const fn new(function: F, sink: K) -> Self {
        Self { function, sink }
    }
}

impl<S, U, F: FnMut(&S) -> U, K: Sink<U>> Sink<S> for Map<F, K> {
    #[inline]
    fn record(&mut self, draw: &S, step: &Step) {
        // The kernel's coordinates are not those that the sink sees.
        let mut step = *step;
        step.status.parameter = None;
        self.sink.record(&(self.function)(draw), &step);
    }
}

sink!(for [S, U, F: FnMut(&S) -> U, K: Sink<U>] Map<F, K>, S,
    |map, draw, step| Map::record(map, draw, step));
