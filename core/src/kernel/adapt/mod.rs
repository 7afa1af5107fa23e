//! The pieces that learn in warm-up.
//!
//! | Piece | Learns | For |
//! |---|---|---|
//! | [`optimise`] | where the posterior is, and its rough scales | every kernel that tunes itself |
//! | [`adaptation`] | one location and scale, from the draws | the walk, slice sampling, HMC and NUTS |
//! | [`metric`] | a scale, from gradients | HMC and NUTS |
//! | [`mixture`] | an approximation of the whole posterior | the default kernel |
//! | [`mode_search`] | whether there are other modes, or tails that the mixture leaves out | the default kernel |
//! | [`rounding`] | whether rounding has spoiled the density | the default kernel |
//!
//! None of them has to preserve the target: a sampler uses what they have learnt as fixed settings.
//!
//! A constant that is marked *fitted*, here or in a sampler, has no derivation. It was chosen by
//! trial on the models in `tests/support/src/posteriors`, and bears on speed or on how often a run
//! is refused, not on what distribution the chain samples.

pub(super) mod adaptation;
pub(super) mod location_scale;
pub(super) mod metric;
pub(super) mod mixture;
pub(super) mod mode_search;
pub(super) mod optimise;
pub(super) mod rounding;
mod scale;

pub use scale::Scale;
