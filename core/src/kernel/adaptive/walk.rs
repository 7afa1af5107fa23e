//! The lean self-tuning kernel.

use super::Shape;
use super::compact;
use super::learner::Learner;
use crate::kernel::{Kernel, Outcome, Point};
use crate::matrix::Cholesky;
use crate::variate::Generator;
use crate::{Error, Float, Target, math};

/// A Gaussian random walk that learns its scales, and by default its correlations, in warm-up.
///
/// It is for when [`Auto`](super::Auto) does not fit: it needs about ten times as many steps for the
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
    pub(super) learner: Learner<T, N, L>,
    /// Multiplies the steps that would suit a Gaussian posterior.
    pub(super) scale: T,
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

impl<T: Float, const N: usize, L: Shape<T, N>> Default for AdaptiveWalk<T, N, L> {
    fn default() -> Self {
        Self::UNTUNED
    }
}

impl<T: Float, const N: usize, L: Shape<T, N>> AdaptiveWalk<T, N, L> {
    const UNTUNED: Self = Self { learner: Learner::IDLE, scale: T::ZERO };

    /// About the steps that a walk needs to measure its shape once: 3 N for each effective draw.
    const MEMORY: u32 = (if L::HOLDS_CORRELATION { 20 * N * (N + 3) } else { 100 * N }) as u32;
    /// The age at which the frame is good enough.
    const SETTLED: u32 = 1_000 * N as u32;

    fn rescale(&mut self, accepted: bool) {
        // The best acceptance rate falls from 0.44 in one dimension to 0.234 in many.
        let best = T::of(0.234) + T::of(0.2) / T::from_u32(N as u32);
        let miss = if accepted { T::ONE - best } else { -best };
        let gain = T::ONE / math::sqrt(T::from_u32(self.learner.age) + T::of(25.0));
        self.scale =
            (self.scale * (T::ONE + gain * miss)).at_least(T::of(1e-6)).at_most(T::of(100.0));
    }
}

impl<D, R, T, L, const N: usize> Kernel<[T; N], D, R> for AdaptiveWalk<T, N, L>
where
    D: Target<[T; N], Float = T>,
    R: Generator,
    T: Float,
    L: Shape<T, N>,
{
    fn start(&mut self, point: &mut Point<[T; N]>, target: &mut D) -> Result<(), Error> {
        self.scale = T::ONE;
        self.learner.begin(point, target)
    }

    fn step(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        let outcome = self.learner.explorer.frame.walk(point, target, self.scale, rng);
        outcome.with(self.learner.warnings(Self::SETTLED))
    }

    fn tune(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        if self.learner.is_exploring() {
            let outcome = self.learner.explore(1, point, target, rng);
            return outcome.with(self.learner.warnings(Self::SETTLED));
        }
        let outcome = self.step(point, target, rng);
        if self.learner.restart_if_lost(self.scale < T::of(0.1), point, target) {
            self.scale = T::ONE;
        } else {
            self.learner.learn(point.position(), Self::MEMORY, T::of(30.0));
            self.rescale(outcome.accepted > 0);
        }
        outcome
    }

    fn suits_walls(&self) -> bool {
        L::HOLDS_CORRELATION
    }

    fn leap(&self, x: &mut [T; N], guides: [&[T; N]; 2], _: &mut D, rng: &mut R) -> bool {
        crate::kernel::tempering::leap(x, guides, rng);
        true
    }

    fn retarget(&mut self, point: &mut Point<[T; N]>, target: &mut D) {
        compact::height(point, target);
        self.learner.loosen(900 * N as u32);
    }
}
