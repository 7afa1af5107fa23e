//! The first stage of warm-up: finding the posterior and its rough shape from a poor start.

use super::Shape;
use super::compact;
use super::frame::{Frame, shifted};
use super::survey::Survey;
use crate::kernel::{Candidate, Events, Outcome, Point};
use crate::matrix::Cholesky;
use crate::{Error, Float, Rng, Target, math};

/// No posterior within the supported scales is this wide, and its square still fits an `f32`.
const WIDEST: f64 = 1e17;
const NARROWEST: f64 = 1e-30;

/// Walks along one axis of a frame at a time.
///
/// Each axis grows when its moves succeed and shrinks when they fail, so scales that are wrong by
/// many orders of magnitude are mended apart from each other. Between sweeps a survey lines
/// the axes up with ridges.
#[derive(Clone, Debug)]
pub(crate) struct Explorer<T, const N: usize, L = Cholesky<T, N>> {
    pub(crate) frame: Frame<T, N, L>,
    pub(super) axes: [Axis; N],
    pub(super) next_axis: usize,
    pub(super) survey: Survey<T>,
    /// The widths and the log-density when the present calm began.
    pub(super) calm_widths: [T; N],
    pub(super) calm_height: T,
    pub(crate) calm_sweeps: u32,
    pub(crate) sweeps: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub(super) backwards: bool,
    /// Successes in a row, or failures if negative.
    pub(super) streak: i8,
}

impl<T: Float, const N: usize, L: Shape<T, N>> Explorer<T, N, L> {
    pub(crate) const IDLE: Self = {
        assert!(N >= 1, "there must be at least one parameter");
        Self {
            frame: Frame::ZERO,
            axes: [Axis { backwards: false, streak: 0 }; N],
            next_axis: 0,
            survey: Survey::IDLE,
            calm_widths: [T::ZERO; N],
            calm_height: T::ZERO,
            calm_sweeps: 0,
            sweeps: 0,
        }
    };

    /// Refuses a point from which no chain can start, and otherwise starts cold there.
    pub(crate) fn begin(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
    ) -> Result<(), Error> {
        point.check_finite()?;
        point.check(target)?;
        self.start_cold(point.position());
        Ok(())
    }

    /// Starts at `x`, knowing nothing but its magnitudes.
    pub(crate) fn start_cold(&mut self, x: &[T; N]) {
        self.frame.shape.reset(&x.map(first_width));
        self.start(x);
    }

    /// Starts at `x` with the shape that the frame has.
    #[inline(never)]
    pub(crate) fn start(&mut self, x: &[T; N]) {
        self.frame.centre = *x;
        self.axes = Self::IDLE.axes;
        self.survey.cancel();
        self.calm_height = T::NEG_INFINITY;
        (self.next_axis, self.calm_sweeps, self.sweeps) = (0, 0, 0);
    }

    /// Follows new data, which may add any constant to the log-density.
    pub(crate) fn rebase(&mut self) {
        self.calm_height = T::NAN;
    }

    /// Whether the density has stopped rising and the widths have stopped changing.
    pub(crate) fn has_arrived(&self) -> bool {
        // Long enough for a survey of every axis.
        let surveys = if L::HOLDS_CORRELATION { 2 * N as u32 } else { 8 };
        self.calm_sweeps >= 16 + surveys
    }

    /// What a chain that relies on this explorer must report.
    pub(crate) fn warnings(&self) -> Events {
        let events = Events::NOT_WARMED_UP | Events::UNSETTLED;
        if self.is_unbounded() { events | Events::UNBOUNDED } else { events }
    }

    /// Whether it has run off without limit, as it does on an improper posterior.
    #[inline(never)]
    pub(crate) fn is_unbounded(&self) -> bool {
        self.frame.shape.is_too_thin()
            || self.calm_widths.iter().any(|&width| width > T::of(WIDEST / 100.0))
    }

    /// Evaluates the density once.
    pub(crate) fn step<D: Target<[T; N], Float = T>>(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut D,
        rng: &mut impl Rng,
    ) -> Outcome {
        let before = compact::height(point, target);
        if !before.is_finite() {
            return self.seek_support(point, target, rng);
        }
        if L::HOLDS_CORRELATION && self.survey.step(&mut self.frame.shape, point, target) {
            return Outcome::NONE;
        }
        let column = self.next_axis;
        let Some(axis) = self.axes.get_mut(column) else {
            return Outcome::NONE;
        };
        let length = T::of(1.7) * (T::of(0.5) + compact::unit(rng));
        let mut position = *point.position();
        compact::advance(
            &self.frame.shape,
            &mut position,
            column,
            if axis.backwards { -length } else { length },
        );
        let candidate = Candidate::new(position, target);
        let change = (candidate.log_density() - before).abs();
        let outcome = compact::offer(candidate, T::ZERO, point, target, rng);

        let factor = axis.react(outcome.accepted > 0, change);
        self.frame.shape.stretch(column, |width| {
            factor.at_least(T::of(NARROWEST) / width).at_most(T::of(WIDEST) / width)
        });
        self.next_axis = column + 1;
        if self.next_axis == N {
            self.next_axis = 0;
            let height = compact::height(point, target);
            if L::HOLDS_CORRELATION && self.sweeps.is_multiple_of(2) {
                self.survey.begin(point);
            }
            self.watch_for_calm(height);
            // The centre is the mean of the present calm.
            let offset = shifted(point.position(), -T::ONE, &self.frame.centre);
            let rate = T::ONE / (T::from_u32(self.calm_sweeps) + T::ONE);
            self.frame.centre = shifted(point.position(), rate - T::ONE, &offset);
        }
        outcome
    }

    /// Tries a random place, when new data has left the chain where the density is 0.
    fn seek_support<D: Target<[T; N], Float = T>>(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut D,
        rng: &mut impl Rng,
    ) -> Outcome {
        // Three tries in four stay within 1,000 widths, and the rest go up to 1e13.
        let share = compact::unit::<T>(rng);
        let reach = math::exp((T::of(9.2) * share).at_least(T::of(92.0) * share - T::of(62.0)));
        let mut position = self.frame.leap(point.position(), reach, rng);
        if compact::below(rng, 2) == 0 {
            target.scatter(&mut position, rng);
        }
        let outcome = compact::offer(Candidate::new(position, target), T::ZERO, point, target, rng);
        if outcome.accepted > 0 {
            self.start(point.position());
        }
        outcome
    }

    fn watch_for_calm(&mut self, height: T) {
        self.sweeps = self.sweeps.saturating_add(1);
        if self.calm_height.is_nan() {
            self.calm_height = height;
        }
        let widths = self.frame.shape.widths();
        // The limit loosens, since a funnel's widths never stop changing.
        let limit = T::of(4.0) + T::of(0.01) * T::from_u32(self.sweeps);
        let steady = |(&now, &then): (&T, &T)| now < limit * then && then < limit * now;
        // At equilibrium the log-density has a standard deviation of about √(N/2).
        let rise = T::of(2.0) + T::of(1.5) * T::from_u32(const { (N as u32).isqrt() });
        if height < self.calm_height + rise
            && widths.iter().zip(&self.calm_widths).all(steady)
            && !self.is_unbounded()
        {
            self.calm_sweeps = self.calm_sweeps.saturating_add(1);
        } else {
            (self.calm_widths, self.calm_height, self.calm_sweeps) = (widths, height, 0);
        }
    }
}

fn first_width<T: Float>(x: T) -> T {
    let width = T::of(0.1) * x.abs();
    if width > T::of(NARROWEST) { width.at_most(T::of(WIDEST)) } else { T::of(0.1) }
}

impl Axis {
    /// The factor by which to stretch the axis, after a move that changed the log-density by `change`.
    fn react<T: Float>(&mut self, accepted: bool, change: T) -> T {
        self.backwards ^= !accepted;
        let sign = if accepted { 1 } else { -1 };
        let run = (sign * i32::from(self.streak)).clamp(0, 15) + 1;
        self.streak = (sign * run) as i8;
        // A huge change means a long climb, and a tiny one an axis that is far too short.
        let far_from_equilibrium =
            change > T::of(20.0) && change.is_finite() || change < T::of(0.01) && self.streak > 2;

        let gain = T::of(0.015) * T::from_u32((run * run) as u32)
            + if far_from_equilibrium { T::ONE } else { T::of(0.1) };
        // Shrinking by less than growing holds acceptance near 40%.
        if accepted { T::ONE + gain } else { T::ONE / (T::ONE + T::of(0.75) * gain) }
    }
}
