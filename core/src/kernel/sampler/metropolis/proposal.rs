//! Proposals: the moves that Metropolis–Hastings tries.

use crate::{DefaultRng, Error, Float};

/// A way to suggest the next state `S` for [`Metropolis`](super::Metropolis), where `T` is the
/// float type of the target's log-density.
///
/// Any closure from `(&S, &mut R)` to `(S, T)` is a proposal.
///
/// ```
/// use chainless::kernel::Proposal;
/// use chainless::variate::{DefaultRng, generator};
///
/// /// Jumps between mirror-image solutions.
/// struct Mirror;
///
/// impl Proposal<f32, f32> for Mirror {
///     fn propose(&mut self, from: &f32, _: &mut DefaultRng) -> (f32, f32) {
///         (-from, 0.0)
///     }
/// }
/// assert_eq!(Mirror.propose(&2.0, &mut generator(1)), (-2.0, 0.0));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot propose states of type `{S}`",
    note = "give a closure to `Metropolis::from_fn`, and have it return `(new_state, log_hastings)`"
)]
pub trait Proposal<S, T, R = DefaultRng> {
    /// Draws a state y given the current state x, and returns it with ln q(y, x) − ln q(x, y).
    ///
    /// q(x, y) is the density of proposing y from x, so a symmetric proposal returns 0. A ratio
    /// that is not finite rejects the move without evaluating the target.
    fn propose(&mut self, from: &S, rng: &mut R) -> (S, T);

    /// Refuses bad settings, or a start that the proposal could not leave.
    fn check(&self, start: &S) -> Result<(), Error> {
        let _ = start;
        Ok(())
    }
}

impl<S, T, R, F: FnMut(&S, &mut R) -> (S, T)> Proposal<S, T, R> for F {
    #[inline]
    fn propose(&mut self, from: &S, rng: &mut R) -> (S, T) {
        self(from, rng)
    }
}

/// The log Hastings ratio of a symmetric move. The optimiser drops an addition of −0, but not of +0.
#[inline]
pub(super) fn symmetric<T: Float>() -> T {
    -T::ZERO
}
