//! Noticing when a logarithm or a logit rounds a value too coarsely.
//!
//! A curved map measures a value from its bound, so the value moves in steps of about ε times the
//! distance to that bound. With a bound of 10⁶ those are 0.1 in `f32`, however near 0 the value is. A
//! straight map has no such steps, and a bound that is far enough to cause them is thousands of
//! standard deviations away, where a wall does no harm even to a gradient sampler.
//!
//! A start that would itself be rounded badly gets a straight map at once. After that, warm-up takes a
//! second difference of the log-density over a few such steps, now and then. It shows how narrow the
//! posterior is along an axis even while the chain is stuck. The test is this library's own.

use super::bijector::{Bijector, Map};
use super::{Turn, Unconstrained};
use crate::kernel::base::{Phase, Point};
use crate::{Float, Target};

/// A map is too coarse if one sd is fewer than this many of its steps. Chosen: 4 would serve the mean.
const STEPS_PER_SD: f64 = 32.0;
/// It is left alone unless its steps are this many times those of the value's own float. Chosen.
const LEAST_GAIN: f64 = 4.0;
/// A start is spoiled if it is fewer than this many steps from 0. Chosen.
const STEPS_PER_START: f64 = 1024.0;
/// A second difference must also pass this share of the log-density, which is huge on the climb. Chosen.
const CLIMB_MARGIN: f64 = 1e-3;
/// A linear map is given up where the curved one's slope is this many times more or less. Chosen.
const SLOPE_DRIFT: f64 = 2.0;
/// Coordinates smaller than this leave a kernel too little room to square its scales. Chosen.
const LEAST_COORDINATE: f64 = 1e-10;
/// The first round comes at this step of warm-up, and the rest at each doubling of it.
const FIRST_ROUND: u32 = 16;

#[derive(Clone, Debug)]
pub(super) struct ResolutionProbe<T, const N: usize> {
    /// The warm-up steps since the start or new data, apart from those of the rounds.
    pub(super) clock: u32,
    /// 0 between rounds. A round tries all the axes together in turn 1, which is enough to clear most
    /// posteriors, and then axis i alone in turn i + 2.
    pub(super) turn: u32,
    /// The log-density at the chain's place, and ahead of it. The first is NaN until both are known.
    pub(super) centre: T,
    pub(super) ahead: T,
    pub(super) coarse: [bool; N],
}

impl<T: Float, const N: usize> ResolutionProbe<T, N> {
    pub(super) const NEW: Self =
        Self { clock: 0, turn: 0, centre: T::ZERO, ahead: T::ZERO, coarse: [false; N] };

    /// Counts a step of warm-up, and says whether it belongs to a round.
    #[inline]
    pub(super) fn is_due(&mut self) -> bool {
        if self.turn == 0 {
            self.clock = self.clock.saturating_add(1);
            if self.clock.is_power_of_two() && self.clock >= FIRST_ROUND {
                (self.turn, self.centre, self.coarse) = (1, T::NAN, [false; N]);
            }
        }
        self.turn > 0
    }

    /// Takes all the steps that are left of a round, at most 2 N + 3.
    pub(super) fn finish<D: Target<[T; N], Float = T>>(
        &mut self,
        x: &[T; N],
        point: &mut Point<[T; N]>,
        view: &mut Unconstrained<'_, D, T, N>,
    ) -> Turn<N> {
        let mut turns = (0..2 * N + 3).map(|_| self.step(x, point, view));
        turns.find(|turn| !matches!(turn, Turn::Taken)).unwrap_or(Turn::Inner)
    }

    /// Goes on with a round, at the unconstrained `point` whose values are `x`. It evaluates the
    /// density once if the point's is known.
    #[cold]
    pub(super) fn step<D: Target<[T; N], Float = T>>(
        &mut self,
        x: &[T; N],
        point: &mut Point<[T; N]>,
        view: &mut Unconstrained<'_, D, T, N>,
    ) -> Turn<N> {
        let (centre, u) = (point.log_density(view), point.position());
        let (maps, slopes) = (&view.bijector.maps, view.bijector.curved_slopes(x));
        let suspects: [bool; N] = core::array::from_fn(|i| {
            let own_step = T::EPSILON * x[i].abs();
            maps[i] == Map::Curved && slopes[i] * step_at(u[i]) > T::of(LEAST_GAIN) * own_step
        });
        // An axis that a straight map could not improve needs no turn.
        let first = (self.turn as usize).saturating_sub(2);
        let next = (first..N).find(|&i| suspects.get(i) == Some(&true) && centre.is_finite());
        let Some(axis) = next else {
            return self.end_round(maps, &slopes);
        };
        let is_together = self.turn == 1;
        let is_ahead = centre != self.centre;
        let length = if is_ahead { T::of(STEPS_PER_SD) } else { -T::of(STEPS_PER_SD) };
        let mut place = *u;
        for (i, (u, is_suspect)) in place.iter_mut().zip(suspects).enumerate() {
            if i == axis || is_together && is_suspect {
                *u += length * step_at(*u);
            }
        }
        let log_density = view.log_density(&place).at_least(T::NEG_INFINITY);
        if is_ahead {
            (self.centre, self.ahead) = (centre, log_density);
            return Turn::Taken;
        }
        // For a normal, this is the squared length of the move in sds.
        let bend = (centre - self.ahead) + (centre - log_density);
        let is_coarse = bend > T::ONE + T::of(CLIMB_MARGIN) * centre.abs();
        self.centre = T::NAN;
        if is_together {
            self.turn = if is_coarse { 2 } else { N as u32 + 2 };
        } else if let Some(coarse) = self.coarse.get_mut(axis) {
            (*coarse, self.turn) = (is_coarse, axis as u32 + 3);
        }
        Turn::Taken
    }

    fn end_round(&mut self, maps: &[Map<T>; N], slopes: &[T; N]) -> Turn<N> {
        self.turn = 0;
        let has_drifted = |i: usize| {
            matches!(maps[i], Map::Linear(slope)
                if slope.at_least(slopes[i]) > T::of(SLOPE_DRIFT) * slope.at_most(slopes[i]))
        };
        let drifted = core::array::from_fn(has_drifted);
        if self.coarse.contains(&true) {
            Turn::Straighten(self.coarse)
        } else if drifted.contains(&true) {
            Turn::Curve(drifted)
        } else {
            Turn::Inner
        }
    }
}

/// The least change of the coordinate `u` that a curved map is sure to show. It allows for the rounding
/// of `u` and of the distance from the bound.
fn step_at<T: Float>(u: T) -> T {
    T::EPSILON * (T::of(2.0) + u.abs())
}

/// Which values of the start `x`, with coordinates `u`, the curved maps would round badly.
pub(super) fn spoiled_starts<T: Float, const N: usize>(
    bijector: &Bijector<T, N>,
    x: &[T; N],
    u: &[T; N],
) -> [bool; N] {
    let slopes = bijector.curved_slopes(x);
    core::array::from_fn(|i| {
        slopes[i] * step_at(u[i]) * T::of(STEPS_PER_START) > bijector.magnitudes[i]
    })
}

/// Straight maps at `x` for a kernel that may have been given scales, and starts in this `phase`.
pub(super) fn scale_keeping_maps<T: Float, const N: usize>(
    bijector: &Bijector<T, N>,
    x: &[T; N],
    phase: Phase,
) -> [Map<T>; N] {
    let slopes = bijector.curved_slopes(x);
    core::array::from_fn(|i| {
        let size = x[i].abs().at_least(bijector.magnitudes[i]);
        let is_cramped = phase == Phase::BurnIn && size < T::of(LEAST_COORDINATE) * slopes[i];
        if is_cramped || slopes[i] == T::ZERO { Map::Identity } else { Map::Linear(slopes[i]) }
    })
}
