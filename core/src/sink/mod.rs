//! Accumulators that take draws in fixed memory.
//!
//! Pass `&mut` of one to [`Chain::sample`](crate::Chain::sample), or a tuple of several. Each has
//! a `const fn new` and a `clear`. Most programs want the ready-made [`Summary`](crate::Summary).
//!
//! | For | Use | Checked |
//! |---|---|---|
//! | means and variances | [`Moments`], [`Covariance`] | no |
//! | quantiles | [`Quantiles`] | no |
//! | how well the chain mixes | [`Ess`], [`Autocorrelation`], [`Acceptance`] | no |
//! | a discrete variable, or an event | [`Counts`], [`Probability`], [`CountPool`] | yes |
//! | the weight, centre and spread of each mode | [`Modes`] | yes |
//! | the draws themselves | [`Best`], [`Trace`] | no |
//! | a function of the draws, or fewer of them | [`Map`], [`Thin`] | |

/// Makes `&mut` of an accumulator a sink, since a blanket implementation would collide with
/// closures, and makes its `new` the default. The `for` form adds a further type of draw.
macro_rules! sink {
    (for [$($generics:tt)*] $sink:ty, $state:ty, |$this:ident, $draw:pat_param, $step:pat_param| $body:expr) => {
        impl<$($generics)*> $crate::Sink<$state> for &mut $sink {
            #[inline(always)]
            fn record(&mut self, $draw: &$state, $step: &$crate::chain::Step) {
                let $this = &mut **self;
                $body
            }
        }
    };
    ([$($generics:tt)*] $sink:ty, $($rest:tt)*) => {
        sink!(for [$($generics)*] $sink, $($rest)*);

        impl<$($generics)*> Default for $sink {
            fn default() -> Self {
                Self::new()
            }
        }
    };
}
pub(crate) use sink;

mod acceptance;
mod autocorrelation;
mod best;
mod chance;
mod count_pool;
mod counts;
mod covariance;
mod ess;
mod map;
mod modes;
mod moments;
pub(crate) mod parts;
mod probability;
mod quantiles;
mod stored;
mod thin;
mod trace;

pub use acceptance::Acceptance;
pub use autocorrelation::Autocorrelation;
pub use best::Best;
pub use chance::Chance;
pub use count_pool::CountPool;
pub use counts::Counts;
pub use covariance::Covariance;
pub use ess::Ess;
pub use map::Map;
pub use modes::{Mode, Modes};
pub use moments::Moments;
pub use probability::Probability;
pub use quantiles::Quantiles;
pub use thin::Thin;
pub use trace::Trace;
