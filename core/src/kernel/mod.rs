//! Markov kernels: the rules that move a chain from one state to the next.
//!
//! | To | Use |
//! |---|---|
//! | sample with no tuning | [`Auto`], the default; [`AdaptiveWalk`]; [`Slice`] |
//! | sample with a gradient | [`Nuts`], [`Hmc`] |
//! | say yourself how to move | [`Metropolis`], [`FiniteState`], [`Gibbs`] |
//! | run several kernels | a tuple or an array, in order; [`RandomScan`], at random |
//! | move a part of the state | [`Block`], [`Sweep`] |
//! | keep within bounds | [`Constrained`] |
//! | cross between modes | [`Tempering`] |
//! | find the highest mode | [`Annealing`] |
//! | write a kernel | [`Kernel`] |

// Each folder imports only from those before it.

// The trait, and what every kernel works with.
mod base;

// The pieces that learn in warm-up.
mod adapt;

// Kernels that move the state.
mod sampler;

// Kernels that hold other kernels.
mod combine;

pub use adapt::optimise::Annealing;
pub use base::{Candidate, Doubts, Events, Kernel, Notice, Outcome, Phase, Point, Status};
pub use combine::block::{Block, Given, Sweep};
pub use combine::constrained::{Constrained, Constraint, disperse_within};
pub use combine::random_scan::RandomScan;
pub use combine::tempering::Tempering;
pub use sampler::adaptive_walk::AdaptiveWalk;
pub use sampler::auto::Auto;
pub use sampler::finite::{FiniteState, ProposalMatrix, Weights};
pub use sampler::gibbs::{Conditional, Gibbs};
pub use sampler::hamiltonian::{Hmc, Nuts};
pub use sampler::metropolis::{
    Flip, GaussianWalk, Independence, IntegerWalk, Metropolis, Proposal,
};
pub use sampler::slice::Slice;

/// Types that appear in the kernels' signatures, and that a program seldom has to name.
pub mod plumbing {
    pub use super::adapt::Scale;
    pub use super::base::{DifferentialMove, SharedPeriod};
    pub use super::combine::block::{AsArray, Element, Part, Scattered, Span};
    pub use super::combine::constrained::Unconstrained;
    pub use super::combine::sequence::Sequence;
    pub use super::sampler::hamiltonian::Hamiltonian;
    pub use crate::target::tempered::Tempered;
}

#[doc(hidden)]
pub use plumbing::*;
