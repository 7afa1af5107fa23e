//! The bijector: the change of variables between the user's units and a space with no constraints.
//!
//! The maps are the usual ones, as in the Stan reference manual: a logarithm for one bound, a logit for
//! two, and stick-breaking for a simplex. Where a curved map does harm, a coordinate gets a straight
//! [`Map`] between walls instead.

use super::Constraint;
use crate::kernel::base::SharedPeriod;
use crate::{Error, Float, math};

/// A window is a mean in which the nth draw has a weight of n to one less than this power, so that it
/// forgets the climb.
const WINDOW_GAIN: f64 = 4.0;
/// After new data a window moves as it did after this many draws, the advised re-warm of one parameter.
pub(super) const REOPENED: u32 = 100;
/// A posterior is reported at the low end once its centre is within this share of its spread of the high one.
const SEAM_MARGIN: f64 = 0.25;
/// How far from 1 the start of a simplex may sum, which is enough for thirds typed as 0.33.
const SIMPLEX_SLACK: f64 = 0.02;

/// Maps unconstrained coordinates u to constrained values x, one coordinate after another.
#[derive(Clone, Debug)]
pub(super) struct Bijector<T, const N: usize> {
    pub(super) constraints: [Constraint<T>; N],
    pub(super) maps: [Map<T>; N],
    /// The size of each value at the start, or 1 if that was 0: the one hint of what is plausible.
    pub(super) magnitudes: [T; N],
    pub(super) windows: [Window<T>; N],
    /// How many warm-up steps the windows have followed.
    pub(super) followed: u32,
}

/// How a coordinate with bounds becomes a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Map<T> {
    /// By a logarithm or a logit.
    Curved,
    /// It is the value, between walls.
    Identity,
    /// It is multiplied by this slope, between walls. The slope is that of the curved map near the
    /// posterior, so a step is as long as it would be there.
    Linear(T),
}

/// The one period of the real line on which a periodic coordinate is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window<T> {
    pub(super) centre: T,
    /// The mean distance of draws from the centre.
    pub(super) spread: T,
}

/// What a coordinate may be, given those before it.
#[derive(Clone, Copy)]
enum Range<T> {
    Line,
    Above(T),
    Below(T),
    Between(T, T),
    /// Between these, by a straight map.
    Walled(T, T),
    /// The last share of a simplex is what the others leave. Its unconstrained coordinate is a spare
    /// standard normal, so that both spaces have N dimensions.
    Remainder(T),
    Circle {
        low: T,
        period: T,
    },
}

impl<T: Float> Range<T> {
    #[inline]
    fn under(self, map: Map<T>) -> Self {
        match (self, map) {
            (_, Map::Curved) => self,
            (Self::Above(low), _) => Self::Walled(low, T::INFINITY),
            (Self::Below(high), _) => Self::Walled(T::NEG_INFINITY, high),
            (Self::Between(low, high), _) => Self::Walled(low, high),
            _ => self,
        }
    }
}

/// Turns constraints into ranges, carrying what ordered and simplex runs need.
struct Ranges<T> {
    previous: T,
    unshared: T,
    shares_left: u16,
}

impl<T: Float> Ranges<T> {
    fn new() -> Self {
        Self { previous: T::ZERO, unshared: T::ONE, shares_left: 0 }
    }

    #[inline]
    fn next(&mut self, constraint: Constraint<T>) -> Range<T> {
        match constraint {
            Constraint::Free => Range::Line,
            Constraint::Positive => Range::Above(T::ZERO),
            Constraint::Above(low) => Range::Above(low),
            Constraint::Below(high) => Range::Below(high),
            Constraint::Between(low, high) => Range::Between(low, high),
            Constraint::AbovePrevious => Range::Above(self.previous),
            Constraint::Periodic(low, high) => Range::Circle { low, period: high - low },
            Constraint::Simplex(length) => {
                (self.shares_left, self.unshared) = match self.shares_left {
                    0 => (length.saturating_sub(1), T::ONE),
                    left => (left - 1, self.unshared - self.previous),
                };
                match self.shares_left {
                    0 => Range::Remainder(self.unshared),
                    _ => Range::Between(T::ZERO, self.unshared),
                }
            }
        }
    }
}

impl<T: Float, const N: usize> Bijector<T, N> {
    pub(super) const fn new(constraints: [Constraint<T>; N]) -> Self {
        Self {
            constraints,
            maps: [Map::Curved; N],
            magnitudes: [T::ZERO; N],
            windows: [Window { centre: T::ZERO, spread: T::ZERO }; N],
            followed: 0,
        }
    }

    /// Checks the constraints and a start, and gives its unconstrained coordinates.
    pub(super) fn start(&mut self, x: &[T; N]) -> Result<[T; N], Error> {
        super::constraint::check(&self.constraints)?;
        self.windows = x.map(|centre| Window { centre, spread: T::ZERO });
        self.magnitudes = x.map(|x| if x == T::ZERO { T::ONE } else { x.abs() });
        (self.followed, self.maps) = (0, [Map::Curved; N]);
        let mut u = [T::ZERO; N];
        self.unconstrain(x, &mut u).map(|()| u)
    }

    /// The values for `u` and the log-Jacobian, which is −∞ if a value rounds onto its bound.
    #[inline]
    pub(super) fn constrain(&self, u: &[T; N]) -> ([T; N], T) {
        let mut ranges = Ranges::new();
        let (mut x, mut log_jacobian) = (*u, T::ZERO);
        for i in 0..N {
            let u = u[i];
            let (value, log_slope, inside) = match ranges
                .next(self.constraints[i])
                .under(self.maps[i])
            {
                Range::Walled(low, high) => {
                    // A constant slope only scales the density, so it is left out.
                    let value = if let Map::Linear(slope) = self.maps[i] { slope * u } else { u };
                    (value, T::ZERO, low < value && value < high)
                }
                Range::Line => (u, T::ZERO, true),
                Range::Above(low) => {
                    let value = low + math::exp(u);
                    (value, u, value > low && value < T::INFINITY)
                }
                Range::Below(high) => {
                    let value = high - math::exp(u);
                    (value, u, value < high && value > T::NEG_INFINITY)
                }
                Range::Between(low, high) => {
                    let (value, slope) = squash(u, low, high);
                    (value, math::ln(slope), low < value && value < high)
                }
                Range::Remainder(rest) => (rest, T::of(-0.5) * u * u, rest > T::ZERO),
                Range::Circle { low, period } => {
                    let Window { centre, spread } = self.windows[i];
                    // A posterior centred on the seam is reported at the low end by every chain.
                    let turns = math::floor((centre + T::of(SEAM_MARGIN) * spread - low) / period);
                    (u - turns * period, T::ZERO, (u - centre).abs() <= T::of(0.5) * period)
                }
            };
            (x[i], ranges.previous) = (value, value);
            log_jacobian += if inside { log_slope } else { T::NEG_INFINITY };
        }
        (x, log_jacobian)
    }

    /// Sets `u` to the unconstrained coordinates of `x`, or names the first that breaks its constraint.
    pub(super) fn unconstrain(&self, x: &[T; N], u: &mut [T; N]) -> Result<(), Error> {
        let mut ranges = Ranges::new();
        for i in 0..N {
            let x = x[i];
            let unconstrained = match ranges.next(self.constraints[i]).under(self.maps[i]) {
                Range::Walled(low, high) if low < x && x < high => match self.maps[i] {
                    Map::Linear(slope) => x / slope,
                    _ => x,
                },
                Range::Line => x,
                Range::Above(low) => ln_gap(low, x),
                Range::Below(high) => ln_gap(x, high),
                Range::Between(low, high) => logit(x, low, high),
                Range::Remainder(rest)
                    if x > T::ZERO && (x - rest).abs() < T::of(SIMPLEX_SLACK) =>
                {
                    u[i]
                }
                Range::Walled(..) | Range::Remainder(_) => T::NAN,
                Range::Circle { period, .. } => {
                    wrap(x, self.windows[i].centre - T::of(0.5) * period, period)
                }
            };
            if !unconstrained.is_finite() {
                return Err(Error::StartOutOfRange { index: i as u32 });
            }
            (u[i], ranges.previous) = (unconstrained, x);
        }
        Ok(())
    }

    /// Whether a coordinate has a change of variables that could be dropped.
    pub(super) fn is_curved(&self, index: usize) -> bool {
        let flat = matches!(
            self.constraints.get(index),
            Some(Constraint::Free | Constraint::Periodic(..))
        );
        !flat && matches!(self.maps.get(index), Some(Map::Curved))
    }

    /// The slope that a logarithm or logit has at each value, whichever map is in use. It is 0 for a
    /// value with no bound, and for a share of a simplex, whose bounds are never far.
    pub(super) fn curved_slopes(&self, x: &[T; N]) -> [T; N] {
        let (mut slopes, mut previous) = ([T::ZERO; N], T::ZERO);
        for i in 0..N {
            let slope = match self.constraints[i] {
                Constraint::Positive => x[i],
                Constraint::Above(bound) | Constraint::Below(bound) => (x[i] - bound).abs(),
                Constraint::AbovePrevious => x[i] - previous,
                Constraint::Between(low, high) => squash_slopes(x[i], low, high).0,
                _ => T::ZERO,
            };
            (slopes[i], previous) = (slope.at_least(T::ZERO).at_most(T::MAX), x[i]);
        }
        slopes
    }

    /// `x` with its periodic values brought between their bounds.
    #[inline]
    pub(super) fn wrapped(&self, mut x: [T; N]) -> [T; N] {
        for (x, constraint) in x.iter_mut().zip(&self.constraints) {
            if let Constraint::Periodic(low, high) = *constraint {
                *x = wrap(*x, low, high - low);
            }
        }
        x
    }

    /// Moves each periodic coordinate that has left its window back in at the other end.
    #[inline]
    pub(super) fn keep_in_windows(&self, u: &mut [T; N]) {
        for ((u, constraint), window) in u.iter_mut().zip(&self.constraints).zip(&self.windows) {
            if let Constraint::Periodic(low, high) = *constraint {
                let half = T::of(0.5) * (high - low);
                if (*u - window.centre).abs() > half {
                    *u = wrap(*u, window.centre - half, high - low);
                }
            }
        }
    }

    /// Moves each periodic window towards a warm-up draw, so its ends fall where the mass is least.
    #[inline]
    pub(super) fn follow(&mut self, u: &[T; N]) {
        self.followed = self.followed.saturating_add(1);
        for ((window, constraint), &u) in self.windows.iter_mut().zip(&self.constraints).zip(u) {
            if let Constraint::Periodic(..) = constraint {
                let rate = T::of(WINDOW_GAIN) / (T::from_u32(self.followed) + T::of(WINDOW_GAIN));
                let offset = u - window.centre;
                window.centre += rate * offset;
                window.spread += rate * (offset.abs() - window.spread);
            }
        }
    }

    /// Gives up each window for the first chain's, where the two have found the same posterior. Otherwise
    /// one near the seam could be reported a period apart. False if there was none to change.
    pub(super) fn align(&mut self, shared: &mut SharedPeriod) -> bool {
        let mut changed = false;
        for (own, constraint) in self.windows.iter_mut().zip(&self.constraints) {
            if let Constraint::Periodic(low, high) = *constraint
                && let Some([centre, spread]) = shared.exchange([own.centre, own.spread])
            {
                // The inner kernel has been tuned on its own turn of the circle.
                let turns = math::floor((own.centre - centre) / (high - low) + T::of(0.5));
                let window = Window { centre: centre + turns * (high - low), spread };
                if window != *own && (window.centre - own.centre).abs() < spread {
                    (*own, changed) = (window, true);
                }
            }
        }
        changed
    }

    /// Lets the windows move quickly again, after new data.
    pub(super) fn reopen(&mut self) {
        self.followed = self.followed.min(REOPENED);
    }
}

/// Half of `high − low`, which cannot overflow.
#[inline]
pub(super) fn half_gap<T: Float>(low: T, high: T) -> T {
    T::of(0.5) * high - T::of(0.5) * low
}

/// ln(high − low).
fn ln_gap<T: Float>(low: T, high: T) -> T {
    match high - low {
        gap if gap > T::MAX => math::ln(half_gap(low, high)) + T::of(core::f64::consts::LN_2),
        gap => math::ln(gap),
    }
}

/// The inverse of [`squash`].
pub(super) fn logit<T: Float>(x: T, low: T, high: T) -> T {
    ln_gap(low, x) - ln_gap(x, high)
}

/// The logistic map onto an interval, and its slope.
#[inline]
fn squash<T: Float>(u: T, low: T, high: T) -> (T, T) {
    let tail = math::exp(-u.abs());
    let far_share = T::ONE / (T::ONE + tail);
    // Measured from the nearer bound, so that values close to it keep their digits.
    let mut gap = (high - low) * tail * far_share;
    if !gap.is_finite() || tail < T::MIN_POSITIVE {
        gap = vast_gap(u, half_gap(low, high), far_share);
    }
    (if u < T::ZERO { low + gap } else { high - gap }, gap * far_share)
}

/// The gap of [`squash`], in an interval so wide that its width overflows or e^−|u| underflows.
#[cold]
fn vast_gap<T: Float>(u: T, half_width: T, far_share: T) -> T {
    let root = math::exp(T::of(-0.5) * u.abs());
    half_width * root * (root * (far_share + far_share))
}

/// The slope of [`squash`] at the value `x`, and the derivative of its logarithm.
#[inline]
pub(super) fn squash_slopes<T: Float>(x: T, low: T, high: T) -> (T, T) {
    let (below, above) = (half_gap(low, x), half_gap(x, high));
    let (near, far_share) = (below.at_most(above), below.at_least(above) / (below + above));
    let tilt = far_share + far_share - T::ONE;
    (near * (far_share + far_share), if below < above { tilt } else { -tilt })
}

/// `x`, moved by whole periods into `low..low + period`.
fn wrap<T: Float>(x: T, low: T, period: T) -> T {
    let wrapped = x - period * math::floor((x - low) / period);
    if wrapped < low || wrapped >= low + period { low } else { wrapped }
}
