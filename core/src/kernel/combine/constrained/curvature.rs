//! Noticing when a change of variables curves a ridge that is straight in the user's units.
//!
//! A gain and an offset often lie on a thin straight ridge. Taking the logarithm of one of them curves
//! it, and a curved ridge is far harder to sample than a wall. So early in warm-up the density is probed
//! midway between two draws. If the way between them is a valley in unconstrained coordinates and not in
//! the user's units, the coordinates across which the ridge is thin get the identity transform. The test
//! is this library's own.

use super::{Turn, Unconstrained};
use crate::{Float, Target};

/// The way between two draws is a valley if its middle is this far below both. A log-concave density has none.
const VALLEY: f64 = 0.5;
/// A ridge is thin across an axis if a quarter of that way along the axis loses this much. Fitted.
const THIN: f64 = 2.5;
/// The earlier draw is kept for this many rounds, so that the chain has time to leave it. Fitted.
const ROUNDS_KEPT: u32 = 8;

#[derive(Clone, Debug)]
pub(super) struct CurvatureProbe<T, const N: usize> {
    /// Warm-up steps so far.
    pub(super) clock: u32,
    /// An earlier draw, and its log-density. Like all places here, it is in unconstrained coordinates.
    pub(super) earlier: [T; N],
    pub(super) earlier_log_density: T,
    /// Midway from there to a later draw, in the user's units and in unconstrained ones.
    pub(super) straight: [T; N],
    pub(super) curved: [T; N],
    /// The log-density that the next probe is compared with, or NaN once this round has found nothing.
    pub(super) threshold: T,
    pub(super) thin: [bool; N],
}

impl<T: Float, const N: usize> CurvatureProbe<T, N> {
    pub(super) const NONE: Self = Self {
        clock: 0,
        earlier: [T::ZERO; N],
        earlier_log_density: T::ZERO,
        straight: [T::ZERO; N],
        curved: [T::ZERO; N],
        threshold: T::ZERO,
        thin: [false; N],
    };
    /// Draws whose log-densities differ by more than this are from the climb. Fitted.
    const COMPARABLE: u32 = 6 + N as u32;
    /// The steps in a round, of which the probes take at most N + 2: under a fifth.
    const ROUND: u32 = 8 * N as u32 + 8;
    /// A new transform starts the inner kernel afresh, so it must come early in the advised warm-up.
    pub(super) const END: u32 = 900 * N as u32;

    pub(super) fn is_active(&self) -> bool {
        self.clock < Self::END
    }

    /// Drops what was measured, since the density has changed.
    pub(super) fn forget(&mut self) {
        (self.earlier_log_density, self.threshold, self.thin) = (T::NAN, T::NAN, [false; N]);
    }

    /// Takes note of the chain's place `u`, and perhaps evaluates the density once.
    pub(super) fn step<D: Target<[T; N], Float = T>>(
        &mut self,
        u: &[T; N],
        log_density: T,
        view: &mut Unconstrained<'_, D, T, N>,
    ) -> Turn<N> {
        let (round, turn) = (self.clock / Self::ROUND, (self.clock % Self::ROUND) as usize);
        self.clock = self.clock.saturating_add(1);
        let is_comparable =
            (log_density - self.earlier_log_density).abs() < T::from_u32(Self::COMPARABLE);
        let axis = turn.wrapping_sub(2);
        if axis == N {
            let thin = self.thin;
            if thin.contains(&true) {
                self.forget();
                return Turn::Straighten(thin);
            } else if !is_comparable || round.is_multiple_of(ROUNDS_KEPT) {
                (self.earlier, self.earlier_log_density) = (*u, log_density);
            }
            return Turn::Inner;
        } else if turn == 0 {
            let usable = is_comparable && self.find_midpoints(u, view);
            self.threshold =
                if usable { log_density.at_most(self.earlier_log_density) } else { T::NAN };
        }
        if self.threshold.is_nan() || turn > N + 2 {
            return Turn::Inner;
        }
        if turn == 0 {
            let valley = view.log_density(&self.curved) < self.threshold - T::of(VALLEY);
            self.threshold = if valley { self.threshold } else { T::NAN };
        } else if turn == 1 {
            let crest = view.log_density(&self.straight);
            self.threshold = if crest > self.threshold { crest } else { T::NAN };
        } else if axis < N && view.bijector.is_curved(axis) {
            // A quarter of the way between the draws, along this axis alone.
            let mut place = self.straight;
            place[axis] += T::of(0.5) * (self.earlier[axis] - self.curved[axis]);
            self.thin[axis] = view.log_density(&place) < self.threshold - T::of(THIN);
        } else {
            return Turn::Inner;
        }
        Turn::Taken
    }

    /// False if there are not two different ones.
    fn find_midpoints<D>(&mut self, u: &[T; N], view: &Unconstrained<'_, D, T, N>) -> bool {
        let midway = |a: &[T; N], b: &[T; N]| core::array::from_fn(|i| T::of(0.5) * (a[i] + b[i]));
        let x = midway(&view.bijector.constrain(&self.earlier).0, &view.bijector.constrain(u).0);
        self.curved = midway(&self.earlier, u);
        self.straight = self.curved;
        view.bijector.unconstrain(&x, &mut self.straight).is_ok() && self.straight != self.curved
    }
}
