//! The lean self-tuning kernel.

use super::Shape;
use super::compact;
use super::explorer::Explorer;
use crate::kernel::{Events, Kernel, Outcome, Point};
use crate::matrix::Cholesky;
use crate::{Error, Float, Rng, Target, math};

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
    pub(super) explorer: Explorer<T, N, L>,
    /// Multiplies the steps that would suit a Gaussian posterior.
    pub(super) scale: T,
    /// Warm-up steps since the explorer arrived, or 0 before that.
    pub(super) age: u32,
    /// Whether the data has changed since the last warm-up step.
    pub(super) retargeted: bool,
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
    const UNTUNED: Self = {
        assert!(N >= 1, "a chain needs at least one parameter");
        Self { explorer: Explorer::IDLE, scale: T::ZERO, age: 0, retargeted: false }
    };

    /// About the steps that a walk needs to measure its shape once: 3 N for each effective draw.
    const MEMORY: u32 = (if L::HOLDS_CORRELATION { 20 * N * (N + 3) } else { 100 * N }) as u32;

    fn warnings(&self) -> Events {
        match self.age {
            0 => self.explorer.warnings(),
            age if age < 1_000 * N as u32 => Events::UNSETTLED,
            _ => Events::empty(),
        }
    }

    fn learn(&mut self, x: &[T; N], accepted: bool) {
        self.age = self.age.saturating_add(1);
        let rate = T::of(2.0) / T::from_u32(self.age.saturating_add(Self::MEMORY));
        self.explorer.frame.learn(x, rate, T::of(30.0), T::ONE);
        // The best acceptance rate falls from 0.44 in one dimension to 0.234 in many.
        let best = T::of(0.234) + T::of(0.2) / T::from_u32(N as u32);
        let miss = if accepted { T::ONE - best } else { -best };
        let gain = T::ONE / math::sqrt(T::from_u32(self.age) + T::of(25.0));
        self.scale =
            (self.scale * (T::ONE + gain * miss)).at_least(T::of(1e-6)).at_most(T::of(100.0));
    }
}

impl<D, R, T, L, const N: usize> Kernel<[T; N], D, R> for AdaptiveWalk<T, N, L>
where
    D: Target<[T; N], Float = T>,
    R: Rng,
    T: Float,
    L: Shape<T, N>,
{
    fn start(&mut self, point: &mut Point<[T; N]>, target: &mut D) -> Result<(), Error> {
        point.check_finite()?;
        point.check(target)?;
        self.explorer.start_cold(point.position());
        (self.scale, self.age, self.retargeted) = (T::ONE, 0, false);
        Ok(())
    }

    fn step(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        self.explorer.frame.walk(point, target, self.scale, rng).with(self.warnings())
    }

    fn tune(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        if self.age == 0 {
            let outcome = self.explorer.step(point, target, rng);
            self.age = self.explorer.has_arrived().into();
            return outcome.with(self.warnings());
        }
        let outcome = self.step(point, target, rng);
        let failed = self.explorer.frame.has_failed(point.position(), self.retargeted);
        let shrunk = self.retargeted && self.scale < T::of(0.1);
        if failed || shrunk || !compact::height(point, target).is_finite() {
            self.explorer.start(point.position());
            (self.scale, self.age, self.retargeted) = (T::ONE, 0, false);
        } else {
            self.learn(point.position(), outcome.accepted > 0);
        }
        outcome
    }

    fn suits_walls(&self) -> bool {
        L::HOLDS_CORRELATION
    }

    fn retarget(&mut self, point: &mut Point<[T; N]>, target: &mut D) {
        compact::height(point, target);
        self.explorer.rebase();
        self.retargeted = self.age > 0;
        self.age = self.age.min(900 * N as u32);
    }
}
