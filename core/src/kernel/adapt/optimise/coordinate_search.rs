//! Coordinate search: how every self-tuning kernel finds the posterior from a poor start.
//!
//! It tries one axis at a time. An axis grows when its moves succeed and shrinks when they fail, so
//! scales that are wrong by many orders of magnitude are mended apart from each other, and between
//! sweeps the axes are [turned](super::conjugation) to follow ridges. That is the scheme of
//! Loshchilov, Schoenauer and Sebag (2011), "Adaptive coordinate descent", with second differences
//! in place of their covariance. Moves pass through the Metropolis rule, so the search ends among
//! typical draws and not on the peak. It is used only in warm-up, and need not preserve the target.

use super::conjugation::Conjugation;
use crate::float::pair;
use crate::kernel::adapt::Scale;
use crate::kernel::adapt::location_scale::LocationScale;
use crate::kernel::base::{Candidate, Doubts, Outcome, Phase, Point, Status, check_finite};
use crate::matrix::Cholesky;
use crate::vector::{difference, shifted};
use crate::{Error, Float, Rng, Target, math, variate};

/// The limits of an axis. The square of the widest still fits an `f32`.
const WIDEST: f64 = 1e17;
const NARROWEST: f64 = 1e-30;
/// An axis this long shows that the search has run off. It is a hundredth of the limit.
const IMPROPER_WIDTH: f64 = 1e15;
/// The first guess at an axis, as a share of the start's magnitude. Any guess is soon mended.
const FIRST_WIDTH: f64 = 0.1;
/// The mean length of a move, in axes. With it, 40% of moves on a normal are accepted when the axis
/// is one sd long.
const MOVE_LENGTH: f64 = 1.7;

/// The steady sweeps that make convergence, besides those that turn the axes. Fitted.
const STEADY_SWEEPS: u32 = 16;
/// A diagonal scale is not turned, and waits this much longer instead. Fitted.
const DIAGONAL_SWEEPS: u32 = 8;
/// An axis is steady while it stays within this factor of its length. Fitted.
const STEADY_FACTOR: f64 = 4.0;
/// That factor grows by this much each sweep, since a funnel's widths never stop changing. Fitted.
const STEADY_FACTOR_GROWTH: f64 = 0.01;

/// Walks along one axis at a time, until the density stops rising and the axes stop changing.
#[derive(Clone, Debug)]
pub(crate) struct CoordinateSearch<T, const N: usize, L = Cholesky<T, N>, const KEPT: usize = 0> {
    /// The mean of the steady sweeps, and the axes.
    pub estimate: LocationScale<T, N, L>,
    /// The first `KEPT` coordinates of the chain's start. Only a mode search needs them.
    pub origin: [T; KEPT],
    pub(super) axes: [Axis; N],
    pub(super) next_axis: usize,
    pub(super) conjugation: Conjugation<T>,
    /// The axes' widths and the log-density when the steady sweeps began.
    pub(super) steady_widths: [T; N],
    pub(super) steady_log_density: T,
    pub(super) steady_sweeps: u32,
    pub(super) sweeps: u32,
}

/// One that remembers where the chain was started.
pub(crate) type RestartableSearch<T, const N: usize> = CoordinateSearch<T, N, Cholesky<T, N>, N>;

impl<T: Float, const N: usize, L: Scale<T, N>, const KEPT: usize> CoordinateSearch<T, N, L, KEPT> {
    pub const IDLE: Self = {
        assert!(N >= 1, "there must be at least one parameter");
        Self {
            estimate: LocationScale::ZERO,
            origin: [T::ZERO; KEPT],
            axes: [Axis { backwards: false, streak: 0 }; N],
            next_axis: 0,
            conjugation: Conjugation::IDLE,
            steady_widths: [T::ZERO; N],
            steady_log_density: T::ZERO,
            steady_sweeps: 0,
            sweeps: 0,
        }
    };

    /// A rise of the log-density that chance explains: at equilibrium its sd is about √(N / 2), and
    /// this is two of those, and 2 more for its skew in few dimensions.
    const CHANCE_RISE: f64 = 2.0 + 1.5 * N.isqrt() as f64;

    /// Refuses a point from which no chain can start, and otherwise starts cold there.
    pub fn begin(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
    ) -> Result<(), Error> {
        check_finite(point.position())?;
        point.check(target)?;
        self.keep_origin(point.position());
        self.start_cold(point.position());
        Ok(())
    }

    pub(super) fn keep_origin(&mut self, x: &[T; N]) {
        self.origin.iter_mut().zip(x).for_each(|(origin, &x)| *origin = x);
    }

    /// Starts at `x`, knowing nothing but its magnitudes.
    pub fn start_cold(&mut self, x: &[T; N]) {
        self.estimate.scale.reset(&x.map(|x| match T::of(FIRST_WIDTH) * x.abs() {
            width if width > T::of(NARROWEST) => width.at_most(T::of(WIDEST)),
            _ => T::of(FIRST_WIDTH),
        }));
        self.start(x);
    }

    /// Starts at `x` with the axes that it has.
    pub fn start(&mut self, x: &[T; N]) {
        self.estimate.location = *x;
        self.axes = Self::IDLE.axes;
        self.conjugation.cancel();
        self.steady_log_density = T::NEG_INFINITY;
        (self.next_axis, self.steady_sweeps, self.sweeps) = (0, 0, 0);
    }

    /// Follows new data, which may add any constant to the log-density.
    pub fn forget_log_density(&mut self) {
        self.steady_log_density = T::NAN;
    }

    /// How many times it has tried every axis since it started.
    pub fn sweeps(&self) -> u32 {
        self.sweeps
    }

    /// In how many of the latest sweeps it has neither climbed nor changed its axes much.
    pub fn steady_sweeps(&self) -> u32 {
        self.steady_sweeps
    }

    pub fn has_converged(&self) -> bool {
        // Every second sweep is followed by the conjugation of one axis.
        self.steady_sweeps
            >= STEADY_SWEEPS + if L::IS_DENSE { 2 * N as u32 } else { DIAGONAL_SWEEPS }
    }

    /// Whether it has run off without limit, as it does on an improper posterior.
    pub fn has_run_off(&self) -> bool {
        self.estimate.scale.is_singular() || self.endless_axis().is_some()
    }

    /// The first axis that has run off. The scale is triangular, so it moves the same parameter.
    fn endless_axis(&self) -> Option<u16> {
        let axis = self.steady_widths.iter().position(|&width| width > T::of(IMPROPER_WIDTH));
        axis.map(|axis| axis as u16)
    }

    /// The status of a kernel that is waiting for this search.
    #[cold]
    pub fn status(&self) -> Status {
        let doubts = if self.has_run_off() { Doubts::IMPROPER } else { Doubts::empty() };
        Status { parameter: self.endless_axis(), ..Status::new(Phase::BurnIn).with(doubts) }
    }

    /// Evaluates the density once.
    pub fn step(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Outcome {
        let before = point.log_density(target);
        if !before.is_finite() {
            return self.seek_support(point, target, rng);
        }
        let scale = &mut self.estimate.scale;
        if L::IS_DENSE && self.conjugation.step(scale, point, target) {
            return Outcome::NONE;
        }
        let index = self.next_axis;
        let Some(axis) = self.axes.get_mut(index) else {
            return Outcome::NONE;
        };
        let length = T::of(MOVE_LENGTH) * (T::of(0.5) + variate::unit(rng));
        let mut position = *point.position();
        scale.move_along(index, if axis.backwards { -length } else { length }, &mut position);
        let candidate = Candidate::new(position, target);
        let change = (candidate.log_density() - before).abs();
        let outcome = candidate.offer(point, target, T::ZERO, rng);

        let factor = axis.react(outcome.accepted > 0, change);
        scale.stretch(index, |width| {
            factor.at_least(T::of(NARROWEST) / width).at_most(T::of(WIDEST) / width)
        });
        self.next_axis = index + 1;
        if self.next_axis == N {
            let log_density = point.log_density(target);
            self.end_sweep(point, log_density);
        }
        outcome
    }

    fn end_sweep(&mut self, point: &Point<[T; N]>, log_density: T) {
        if L::IS_DENSE && self.sweeps.is_multiple_of(2) {
            self.conjugation.begin(point);
        }
        (self.next_axis, self.sweeps) = (0, self.sweeps.saturating_add(1));
        if self.steady_log_density.is_nan() {
            self.steady_log_density = log_density;
        }
        let widths = self.estimate.scale.diagonal();
        let limit = T::of(STEADY_FACTOR) + T::of(STEADY_FACTOR_GROWTH) * T::from_u32(self.sweeps);
        let is_steady = |(&now, &then): (&T, &T)| now < limit * then && then < limit * now;
        if log_density < self.steady_log_density + T::of(Self::CHANCE_RISE)
            && widths.iter().zip(&self.steady_widths).all(is_steady)
            && !self.has_run_off()
        {
            self.steady_sweeps = self.steady_sweeps.saturating_add(1);
        } else {
            (self.steady_widths, self.steady_log_density) = (widths, log_density);
            self.steady_sweeps = 0;
        }
        // Written from the newest draw, so that a far-off location leaves no rounding behind.
        let offset = difference(point.position(), &self.estimate.location);
        let rate = T::ONE / (T::from_u32(self.steady_sweeps) + T::ONE);
        self.estimate.location = shifted(point.position(), rate - T::ONE, &offset);
    }

    /// Tries a random place, when new data has left the chain where the density is 0.
    fn seek_support(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Outcome {
        /// ln 1,000 and ln 10¹³. Three tries in four go up to the first many axes, evenly in the
        /// logarithm, and the rest up to the second, which is further than an `f32` can resolve.
        const LN_DISTANCES: [f64; 2] = [6.9, 30.0];
        let ([near, far], share) = (pair::<T>(LN_DISTANCES), T::of(4.0) * variate::unit(rng));
        let ln_distance =
            (near * share / T::of(3.0)).at_least(far + (far - near) * (share - T::of(4.0)));
        let mut position = self.estimate.perturb(point.position(), math::exp(ln_distance), rng);
        if variate::below(rng, 2) == 0 {
            target.scatter(&mut position, rng);
        }
        let outcome = Candidate::new(position, target).offer(point, target, T::ZERO, rng);
        if outcome.accepted > 0 {
            self.start(point.position());
        }
        outcome
    }
}

/// How the moves along one axis have fared.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub backwards: bool,
    /// Successes in a row, or failures if negative.
    pub streak: i8,
}

impl Axis {
    /// The share by which an axis grows after a success, near equilibrium and far from it. Fitted.
    const GAINS: [f64; 2] = [0.1, 1.0];
    /// A streak of k adds this times k² to the gain, for k up to the second. Fitted.
    const STREAK: (f64, i32) = (0.015, 16);
    /// A failure counts this much of a success, which holds acceptance near 3/7, the best rate for a
    /// walk in one dimension.
    const FAILURE_WEIGHT: f64 = 0.75;
    /// A change of the log-density below the first means an axis that is far too short, and one above
    /// the second a long climb. On a normal they are moves of about 0.01 and 6 sd.
    const USUAL_CHANGES: [f64; 2] = [0.01, 20.0];

    /// The factor by which to stretch the axis, after a move that changed the log-density by `change`.
    fn react<T: Float>(&mut self, accepted: bool, change: T) -> T {
        self.backwards ^= !accepted;
        let sign = if accepted { 1 } else { -1 };
        let run = (sign * i32::from(self.streak) + 1).clamp(1, Self::STREAK.1);
        self.streak = (sign * run) as i8;
        let [tiny, huge] = pair::<T>(Self::USUAL_CHANGES);
        let is_far = change > huge && change.is_finite() || change < tiny && self.streak > 2;
        let [near, far] = pair::<T>(Self::GAINS);
        let gain = T::of(Self::STREAK.0) * T::from_u32((run * run) as u32)
            + if is_far { far } else { near };
        if accepted {
            T::ONE + gain
        } else {
            T::ONE / (T::ONE + T::of(Self::FAILURE_WEIGHT) * gain)
        }
    }
}
