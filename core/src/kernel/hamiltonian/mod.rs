//! Kernels that follow the gradient, for posteriors with many parameters.
//!
//! Each step gives the position a random momentum and simulates its frictionless slide over the
//! log-density. [`Nuts`] finds how far to slide at every step, and [`Hmc`] learns one distance in
//! warm-up. Both need a target with a [`Gradient`].

mod hmc;
mod leapfrog;
mod metric;
mod nuts;
mod stored;
mod tuning;

pub use hmc::Hmc;
pub use metric::Metric;
pub use nuts::Nuts;

use super::{Kernel, Outcome, Point};
use crate::target::Gradient;
use crate::variate::Generator;
use crate::{Error, Float, Rng};
use leapfrog::{Leapfrog, Pace, Site, Trajectory, Trip};
use tuning::Tuning;

/// What [`Nuts`] and [`Hmc`] share: all but the rule `P` for how far to go.
///
/// ```
/// use chainless::{Chain, kernel::Nuts, target::WithGradient, variate::generator};
///
/// let target = WithGradient(|&[x]: &[f32; 1]| (-50.0 * x * x, [-100.0 * x]));
/// let mut chain = Chain::with_kernel(target, [5.0], Nuts::diagonal(), generator(1))?;
/// chain.warm_up(500);
/// assert!((chain.kernel().metric()[0] - 0.1).abs() < 0.01);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hamiltonian<P, T, const N: usize, L> {
    tuning: Tuning<T, N, L>,
    trajectory: P,
    /// The gradient at the chain's point, for as long as that has this revision.
    gradient: [T; N],
    revision: u32,
}

impl<P: Trajectory<T, N>, T: Float, const N: usize, L: Metric<T, N>> Hamiltonian<P, T, N, L> {
    /// An untuned kernel with whatever limit and metric its type names.
    ///
    /// ```
    /// use chainless::kernel::Nuts;
    ///
    /// // Ten parameters, at most 2⁸ evaluations a step, and a diagonal metric.
    /// static KERNEL: Nuts<f32, 10, 8, [f32; 10]> = Nuts::untuned();
    /// ```
    pub const fn untuned() -> Self {
        Self { tuning: Tuning::IDLE, trajectory: P::IDLE, gradient: [T::ZERO; N], revision: 0 }
    }

    /// Has warm-up aim for this mean acceptance probability, in place of 0.8 for [`Nuts`] and 0.87 for
    /// [`Hmc`]. A higher one gives shorter steps, which cost more and diverge less.
    ///
    /// ```
    /// use chainless::kernel::Nuts;
    ///
    /// let careful: Nuts<f32, 4> = Nuts::new().with_acceptance(0.97);
    /// ```
    #[must_use]
    pub const fn with_acceptance(mut self, acceptance: T) -> Self {
        self.tuning.acceptance = Some(acceptance);
        self
    }

    /// Starts with this step size and a scale of 1 on every axis, and so needs no warm-up.
    ///
    /// ```
    /// use chainless::kernel::Nuts;
    ///
    /// let ready: Nuts<f32, 4> = Nuts::new().with_step_size(0.5);
    /// ```
    #[must_use]
    pub const fn with_step_size(mut self, step_size: T) -> Self {
        self.tuning.first_step_size = Some(step_size);
        self
    }

    /// The length of a leapfrog step, in units of the [`metric`](Self::metric).
    pub const fn step_size(&self) -> T {
        self.tuning.step_size
    }

    /// The posterior's scales, as far as warm-up has learnt them.
    pub const fn metric(&self) -> &L {
        &self.tuning.learner.explorer.frame.shape
    }

    /// Evaluates the density and the gradient at the point, and keeps both.
    fn evaluate(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Gradient<[T; N], Float = T>,
    ) {
        let log_density;
        (log_density, self.gradient) = target.log_density_and_gradient(point.position());
        self.revision = point.revision();
        point.remember(if log_density.is_finite() { log_density } else { T::NEG_INFINITY });
    }

    /// The point with its gradient, which is evaluated only if something else has moved it.
    #[inline(always)]
    fn site(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Gradient<[T; N], Float = T>,
    ) -> Site<T, N> {
        if point.revision() != self.revision {
            self.evaluate(point, target);
        }
        Site {
            position: *point.position(),
            log_density: point.known().unwrap_or(T::NEG_INFINITY),
            gradient: self.gradient,
        }
    }

    /// Follows one trajectory, and moves the point to the place that it picks.
    #[inline]
    fn travel(
        &mut self,
        learning_rate: Option<T>,
        point: &mut Point<[T; N]>,
        target: &mut impl Gradient<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Trip<T> {
        let mut site = self.site(point, target);
        let mut leapfrog = Leapfrog { metric: &self.tuning.learner.explorer.frame.shape, target };
        let pace = Pace { step_size: self.tuning.step_size, learning_rate };
        let trip = self.trajectory.follow(&mut leapfrog, pace, &mut site, rng);
        if trip.outcome.accepted > 0 {
            *point.edit() = site.position;
            point.remember(site.log_density);
            (self.gradient, self.revision) = (site.gradient, point.revision());
        }
        trip
    }
}

impl<P: Trajectory<T, N>, T: Float, const N: usize, L: Metric<T, N>> Default
    for Hamiltonian<P, T, N, L>
{
    fn default() -> Self {
        Self::untuned()
    }
}

impl<D, R, P, T, L, const N: usize> Kernel<[T; N], D, R> for Hamiltonian<P, T, N, L>
where
    D: Gradient<[T; N], Float = T>,
    R: Generator,
    P: Trajectory<T, N>,
    T: Float,
    L: Metric<T, N>,
{
    fn start(&mut self, point: &mut Point<[T; N]>, target: &mut D) -> Result<(), Error> {
        self.tuning.start(point, target)?;
        self.trajectory.forget();
        self.evaluate(point, target);
        if self.gradient.iter().all(|slope| slope.is_finite()) {
            Ok(())
        } else {
            Err(Error::Argument("the gradient must be finite at the start"))
        }
    }

    #[inline]
    fn step(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        let trip = self.travel(None, point, target, rng);
        trip.outcome.with(self.tuning.warnings())
    }

    fn tune(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        let outcome = if self.tuning.learner.is_exploring() {
            self.trajectory.forget();
            // Gradients are of little use until the scales are roughly known: one step size cannot serve
            // axes that differ by many orders of magnitude. This takes about a trajectory's evaluations.
            self.tuning.learner.explore((P::MOST_STEPS as usize).min(4 * N), point, target, rng)
        } else {
            let from = self.site(point, target);
            let trip = self.travel(Some(self.tuning.rate()), point, target, rng);
            let to = self.site(point, target);
            self.tuning.learn::<P>(&from, &to, trip.acceptance);
            trip.outcome
        };
        outcome.with(self.tuning.warnings())
    }

    fn leap(&self, x: &mut [T; N], guides: [&[T; N]; 2], target: &mut D, rng: &mut R) -> bool {
        crate::kernel::tempering::leap(x, guides, rng);
        target.wrap(x);
        true
    }

    fn retarget(&mut self, point: &mut Point<[T; N]>, target: &mut D) {
        self.evaluate(point, target);
        self.tuning.loosen();
    }
}
