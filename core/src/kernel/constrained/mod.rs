//! Parameters that are positive, bounded, ordered, on a simplex or periodic.
//!
//! The density, the start and the draws are all in the user's own units. [`Constrained`] runs its
//! inner kernel on free coordinates and adds the Jacobian of the change.

mod bends;
mod chart;
mod constraint;
mod gradient;
mod stored;

pub use constraint::Constraint;

use super::{Events, Kernel, Outcome, Point};
use crate::{Error, Float, Rng, Target, target};
use bends::{Bends, Turn};
use chart::Chart;

/// Runs a kernel on unconstrained coordinates, while the chain stays in the user's units.
///
/// [`Chain::constrained`](crate::Chain::constrained) builds one around the default kernel. It adds
/// 10 N floats to the inner kernel's RAM, and no density evaluations. Scales given to the inner
/// kernel are in free coordinates: the logarithm of the distance from a single bound, and the logit
/// of the place in an interval. Under a kernel that [suits walls](Kernel::suits_walls), warm-up
/// drops any such change that bends the posterior.
///
/// ```
/// use chainless::kernel::{AdaptiveWalk, Constrained};
/// use chainless::{Chain, Constraint, variate::generator};
///
/// let waiting_time = |x: &[f32; 1]| -x[0];
/// let kernel = Constrained::new([Constraint::Positive], AdaptiveWalk::new());
/// let mut chain = Chain::with_kernel(waiting_time, [1.0], kernel, generator(1))?;
/// chain.warm_up(500);
/// chain.sample(500, |x: &[f32; 1]| assert!(x[0] > 0.0));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Constrained<K, T, const N: usize> {
    inner: K,
    chart: Chart<T, N>,
    free: Point<[T; N]>,
    bends: Bends<T, N>,
    /// The revision of the chain's point that `free` stands for.
    revision: u32,
}

/// A target as the kernel inside a [`Constrained`] sees it: over free coordinates.
#[derive(Debug)]
pub struct Unconstrained<'a, D, T, const N: usize> {
    target: &'a mut D,
    chart: &'a Chart<T, N>,
}

impl<D, T, const N: usize> Target<[T; N]> for Unconstrained<'_, D, T, N>
where
    D: Target<[T; N], Float = T>,
    T: Float,
{
    type Float = T;

    #[inline]
    fn log_density(&mut self, u: &[T; N]) -> T {
        let (x, log_jacobian) = self.chart.constrain(u);
        if log_jacobian > T::NEG_INFINITY {
            self.target.log_density(&self.chart.wrapped(x)) + log_jacobian
        } else {
            T::NEG_INFINITY
        }
    }

    /// The Jacobian goes with the prior, so that tempering leaves it alone.
    fn log_prior_and_likelihood(&mut self, u: &[T; N]) -> (T, T) {
        let (x, log_jacobian) = self.chart.constrain(u);
        if log_jacobian > T::NEG_INFINITY {
            let (prior, likelihood) = self.target.log_prior_and_likelihood(&self.chart.wrapped(x));
            (prior + log_jacobian, likelihood)
        } else {
            (T::NEG_INFINITY, T::ZERO)
        }
    }

    fn scatter(&mut self, u: &mut [T; N], rng: &mut dyn Rng) -> bool {
        let (mut x, _) = self.chart.constrain(u);
        self.target.scatter(&mut x, rng) && self.chart.free(&x, u).is_ok()
            || self.chart.scatter(u, rng)
    }
}

/// [`target::disperse`] within constraints. A bad start is returned as it is, for the chain to refuse.
///
/// ```
/// use chainless::{Constraint::Between, kernel::disperse_within, variate::stream};
///
/// let [x] = disperse_within([Between(5.0, 6.0)], &mut |_: &[f32; 1]| 0.0, [5.5], &mut stream(1, 2));
/// assert!(5.0 < x && x < 6.0 && x != 5.5);
/// ```
pub fn disperse_within<T: Float, const N: usize>(
    constraints: [Constraint<T>; N],
    target: &mut impl Target<[T; N], Float = T>,
    start: [T; N],
    rng: &mut impl Rng,
) -> [T; N] {
    let mut chart = Chart::new(constraints);
    let Ok(u) = chart.start(&start) else {
        return start;
    };
    chart.constrain(&target::disperse(&mut Unconstrained { target, chart: &chart }, u, rng)).0
}

impl<K, T: Float, const N: usize> Constrained<K, T, N> {
    /// One constraint for each coordinate. They are checked when the chain starts.
    pub const fn new(constraints: [Constraint<T>; N], inner: K) -> Self {
        Self {
            inner,
            chart: Chart::new(constraints),
            free: Point::new([T::ZERO; N]),
            bends: Bends::NONE,
            revision: 0,
        }
    }

    /// The kernel inside.
    pub fn inner(&self) -> &K {
        &self.inner
    }

    /// Catches up with whatever another kernel, or new data, has done to the chain's point.
    fn catch_up(&mut self, point: &Point<[T; N]>) {
        let u = self.free.edit();
        let (x, log_jacobian) = self.chart.constrain(u);
        if x != *point.position() {
            // A coordinate that was moved out of its range keeps the last value that it had inside.
            let _ = self.chart.free(point.position(), u);
        } else if let Some(log_density) = point.known::<T>() {
            self.free.remember(log_density + log_jacobian);
        }
    }

    /// Leaves these coordinates in the user's units from now on.
    fn straighten(&mut self, thin: [bool; N], point: &Point<[T; N]>) {
        self.chart.straight = core::array::from_fn(|i| self.chart.straight[i] || thin[i]);
        let u = self.free.edit();
        let _ = self.chart.free(point.position(), u);
        if let Some(log_density) = point.known::<T>() {
            let log_jacobian = self.chart.constrain(u).1;
            self.free.remember(log_density + log_jacobian);
        }
    }

    /// Runs `work` on the free point, and carries the result back to the chain's point.
    #[inline]
    fn in_free_space<D, V>(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut D,
        work: impl FnOnce(&mut K, &mut Point<[T; N]>, &mut Unconstrained<'_, D, T, N>) -> V,
    ) -> V {
        if point.revision() != self.revision {
            self.catch_up(point);
        }
        let before = self.free.revision();
        let view = &mut Unconstrained { target, chart: &self.chart };
        let value = work(&mut self.inner, &mut self.free, view);
        if self.free.revision() != before || point.known::<T>().is_none() {
            let (x, log_jacobian) = self.chart.constrain(self.free.position());
            *point.edit() = x;
            if let Some(log_density) = self.free.known::<T>() {
                point.remember((log_density - log_jacobian).at_least(T::NEG_INFINITY));
            }
        }
        self.revision = point.revision();
        value
    }
}

impl<K, D, R, T: Float, const N: usize> Kernel<[T; N], D, R> for Constrained<K, T, N>
where
    D: Target<[T; N], Float = T>,
    K: for<'a> Kernel<[T; N], Unconstrained<'a, D, T, N>, R>,
{
    fn start(&mut self, point: &mut Point<[T; N]>, target: &mut D) -> Result<(), Error> {
        *self.free.edit() = self.chart.start(point.position())?;
        self.bends = Bends::NONE;
        self.bends.forget();
        // The round trip may move the start by a rounding error.
        point.edit();
        self.revision = point.revision();
        self.in_free_space(point, target, |inner, free, view| inner.start(free, view))
    }

    #[inline]
    fn step(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        self.in_free_space(point, target, |inner, free, view| inner.step(free, view, rng))
    }

    fn tune(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        self.chart.follow(self.free.position());
        if point.revision() != self.revision {
            self.bends.forget();
        } else if let (true, Some(height)) = (self.inner.suits_walls(), self.free.known()) {
            let view = &mut Unconstrained { target, chart: &self.chart };
            match self.bends.step(self.free.position(), height, view) {
                Turn::Free => {}
                Turn::Taken => return Outcome::NONE.with(Events::UNSETTLED),
                Turn::Straighten(thin) => {
                    self.straighten(thin, point);
                    // The density is known to be finite here, so the kernel has no cause to refuse.
                    let _ = self
                        .in_free_space(point, target, |inner, free, view| inner.start(free, view));
                }
            }
        }
        self.in_free_space(point, target, |inner, free, view| inner.tune(free, view, rng))
    }

    #[inline(always)]
    fn walker(&self) -> u8 {
        self.inner.walker()
    }

    fn align_with(&mut self, leader: &Self, point: &mut Point<[T; N]>) {
        if point.revision() == self.revision && self.chart.align_with(&leader.chart) {
            *point.edit() = self.chart.constrain(self.free.position()).0;
            self.revision = point.revision();
        }
    }

    fn retarget(&mut self, point: &mut Point<[T; N]>, target: &mut D) {
        self.chart.loosen();
        self.bends.forget();
        self.in_free_space(point, target, |inner, free, view| inner.retarget(free, view));
    }
}
