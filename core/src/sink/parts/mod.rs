//! The estimators that sinks and summaries are built from.

mod batch_means;
mod cell;
mod histogram;
mod ranks;
mod reports;
mod scatter;
mod spread;
mod stored;
mod sums;
pub(crate) mod valley;
mod verdict;
mod watch;

pub(crate) use batch_means::BatchMeans;
pub(crate) use histogram::Histogram;
pub(crate) use ranks::Ranks;
pub(crate) use reports::Reports;
pub(crate) use scatter::Scatter;
pub(crate) use spread::Spread;
pub(crate) use sums::{Product, Sums, unbiased};
pub(crate) use verdict::{Verdict, chance_limit, is_disagreement, is_enough};
pub(crate) use watch::Watch;

use crate::Float;

/// A count as a float, without the runtime's 64-bit conversion.
// It has many callers, and none is in a hurry.
#[inline(never)]
pub(crate) fn real<T: Float>(count: u64) -> T {
    T::from_u32((count >> 32) as u32) * T::of(4_294_967_296.0) + T::from_u32(count as u32)
}
