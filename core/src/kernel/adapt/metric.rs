//! Learning the metric of HMC and NUTS from positions and gradients.
//!
//! Each move widens the scale along its change of position, and narrows it along its change of
//! gradient. The two balance, on average, at the scale that brings the posterior nearest to a unit
//! normal in Fisher divergence (Seyboldt, Carlson and Carpenter 2026, "Preconditioning Hamiltonian
//! Monte Carlo by minimizing Fisher divergence"). On a normal they then cancel at every move, so
//! there is no noise to average away; and as both are differences, no location need be known.

use super::Scale;
use super::scale::limited;
use crate::Float;
use crate::vector::squared_length;

/// Learns from a move that changed the position and the gradient by these amounts.
pub(crate) fn learn<T: Float, const N: usize, L: Scale<T, N>>(
    scale: &mut L,
    position_change: &[T; N],
    gradient_change: &[T; N],
    rate: T,
) {
    let (dx, dg) = (scale.whiten(position_change), scale.whiten_gradient(gradient_change));
    let (widening, narrowing) = (squared_length(&dx), squared_length(&dg));
    if !(widening + narrowing).is_finite() {
        return;
    }
    if L::IS_DENSE {
        let gain = limited(rate, widening.at_least(narrowing));
        for (direction, gain) in [(&dx, gain), (&dg, -gain)] {
            scale.rank_one_update(direction, gain, T::ZERO);
        }
    } else {
        for axis in 0..N {
            // One steep side makes dg large, and would starve the long side of a skewed axis.
            // Against −dx · dg alone the scale would be the sd, so this goes halfway to that.
            let widening = dx[axis] * dx[axis];
            let narrowing = T::of(0.5) * dg[axis] * (dg[axis] - dx[axis]);
            let gain = limited(rate, widening.at_least(narrowing));
            scale.stretch(axis, |_| T::ONE + T::of(0.5) * gain * (widening - narrowing));
        }
    }
}
