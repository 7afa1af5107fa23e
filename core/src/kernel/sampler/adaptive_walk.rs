//! Adaptive Metropolis: a Gaussian random walk whose covariance is learnt in warm-up.
//!
//! The covariance and the step size are fixed in sampling, and the steps are symmetric, so the plain
//! Metropolis rule leaves the target invariant. Source: Haario, Saksman and Tamminen (2001), "An adaptive
//! Metropolis algorithm", with the step size of Andrieu and Thoms (2008), "A tutorial on adaptive MCMC".

use crate::float::pair;
use crate::kernel::adapt::Scale;
use crate::kernel::adapt::adaptation::Adaptation;
use crate::kernel::adapt::optimise::CoordinateSearch;
use crate::kernel::base::{Kernel, Notice, Outcome, Point, Status};
use crate::matrix::Cholesky;
use crate::snapshot::{Floats, Layout, Reader, Stored, Writer};
use crate::variate::Generator;
use crate::{Error, Float, Target, math};

/// The best acceptance rate in many dimensions and in one (Roberts, Gelman and Gilks 1997).
const BEST_ACCEPTANCES: [f64; 2] = [0.234, 0.434];
/// The step size learns at the rate 1 / √(age + this), so by at most a fifth. Fitted.
const STEP_SIZE_DELAY: f64 = 25.0;
/// Limits that only keep the step size from running off.
const STEP_SIZES: [f64; 2] = [1e-6, 100.0];
/// After new data, a step size this far below 1 shows that the covariance no longer fits. Fitted.
const MISFIT_STEP_SIZE: f64 = 0.1;
/// The draws are fitted as a Student-t distribution that is nearly a normal. Fitted.
const DOF: f64 = 30.0;

/// A Gaussian random walk that learns its scales, and by default its correlations, in warm-up.
///
/// It is for when [`Auto`](crate::kernel::Auto) does not fit: it needs about ten times as many steps for the
/// same precision, and it does not look for other modes. It evaluates the density once a step, and
/// takes about N² + 3 N + 15 floats of RAM, or 4 N + 15 in its [`diagonal`](Self::diagonal) form.
///
/// ```
/// use chainless::{Chain, Summary, kernel::AdaptiveWalk, variate::generator};
///
/// let log_density = |x: &[f32; 2]| -0.5 * (x[0] * x[0] + 1e6 * x[1] * x[1]);
/// let mut chain = Chain::with_kernel(log_density, [5.0, 5.0], AdaptiveWalk::new(), generator(1))?;
/// chain.warm_up(2_000);
/// let mut summary = Summary::new();
/// chain.sample(20_000, &mut summary);
/// assert!((summary.estimate(1)?.sd - 0.001).abs() < 0.0001);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AdaptiveWalk<T, const N: usize, L = Cholesky<T, N>> {
    adaptation: Adaptation<T, N, L>,
    /// Multiplies the steps that would suit a Gaussian posterior.
    step_size: T,
}

impl<T: Float, const N: usize> AdaptiveWalk<T, N> {
    /// An untuned walk that will learn a full covariance.
    pub const fn new() -> Self {
        Self::UNTUNED
    }
}

impl<T: Float, const N: usize> AdaptiveWalk<T, N, [T; N]> {
    /// An untuned walk that will learn a scale for each axis, in memory proportional to N.
    pub const fn diagonal() -> Self {
        Self::UNTUNED
    }
}

impl<T: Float, const N: usize, L: Scale<T, N>> Default for AdaptiveWalk<T, N, L> {
    fn default() -> Self {
        Self::UNTUNED
    }
}

impl<T: Float, const N: usize, L: Scale<T, N>> AdaptiveWalk<T, N, L> {
    const UNTUNED: Self = Self { adaptation: Adaptation::IDLE, step_size: T::ZERO };

    /// What the search's estimate is worth: about the steps that a walk needs to measure its shape
    /// once, at 3 N for each effective draw.
    const PRIOR_COUNT: u32 = (if L::IS_DENSE { 20 * N * (N + 3) } else { 100 * N }) as u32;
    /// The age at which the covariance is good enough. Fitted.
    const SETTLED: u32 = 1_000 * N as u32;
    /// New data sets the age back to this, so that it settles after the 100 N steps that the docs advise.
    const REOPENED: u32 = Self::SETTLED - 100 * N as u32;

    fn learn_step_size(&mut self, accepted: bool) {
        let [many, one] = BEST_ACCEPTANCES;
        let best = T::of(many + (one - many) / N as f64);
        let miss = if accepted { T::ONE - best } else { -best };
        let rate = T::ONE / math::sqrt(T::from_u32(self.adaptation.age) + T::of(STEP_SIZE_DELAY));
        let [least, most] = pair::<T>(STEP_SIZES);
        self.step_size = (self.step_size * (T::ONE + rate * miss)).at_least(least).at_most(most);
    }
}

impl<D, R, T, L, const N: usize> Kernel<[T; N], D, R> for AdaptiveWalk<T, N, L>
where
    D: Target<[T; N], Float = T>,
    R: Generator,
    T: Float,
    L: Scale<T, N>,
{
    fn start(&mut self, point: &mut Point<[T; N]>, target: &mut D) -> Result<(), Error> {
        self.step_size = T::ONE;
        self.adaptation.begin(point, target)
    }

    fn step(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        self.adaptation.estimate().walk(self.step_size, point, target, rng)
    }

    fn tune(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        if self.adaptation.is_searching() {
            return self.adaptation.search(1, point, target, rng);
        }
        let outcome = self.step(point, target, rng);
        let (log_density, x) = (point.log_density(target), point.position());
        if self.adaptation.restart_if_lost(x, log_density, |estimate| {
            self.step_size < T::of(MISFIT_STEP_SIZE) || estimate.is_far_from(x)
        }) {
            self.step_size = T::ONE;
        } else {
            self.adaptation.learn(x, Self::PRIOR_COUNT, T::of(DOF));
            self.learn_step_size(outcome.accepted > 0);
        }
        outcome
    }

    fn notify(
        &mut self,
        notice: &mut Notice<'_, [T; N]>,
        point: &mut Point<[T; N]>,
        target: &mut D,
    ) {
        match notice {
            Notice::NewData => {
                point.log_density(target);
                self.adaptation.reopen(Self::REOPENED);
            }
            Notice::Propose(proposal) => proposal.apply(point.edit()),
            Notice::Align(_) => {}
        }
    }

    #[inline]
    fn status(&self) -> Status {
        Status { is_coordinate_free: L::IS_DENSE, ..self.adaptation.status(Self::SETTLED) }
    }
}

impl<T: Float, const N: usize, L: Scale<T, N> + Stored> Stored for AdaptiveWalk<T, N, L> {
    const LAYOUT: Layout = Layout::named("adaptive walk")
        .then::<CoordinateSearch<T, N, L>>()
        .room::<(T, u32, bool)>(1)
        .scratch(1);

    fn write(&self, writer: &mut Writer<'_>) {
        self.adaptation.search.write(writer);
        self.step_size.write(writer);
        self.adaptation.write_age(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        self.adaptation.search.read(reader);
        reader.read_with(Floats::Positive, &mut self.step_size);
        self.adaptation.read_age(reader);
    }
}
