//! Noticing when a change of variables bends the posterior.
//!
//! A gain and an offset often lie on a thin straight ridge. Taking the logarithm of one of them
//! curves it, and a curved ridge is far harder to sample than a wall. So early in warm-up the density
//! is probed midway between two draws. If the way between them is a valley in free coordinates and
//! not in the user's units, the coordinates across which the ridge is thin are left in those units.

use super::Unconstrained;
use crate::{Float, Target};

#[derive(Clone, Debug)]
pub(super) struct Bends<T, const N: usize> {
    /// Warm-up steps so far.
    pub(super) clock: u32,
    /// An earlier draw, and its log-density. Like all places here, it is in free coordinates.
    pub(super) anchor: [T; N],
    pub(super) anchor_height: T,
    /// Midway from there to a later draw, in the user's units and in free ones.
    pub(super) straight: [T; N],
    pub(super) curved: [T; N],
    /// The log-density that the next probe is compared with, or NaN once this round has found nothing.
    pub(super) mark: T,
    pub(super) thin: [bool; N],
}

/// What a step of warm-up is to be used for.
pub(super) enum Turn<const N: usize> {
    /// The inner kernel's.
    Free,
    /// A probe has used the step's evaluation.
    Taken,
    /// These coordinates should be sampled in the user's units.
    Straighten([bool; N]),
}

impl<T: Float, const N: usize> Bends<T, N> {
    pub(super) const NONE: Self = Self {
        clock: 0,
        anchor: [T::ZERO; N],
        anchor_height: T::ZERO,
        straight: [T::ZERO; N],
        curved: [T::ZERO; N],
        mark: T::ZERO,
        thin: [false; N],
    };
    const ROUND: u32 = 8 * N as u32 + 8;
    /// Straightening starts the inner kernel afresh, so it must come early in warm-up.
    pub(super) const END: u32 = 900 * N as u32;

    /// Drops what was measured, since the density has changed.
    pub(super) fn forget(&mut self) {
        (self.anchor_height, self.mark, self.thin) = (T::NAN, T::NAN, [false; N]);
    }

    /// Takes note of the chain's place `u`, and perhaps evaluates the density once.
    pub(super) fn step<D: Target<[T; N], Float = T>>(
        &mut self,
        u: &[T; N],
        height: T,
        view: &mut Unconstrained<'_, D, T, N>,
    ) -> Turn<N> {
        if self.clock >= Self::END {
            return Turn::Free;
        }
        let (round, phase) = (self.clock / Self::ROUND, (self.clock % Self::ROUND) as usize);
        self.clock += 1;
        // Draws at very different heights are from the climb, and say nothing of the posterior.
        let level = (height - self.anchor_height).abs() < T::from_u32(6 + N as u32);
        let axis = phase.wrapping_sub(2);
        if axis == N {
            let thin = self.thin;
            if thin.contains(&true) {
                self.forget();
                return Turn::Straighten(thin);
            } else if !level || round.is_multiple_of(8) {
                (self.anchor, self.anchor_height) = (*u, height);
            }
            return Turn::Free;
        } else if phase == 0 {
            let usable = level && self.find_midpoints(u, view);
            self.mark = if usable { height.at_most(self.anchor_height) } else { T::NAN };
        }
        if self.mark.is_nan() || phase > N + 2 {
            return Turn::Free;
        }
        if phase == 0 {
            let valley = view.log_density(&self.curved) < self.mark - T::of(0.5);
            self.mark = if valley { self.mark } else { T::NAN };
        } else if phase == 1 {
            let crest = view.log_density(&self.straight);
            self.mark = if crest > self.mark { crest } else { T::NAN };
        } else if axis < N && view.chart.is_curved(axis) {
            // A quarter of the way between the draws, along this axis alone.
            let mut place = self.straight;
            place[axis] += T::of(0.5) * (self.anchor[axis] - self.curved[axis]);
            self.thin[axis] = view.log_density(&place) < self.mark - T::of(2.5);
        } else {
            return Turn::Free;
        }
        Turn::Taken
    }

    /// False if there are not two different ones.
    fn find_midpoints<D>(&mut self, u: &[T; N], view: &Unconstrained<'_, D, T, N>) -> bool {
        let midway = |a: &[T; N], b: &[T; N]| core::array::from_fn(|i| T::of(0.5) * (a[i] + b[i]));
        let x = midway(&view.chart.constrain(&self.anchor).0, &view.chart.constrain(u).0);
        self.curved = midway(&self.anchor, u);
        self.straight = self.curved;
        view.chart.free(&x, &mut self.straight).is_ok() && self.straight != self.curved
    }
}
