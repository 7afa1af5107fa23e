//! The check that a finite-state chain can visit every state that has weight.

use super::state_set::StateSet;
use super::{ProposalMatrix, Weights};
use crate::{Error, Float};

pub(super) const NO_SUCH_STATE: Error =
    Error::Argument("the state must be below the number of rows of the proposal matrix");

/// Checks the weights, and that all states of positive weight can be reached from `start`.
///
/// A move is always rejected if it cannot be proposed in reverse, or if it leads to a state of
/// weight 0. An irreducible Q is therefore not enough. The moves that remain work both ways, so
/// one search, which reads each row once, settles it.
pub(super) fn check<T: Float>(
    matrix: &impl ProposalMatrix<T>,
    states: usize,
    weights: &mut impl Weights<Float = T>,
    start: usize,
) -> Result<(), Error> {
    if weights.states().is_some_and(|count| count != states) {
        return Err(Error::Argument(
            "there must be one weight for each row of the proposal matrix",
        ));
    }
    if start >= states {
        return Err(NO_SUCH_STATE);
    }
    let mut unseen = StateSet::EMPTY;
    for state in 0..states {
        let log_weight = weights.log_weight(state);
        if log_weight.is_finite() {
            unseen.insert(state);
        } else if log_weight != T::NEG_INFINITY {
            let state = state as u32;
            return Err(Error::Weight { state });
        }
    }

    let linked = |i, j| matrix.entry(i, j) > T::ZERO && matrix.entry(j, i) > T::ZERO;
    // New weights may give the current state none. The chain then leaves it for good.
    let root = (0..states)
        .find(|&state| unseen.contains(state) && (state == start || linked(start, state)))
        .ok_or(Error::StartOutsideSupport)?;
    unseen.remove_reached(states, |_, state| state == root, linked);
    unseen.first().map_or(Ok(()), |state| {
        let state = state as u32;
        Err(Error::Unreachable { state })
    })
}
