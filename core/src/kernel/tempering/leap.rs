//! Crossing the valleys that heat cannot fill.
//!
//! Heavy tails soak up a ladder's heat, so it ends before a light-tailed parameter has widened much.
//! No knee can help: among states of any one likelihood, those far out in the tails outnumber those
//! in the valley. So the hottest state leaps over instead.

use super::Tempering;
use super::tempered::{Tempered, Terms};
use crate::kernel::Kernel;
use crate::{Float, Rng, Target, math, variate};

/// Moves a few coordinates by a multiple of the gap between two other states, which sets their scales.
///
/// One time in four the multiple is 1, which joins the modes of the two. Otherwise it is up to 90.
pub(in crate::kernel) fn leap<T: Float, const N: usize>(
    state: &mut [T; N],
    [a, b]: [&[T; N]; 2],
    rng: &mut impl Rng,
) {
    let reach = math::exp((T::of(6.0) * variate::unit::<T>(rng) - T::of(1.5)).at_least(T::ZERO));
    let multiple = if rng.next_u32() >> 31 == 0 { reach } else { -reach };
    let chosen = variate::below(rng, N as u32);
    for (((x, &a), &b), axis) in state.iter_mut().zip(a).zip(b).zip(0..N as u32) {
        if axis == chosen || variate::below(rng, N as u32 + 1) == 0 {
            *x += multiple * (a - b);
        }
    }
}

impl<K, S: Clone, T: Float, const M: usize> Tempering<K, S, T, M> {
    /// Offers the hottest state a leap. The states that guide it stand still, so it is symmetric.
    pub(super) fn offer_leap<D: Target<S, Float = T>, R: Rng>(
        &mut self,
        target: &mut D,
        rng: &mut R,
    ) where
        K: for<'a> Kernel<S, Tempered<'a, D, T>, R>,
    {
        let [.., Some(a), Some(b), Some(top)] = self.replicas.as_mut_slice() else { return };
        let (mut state, heat) = (top.state().clone(), self.ladder.heats[M - 1]);
        let guides = [a.state(), b.state()];
        if self.kernels[M - 1].leap(&mut state, guides, &mut Tempered::at(target, heat), rng) {
            let terms = Terms::at(&state, target);
            if variate::log_chance(rng, terms.density(heat) - top.terms.density(heat)) {
                top.place(&state, terms, heat);
            }
        }
    }
}
