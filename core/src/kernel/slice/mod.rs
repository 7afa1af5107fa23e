//! Slice sampling, along axes that warm-up learns.

mod line;
mod stored;

use super::adaptive::Shape;
use super::adaptive::frame::shifted;
use super::adaptive::learner::Learner;
use super::{Kernel, Outcome, Point};
use crate::matrix::Cholesky;
use crate::variate::Generator;
use crate::{Error, Float, Target, variate};

/// The first interval, in standard deviations. A normal's mean slice is 3.2 of them wide.
const WIDTH: f64 = 4.0;

/// Draws along each axis in turn, evenly from where the density exceeds a random level.
///
/// It adapts its reach at every step, so it suits posteriors whose scale differs from place to
/// place, and blocks whose scale depends on the rest of the state. Warm-up learns the axes and
/// their widths; give it 500 steps. A step counts as one proposal, accepted if any axis moved.
///
/// A step takes about 5 N evaluations, and at most 32 N, with one more if another kernel has left
/// the current density unknown. RAM is about N² + 3 N + 15 floats, or 4 N + 15 in the
/// [`diagonal`](Self::diagonal) form.
///
/// ```
/// use chainless::{Chain, Summary, kernel::Slice, variate::generator};
///
/// let log_density = |x: &[f32; 2]| -0.5 * (x[0] * x[0] + 1e6 * x[1] * x[1]);
/// let mut chain = Chain::with_kernel(log_density, [5.0, 5.0], Slice::new(), generator(1))?;
/// chain.warm_up(500);
/// let mut summary = Summary::new();
/// chain.sample(2_000, &mut summary);
/// assert!((summary.estimate(1)?.sd - 0.001).abs() < 0.0001);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Slice<T, const N: usize, L = Cholesky<T, N>> {
    /// Finds the posterior. Its frame holds the axes, each about a standard deviation long.
    learner: Learner<T, N, L>,
}

impl<T: Float, const N: usize> Slice<T, N> {
    /// An untuned kernel that will turn its axes to follow correlations.
    pub const fn new() -> Self {
        Self::UNTUNED
    }
}

impl<T: Float, const N: usize> Slice<T, N, [T; N]> {
    /// An untuned kernel that moves one parameter at a time, in memory proportional to N.
    pub const fn diagonal() -> Self {
        Self::UNTUNED
    }
}

impl<T: Float, const N: usize, L: Shape<T, N>> Default for Slice<T, N, L> {
    fn default() -> Self {
        Self::UNTUNED
    }
}

impl<T: Float, const N: usize, L: Shape<T, N>> Slice<T, N, L> {
    const UNTUNED: Self = Self { learner: Learner::IDLE };

    /// The draws that the explorer's frame is worth, and the age at which the frame is good enough.
    const MEMORY: u32 = 10 + if L::HOLDS_CORRELATION { 4 * N as u32 } else { 0 };
    const SETTLED: u32 = 100 + 5 * Self::MEMORY;

    /// The length of the interval that each axis starts from, in that parameter's units.
    pub fn widths(&self) -> [T; N] {
        self.learner.explorer.frame.shape.widths().map(|sd| T::of(WIDTH) * sd)
    }

    /// Shrinks each axis along which a `jump` was tiny. An average is slow to forget an axis that is
    /// far too long, as new data can leave.
    fn shrink_idle_axes(&mut self, jump: &[T; N]) {
        let shape = &mut self.learner.explorer.frame.shape;
        for (axis, jump) in shape.whiten(jump).into_iter().enumerate() {
            if jump.abs() < T::of(0.03) {
                shape.stretch(axis, |_| T::of(0.6));
            }
        }
    }
}

impl<D, R, T, L, const N: usize> Kernel<[T; N], D, R> for Slice<T, N, L>
where
    D: Target<[T; N], Float = T>,
    R: Generator,
    T: Float,
    L: Shape<T, N>,
{
    fn start(&mut self, point: &mut Point<[T; N]>, target: &mut D) -> Result<(), Error> {
        self.learner.begin(point, target)
    }

    fn step(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        let shape = &self.learner.explorer.frame.shape;
        // A random direction makes the sweep reversible, which tempering a block needs.
        let backwards = N > 1 && variate::below(rng, 2) == 0;
        let mut sweep = Outcome::REJECTED.with(self.learner.warnings(Self::SETTLED));
        for turn in 0..N {
            let axis = if backwards { N - 1 - turn } else { turn };
            let outcome = line::update(point, target, rng, |&(mut x), t| {
                shape.advance(&mut x, axis, T::of(WIDTH) * t);
                x
            });
            sweep.accepted |= outcome.accepted;
            sweep.events |= outcome.events;
        }
        sweep
    }

    fn tune(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        if self.learner.is_exploring() {
            // As many evaluations as a sweep costs.
            let outcome = self.learner.explore(5 * N, point, target, rng);
            return outcome.with(self.learner.warnings(Self::SETTLED));
        }
        let from = *point.position();
        let outcome = self.step(point, target, rng);
        if !self.learner.restart_if_lost(outcome.accepted == 0, point, target) {
            self.learner.learn(point.position(), Self::MEMORY, T::of(10.0));
            if self.learner.age < Self::SETTLED {
                self.shrink_idle_axes(&shifted(point.position(), -T::ONE, &from));
            }
        }
        outcome
    }

    fn leap(&self, x: &mut [T; N], guides: [&[T; N]; 2], _: &mut D, rng: &mut R) -> bool {
        crate::kernel::tempering::leap(x, guides, rng);
        true
    }

    fn retarget(&mut self, point: &mut Point<[T; N]>, target: &mut D) {
        point.log_density(target);
        self.learner.loosen(Self::MEMORY);
    }
}
