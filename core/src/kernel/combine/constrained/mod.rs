//! Parameters that are positive, bounded, ordered, on a simplex or periodic.
//!
//! The density, the start and the draws are all in the user's own units. [`Constrained`] runs its inner
//! kernel on unconstrained coordinates, through a [bijector]. It adds the log-Jacobian to the density, so
//! a kernel that leaves that invariant leaves the user's target invariant too.

mod bijector;
mod constraint;
mod curvature;
mod gradient;
mod resolution;
mod scatter;
mod stored;

pub use constraint::Constraint;
pub use scatter::disperse_within;

use crate::kernel::base::{Kernel, Notice, Outcome, Point, Status};
use crate::{Error, Float, Rng, Target};
use bijector::{Bijector, Map};
use curvature::CurvatureProbe;
use resolution::ResolutionProbe;

/// Runs a kernel on unconstrained coordinates, while the chain stays in the user's units.
///
/// [`Chain::constrained`](crate::Chain::constrained) builds one around the default kernel. It adds
/// 13 N floats to the inner kernel's RAM, and no density evaluations. Scales given to the inner
/// kernel are in unconstrained coordinates: the logarithm of the distance from a single bound, and the logit
/// of the place in an interval. Around the default kernel or a dense adaptive walk, warm-up
/// drops any such change that curves a straight ridge. Around any kernel, one that would round a value
/// too coarsely gives way to a straight line, so a distant bound costs no precision.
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
    curvature: CurvatureProbe<T, N>,
    resolution: ResolutionProbe<T, N>,
    /// The revision of the chain's point that `unconstrained` stands for.
    revision: u32,
}

/// What a step of warm-up is to be used for.
enum Turn<const N: usize> {
    /// The inner kernel's.
    Inner,
    /// A probe has used the step's evaluation.
    Taken,
    /// These coordinates should get straight maps.
    Straighten([bool; N]),
    /// These should get their curved maps back.
    Curve([bool; N]),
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
        self.scatter_by_target(u, rng) || scatter::between_bounds(self.bijector, u, false, rng)
    }
}

impl<D: Target<[T; N], Float = T>, T: Float, const N: usize> Unconstrained<'_, D, T, N> {
    /// Moves `u` to a place of the user's choosing, if the target offers one that is allowed.
    fn scatter_by_target(&mut self, u: &mut [T; N], rng: &mut dyn Rng) -> bool {
        let (mut x, _) = self.bijector.constrain(u);
        self.target.scatter(&mut x, rng) && self.bijector.unconstrain(&x, u).is_ok()
    }
}

impl<K, T: Float, const N: usize> Constrained<K, T, N> {
    /// One constraint for each coordinate. They are checked when the chain starts.
    pub const fn new(constraints: [Constraint<T>; N], inner: K) -> Self {
        Self {
            inner,
            bijector: Bijector::new(constraints),
            unconstrained: Point::new([T::ZERO; N]),
            curvature: CurvatureProbe::NONE,
            resolution: ResolutionProbe::NEW,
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
        } else if let Some(log_density) = point.recorded::<T>() {
            self.unconstrained.remember(log_density + log_jacobian);
        }
    }

    /// Gives the `chosen` coordinates these `maps`, and starts the inner kernel afresh.
    #[cold]
    fn restart_with<D, R>(
        &mut self,
        chosen: [bool; N],
        maps: [Map<T>; N],
        point: &mut Point<[T; N]>,
        target: &mut D,
    ) -> Result<(), Error>
    where
        K: for<'a> Kernel<[T; N], Unconstrained<'a, D, T, N>, R>,
    {
        self.bijector.maps =
            core::array::from_fn(|i| if chosen[i] { maps[i] } else { self.bijector.maps[i] });
        self.curvature.forget();
        let _ = self.bijector.unconstrain(point.position(), self.unconstrained.edit());
        // The round trip may move the point by a rounding error.
        point.edit();
        self.revision = point.revision();
        self.within(point, target, |inner, point, view| inner.start(point, view))
    }

    /// Gives the `chosen` coordinates straight maps, and starts the inner kernel afresh.
    fn straighten<D, R>(
        &mut self,
        chosen: [bool; N],
        point: &mut Point<[T; N]>,
        target: &mut D,
    ) -> Result<(), Error>
    where
        K: for<'a> Kernel<[T; N], Unconstrained<'a, D, T, N>, R>,
    {
        // Only a kernel that has just started says whether it is going to learn its scales.
        let started = self.restart_with(chosen, [Map::Identity; N], point, target);
        let status = self.inner.status();
        if status.is_coordinate_free || !chosen.contains(&true) {
            return started;
        }
        let maps = resolution::scale_keeping_maps(&self.bijector, point.position(), status.phase);
        self.restart_with(chosen, maps, point, target)
    }

    /// Lets the probes have a step of warm-up, if either wants it.
    fn probe<D, R>(&mut self, point: &Point<[T; N]>, target: &mut D) -> Turn<N>
    where
        D: Target<[T; N], Float = T>,
        K: for<'a> Kernel<[T; N], Unconstrained<'a, D, T, N>, R>,
    {
        let is_moved = point.revision() != self.revision;
        if is_moved {
            self.curvature.forget();
        }
        if self.resolution.is_due() {
            if is_moved {
                self.catch_up(point);
            }
            let view = &mut Unconstrained { target, bijector: &self.bijector };
            // Where other kernels move the chain between steps, a round cannot be spread over them.
            return match is_moved {
                true => self.resolution.finish(point.position(), &mut self.unconstrained, view),
                false => self.resolution.step(point.position(), &mut self.unconstrained, view),
            };
        }
        if !is_moved
            && self.curvature.is_active()
            && self.inner.status().is_coordinate_free
            && let Some(log_density) = self.unconstrained.known()
        {
            let view = &mut Unconstrained { target, bijector: &self.bijector };
            return self.curvature.step(self.unconstrained.position(), log_density, view);
        }
        Turn::Inner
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
            match self.unconstrained.recorded::<T>() {
                Some(log_density) if log_density.is_finite() => {
                    point.remember(log_density - log_jacobian);
                }
                Some(impossible) => point.remember(impossible),
                None => {}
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
        (self.curvature, self.resolution) = (CurvatureProbe::NONE, ResolutionProbe::NEW);
        let u = self.unconstrained.position();
        let coarse = resolution::spoiled_starts(&self.bijector, point.position(), u);
        self.straighten(coarse, point, target)
    }

    #[inline]
    fn step(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        self.within(point, target, |inner, point, view| inner.step(point, view, rng))
    }

    fn tune(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        self.bijector.follow(self.unconstrained.position());
        // The kernel has started once, so a new refusal could only be of a point that new data has
        // made impossible, and warm-up finds its way out of those.
        let _ = match self.probe(point, target) {
            Turn::Inner => {
                return self
                    .within(point, target, |inner, point, view| inner.tune(point, view, rng));
            }
            Turn::Taken => Ok(()),
            Turn::Straighten(chosen) => self.straighten(chosen, point, target),
            Turn::Curve(chosen) => self.restart_with(chosen, [Map::Curved; N], point, target),
        };
        Outcome::NONE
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
                self.curvature.forget();
                self.resolution = ResolutionProbe::NEW;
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
