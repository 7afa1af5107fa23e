//! Parameters that are positive, bounded, ordered, on a simplex or periodic.
//!
//! The density, the start and the draws are all in the user's own units. [`Constrained`] runs its inner
//! kernel on unconstrained coordinates, through a [bijector]. It adds the log-Jacobian to the density, so
//! a kernel that leaves that invariant leaves the user's target invariant too.

mod bijector;
mod constraint;
mod curvature;
mod gradient;
mod stored;

pub use constraint::Constraint;

use crate::kernel::base::{Kernel, Notice, Outcome, Point, Status};
use crate::{Error, Float, Rng, Target, target};
use bijector::Bijector;
use curvature::{CurvatureProbe, Turn};

/// Runs a kernel on unconstrained coordinates, while the chain stays in the user's units.
///
/// [`Chain::constrained`](crate::Chain::constrained) builds one around the default kernel. It adds
/// 10 N floats to the inner kernel's RAM, and no density evaluations. Scales given to the inner
/// kernel are in unconstrained coordinates: the logarithm of the distance from a single bound, and the logit
/// of the place in an interval. Around the default kernel or a dense adaptive walk, warm-up
/// drops any such change that curves a straight ridge.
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
    bijector: Bijector<T, N>,
    unconstrained: Point<[T; N]>,
    probe: CurvatureProbe<T, N>,
    /// The revision of the chain's point that `unconstrained` stands for.
    revision: u32,
}

/// A target as the kernel inside a [`Constrained`] sees it: over unconstrained coordinates.
#[derive(Debug)]
pub struct Unconstrained<'a, D, T, const N: usize> {
    target: &'a mut D,
    bijector: &'a Bijector<T, N>,
}

impl<D, T, const N: usize> Target<[T; N]> for Unconstrained<'_, D, T, N>
where
    D: Target<[T; N], Float = T>,
    T: Float,
{
    type Float = T;

    #[inline]
    fn log_density(&mut self, u: &[T; N]) -> T {
        let (x, log_jacobian) = self.bijector.constrain(u);
        if log_jacobian > T::NEG_INFINITY {
            self.target.log_density(&self.bijector.wrapped(x)) + log_jacobian
        } else {
            T::NEG_INFINITY
        }
    }

    /// The Jacobian goes with the prior, so that tempering leaves it alone.
    fn log_prior_and_likelihood(&mut self, u: &[T; N]) -> (T, T) {
        let (x, log_jacobian) = self.bijector.constrain(u);
        if log_jacobian > T::NEG_INFINITY {
            let (prior, likelihood) =
                self.target.log_prior_and_likelihood(&self.bijector.wrapped(x));
            (prior + log_jacobian, likelihood)
        } else {
            (T::NEG_INFINITY, T::ZERO)
        }
    }

    fn scatter(&mut self, u: &mut [T; N], rng: &mut dyn Rng) -> bool {
        let (mut x, _) = self.bijector.constrain(u);
        self.target.scatter(&mut x, rng) && self.bijector.unconstrain(&x, u).is_ok()
            || self.bijector.scatter(u, rng)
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
    let mut bijector = Bijector::new(constraints);
    let Ok(u) = bijector.start(&start) else {
        return start;
    };
    bijector
        .constrain(&target::disperse(&mut Unconstrained { target, bijector: &bijector }, u, rng))
        .0
}

impl<K, T: Float, const N: usize> Constrained<K, T, N> {
    /// One constraint for each coordinate. They are checked when the chain starts.
    pub const fn new(constraints: [Constraint<T>; N], inner: K) -> Self {
        Self {
            inner,
            bijector: Bijector::new(constraints),
            unconstrained: Point::new([T::ZERO; N]),
            probe: CurvatureProbe::NONE,
            revision: 0,
        }
    }

    /// The kernel inside.
    pub fn inner(&self) -> &K {
        &self.inner
    }

    /// Catches up with whatever another kernel, or new data, has done to the chain's point.
    fn catch_up(&mut self, point: &Point<[T; N]>) {
        let u = self.unconstrained.edit();
        let (x, log_jacobian) = self.bijector.constrain(u);
        if x != *point.position() {
            // A coordinate that was moved out of its range keeps the last value that it had inside.
            let _ = self.bijector.unconstrain(point.position(), u);
        } else if let Some(log_density) = point.known::<T>() {
            self.unconstrained.remember(log_density + log_jacobian);
        }
    }

    /// Leaves these coordinates in the user's units from now on.
    fn use_identity(&mut self, thin: [bool; N], point: &Point<[T; N]>) {
        self.bijector.is_identity =
            core::array::from_fn(|i| self.bijector.is_identity[i] || thin[i]);
        let u = self.unconstrained.edit();
        let _ = self.bijector.unconstrain(point.position(), u);
        if let Some(log_density) = point.known::<T>() {
            let log_jacobian = self.bijector.constrain(u).1;
            self.unconstrained.remember(log_density + log_jacobian);
        }
    }

    /// Runs `work` on the unconstrained point, and carries the result back to the chain's point.
    #[inline]
    fn within<D, V>(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut D,
        work: impl FnOnce(&mut K, &mut Point<[T; N]>, &mut Unconstrained<'_, D, T, N>) -> V,
    ) -> V {
        if point.revision() != self.revision {
            self.catch_up(point);
        }
        let (before, replica) = (self.unconstrained.revision(), self.unconstrained.replica);
        let view = &mut Unconstrained { target, bijector: &self.bijector };
        let value = work(&mut self.inner, &mut self.unconstrained, view);
        if self.unconstrained.revision() != before || point.known::<T>().is_none() {
            let (x, log_jacobian) = self.bijector.constrain(self.unconstrained.position());
            *point.edit() = x;
            if let Some(log_density) = self.unconstrained.known::<T>() {
                point.remember((log_density - log_jacobian).at_least(T::NEG_INFINITY));
            }
        }
        point.replica ^= replica ^ self.unconstrained.replica;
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
        *self.unconstrained.edit() = self.bijector.start(point.position())?;
        self.probe = CurvatureProbe::NONE;
        self.probe.forget();
        // The round trip may move the start by a rounding error.
        point.edit();
        self.revision = point.revision();
        self.within(point, target, |inner, point, view| inner.start(point, view))
    }

    #[inline]
    fn step(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        self.within(point, target, |inner, point, view| inner.step(point, view, rng))
    }

    fn tune(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        self.bijector.follow(self.unconstrained.position());
        if point.revision() != self.revision {
            self.probe.forget();
        } else if self.probe.is_active()
            && self.inner.status().is_coordinate_free
            && let Some(log_density) = self.unconstrained.known()
        {
            let view = &mut Unconstrained { target, bijector: &self.bijector };
            match self.probe.step(self.unconstrained.position(), log_density, view) {
                Turn::Inner => {}
                Turn::Taken => return Outcome::NONE,
                Turn::UseIdentity(thin) => {
                    self.use_identity(thin, point);
                    // The density is known to be finite here, so the kernel has no cause to refuse.
                    let _ =
                        self.within(point, target, |inner, point, view| inner.start(point, view));
                }
            }
        }
        self.within(point, target, |inner, point, view| inner.tune(point, view, rng))
    }

    fn notify(
        &mut self,
        notice: &mut Notice<'_, [T; N]>,
        point: &mut Point<[T; N]>,
        target: &mut D,
    ) {
        match notice {
            Notice::NewData => {
                self.bijector.reopen();
                self.probe.forget();
            }
            // The guides are in the user's units, where a move could break a constraint.
            Notice::Propose(_) => return,
            Notice::Align(shared) => {
                if self.bijector.align(shared) && point.revision() == self.revision {
                    *point.edit() = self.bijector.constrain(self.unconstrained.position()).0;
                    self.revision = point.revision();
                }
                return;
            }
        }
        self.within(point, target, |inner, point, view| inner.notify(notice, point, view));
    }

    #[inline]
    fn status(&self) -> Status {
        Status { is_coordinate_free: false, ..self.inner.status() }
    }
}
