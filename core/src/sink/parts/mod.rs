//! The estimators that sinks and summaries are built from.

mod cell;
mod digest;
mod ladder;
mod ranks;
mod reports;
mod stored;
mod sums;
mod verdict;
mod watch;

pub(crate) use digest::Digest;
pub(crate) use ladder::Ladder;
pub(crate) use ranks::Ranks;
pub(crate) use reports::Reports;
pub(crate) use sums::{Product, Sums, Wide, unbiased};
pub(crate) use verdict::{Verdict, is_enough};
pub(crate) use watch::Watch;

use crate::Float;

/// A count as a float, without the runtime's 64-bit conversion.
#[inline(never)]
pub(crate) fn real<T: Float>(count: u64) -> T {
    T::from_u32((count >> 32) as u32) * T::of(4_294_967_296.0) + T::from_u32(count as u32)
}
