//! Kernels that follow the gradient, for posteriors with many parameters.
//!
//! Each step gives the position a random momentum and simulates its frictionless slide over the
//! log-density. [`Nuts`] finds how far to slide at every step, and [`Hmc`] learns one distance in
//! warm-up. Both need a target with a [`Gradient`].

mod hmc;
mod leapfrog;
mod nuts;
mod stored;
mod trajectory;
mod tuning;

pub use hmc::Hmc;
pub use nuts::Nuts;

use crate::kernel::adapt::Scale;
use crate::kernel::base::{Kernel, Notice, Outcome, Point, Status};
use crate::target::Gradient;
use crate::variate::Generator;
use crate::{Error, Float, Rng};
use leapfrog::{Evaluated, Leapfrog};
use trajectory::{Report, Trajectory};
use tuning::Tuning;

/// A step of the coordinate search takes this many evaluations a parameter, about a trajectory's worth.
const SEARCH_EVALUATIONS: usize = 4;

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

impl<P: Trajectory<T, N>, T: Float, const N: usize, L: Scale<T, N>> Hamiltonian<P, T, N, L> {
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
        self.tuning.adaptation.scale()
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
        point.remember_evaluated(log_density);
    }

    /// The point with its gradient, which is evaluated only if something else has moved it.
    #[inline]
    fn evaluated(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Gradient<[T; N], Float = T>,
    ) -> Evaluated<T, N> {
        if point.revision() != self.revision {
            // A step that starts with a fresh momentum is reversible, which tempered transitions need.
            self.trajectory.interrupt();
            self.evaluate(point, target);
        }
        Evaluated {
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
    ) -> Report<T> {
        let mut at = self.evaluated(point, target);
        let leapfrog = &mut Leapfrog { metric: self.tuning.adaptation.scale(), target };
        let report =
            self.trajectory.follow(&mut at, leapfrog, self.tuning.step_size, learning_rate, rng);
        if report.outcome.accepted > 0 {
            point.move_to(at.position, at.log_density);
            (self.gradient, self.revision) = (at.gradient, point.revision());
        }
        report
    }
}

impl<P: Trajectory<T, N>, T: Float, const N: usize, L: Scale<T, N>> Default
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
    L: Scale<T, N>,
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
        self.travel(None, point, target, rng).outcome
    }

    fn tune(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        if self.tuning.adaptation.is_searching() {
            self.trajectory.forget();
            // Gradients are of little use until the scales are roughly known: one step size cannot serve
            // axes that differ by many orders of magnitude.
            let steps = (P::MOST_STEPS as usize).min(SEARCH_EVALUATIONS * N);
            return self.tuning.adaptation.search(steps, point, target, rng);
        }
        let from = self.evaluated(point, target);
        let report = self.travel(Some(self.tuning.rate()), point, target, rng);
        let to = self.evaluated(point, target);
        self.tuning.learn::<P>(&from, &to, report.acceptance);
        report.outcome
    }

    fn notify(
        &mut self,
        notice: &mut Notice<'_, [T; N]>,
        point: &mut Point<[T; N]>,
        target: &mut D,
    ) {
        match notice {
            Notice::NewData => {
                self.evaluate(point, target);
                self.tuning.reopen();
            }
            Notice::Propose(proposal) => proposal.apply(point.edit()),
            Notice::Align(_) => {}
        }
    }

    #[inline]
    fn status(&self) -> Status {
        self.tuning.status()
    }
}
