//! Markov kernels: the rules that move a chain from one state to the next.
//!
//! These tune themselves in warm-up: the default [`Auto`], [`AdaptiveWalk`], [`Slice`], and with a
//! gradient [`Nuts`] and [`Hmc`]. You tell [`Metropolis`], [`FiniteState`] and [`Gibbs`] how to move.
//!
//! The rest hold other kernels. A tuple or an array runs them in order, [`RandomScan`] picks one,
//! [`Block`] confines one to part of the state, [`Sweep`] gives one to each element of an array,
//! [`Constrained`] keeps one within bounds, and [`Tempering`] carries one between modes.

mod accept;
mod adaptive;
mod block;
mod constrained;
mod finite;
mod gibbs;
mod hamiltonian;
mod metropolis;
mod outcome;
mod point;
mod proposal;
mod random_scan;
mod sequence;
mod slice;
mod stored;
mod tempering;

pub use accept::Candidate;
pub use adaptive::{AdaptiveWalk, Auto, Shape};
pub use block::{AsArray, Block, Element, Given, Part, Scattered, Span, Sweep};
pub use constrained::{Constrained, Constraint, Unconstrained, disperse_within};
pub use finite::{FiniteState, ProposalMatrix, Weights};
pub use gibbs::{Conditional, Gibbs};
pub use hamiltonian::{Hamiltonian, Hmc, Metric, Nuts};
pub use metropolis::Metropolis;
pub use outcome::{Events, Outcome};
pub use point::Point;
pub use proposal::{Flip, GaussianWalk, Independence, IntegerWalk, Proposal};
pub use random_scan::RandomScan;
pub use sequence::Sequence;
pub use slice::Slice;
pub use tempering::{Annealing, Tempered, Tempering};

use crate::{DefaultRng, Error};

/// A rule for moving a state `S` that leaves the distribution of the target `D` unchanged.
///
/// A kernel asks of `D` only what it needs: a [`Target`](crate::Target) for Metropolis–Hastings,
/// and plain data for Gibbs.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a kernel for states of type `{S}`",
    note = "wrap a proposal in `Metropolis::new` and a conditional in `Gibbs::new`; use `Block` or `Sweep` for part of a state",
    note = "a kernel's length and float type, and the number of any constraints, must be the state's"
)]
pub trait Kernel<S, D, R = DefaultRng> {
    /// Checks the starting point and forgets any tuning.
    fn start(&mut self, point: &mut Point<S>, target: &mut D) -> Result<(), Error> {
        let _ = (point, target);
        Ok(())
    }

    /// Takes one step of a fixed Markov kernel.
    fn step(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome;

    /// Takes one step of warm-up, which may change the kernel and need not preserve the target.
    ///
    /// The length of warm-up is not known: the kernel must be fit to [`step`](Self::step) after
    /// any number of calls.
    #[inline(always)]
    fn tune(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        self.step(point, target, rng)
    }

    /// Whether this kernel tunes itself, and does as well against a wall of −∞ as anywhere else.
    ///
    /// [`Constrained`] may then leave a coordinate in the user's units.
    #[inline(always)]
    fn suits_walls(&self) -> bool {
        false
    }

    /// Which of several states that this kernel keeps was the last to be the chain's.
    ///
    /// [`Tempering`] passes a few states through the chain in turn. If they lie in different modes,
    /// the draws change mode though no state does, and a sink needs this number to tell.
    #[inline(always)]
    fn walker(&self) -> u8 {
        0
    }

    /// Moves `state` far, on the scale of the gap between two `guides`, for [`Tempering`] to accept
    /// or reject. The way back must be as likely. False if this kernel knows no such move.
    #[inline(always)]
    fn leap(&self, state: &mut S, guides: [&S; 2], target: &mut D, rng: &mut R) -> bool {
        let _ = (state, guides, target, rng);
        false
    }

    /// Takes on the conventions of another chain's kernel, so that their draws can be pooled.
    ///
    /// [`Constrained`] reports a periodic value in the same period as its `leader`.
    fn align_with(&mut self, leader: &Self, point: &mut Point<S>)
    where
        Self: Sized,
    {
        let _ = (leader, point);
    }

    /// Learns that the target has changed. The point has already forgotten its density.
    fn retarget(&mut self, point: &mut Point<S>, target: &mut D) {
        let _ = (point, target);
    }
}
