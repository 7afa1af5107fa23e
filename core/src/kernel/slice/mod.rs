//! Slice sampling, along axes that warm-up learns.

mod line;
mod stored;

use super::adaptive::Shape;
use super::adaptive::explorer::Explorer;
use super::adaptive::frame::shifted;
use super::{Events, Kernel, Outcome, Point};
use crate::matrix::Cholesky;
use crate::{Error, Float, Rng, Target, variate};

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
    explorer: Explorer<T, N, L>,
    /// Warm-up steps since the explorer arrived, or 0 before that.
    age: u32,
    /// Whether the data has changed since the explorer arrived.
    retargeted: bool,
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
    const UNTUNED: Self = {
        assert!(N >= 1, "a chain needs at least one parameter");
        Self { explorer: Explorer::IDLE, age: 0, retargeted: false }
    };

    /// The draws that the explorer's frame is worth, and the age at which the frame is good enough.
    const MEMORY: u32 = 10 + if L::HOLDS_CORRELATION { 4 * N as u32 } else { 0 };
    const SETTLED: u32 = 100 + 5 * Self::MEMORY;

    /// The length of the interval that each axis starts from, in that parameter's units.
    pub fn widths(&self) -> [T; N] {
        self.explorer.frame.shape.widths().map(|sd| T::of(WIDTH) * sd)
    }

    fn warnings(&self) -> Events {
        match self.age {
            0 => self.explorer.warnings(),
            age if age < Self::SETTLED => Events::UNSETTLED,
            _ => Events::empty(),
        }
    }
}

impl<D, R, T, L, const N: usize> Kernel<[T; N], D, R> for Slice<T, N, L>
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
        (self.age, self.retargeted) = (0, false);
        Ok(())
    }

    fn step(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        let shape = &self.explorer.frame.shape;
        // A random direction makes the sweep reversible, which tempering a block needs.
        let backwards = N > 1 && variate::below(rng, 2) == 0;
        let mut sweep = Outcome::REJECTED.with(self.warnings());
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
        if self.age == 0 {
            // As many evaluations as a sweep costs.
            let mut outcome = Outcome::NONE;
            for _ in 0..5 * N {
                outcome = outcome.and(self.explorer.step(point, target, rng));
            }
            self.age = self.explorer.has_arrived().into();
            return outcome.with(self.warnings());
        }
        let from = *point.position();
        let outcome = self.step(point, target, rng);
        let frame = &mut self.explorer.frame;
        if frame.has_failed(point.position(), self.retargeted)
            || self.retargeted && outcome.accepted == 0
            || !point.log_density(target).is_finite()
        {
            self.explorer.start(point.position());
            (self.age, self.retargeted) = (0, false);
        } else {
            self.age = self.age.saturating_add(1);
            let rate = T::of(2.0) / T::from_u32(self.age.saturating_add(Self::MEMORY));
            frame.learn(point.position(), rate, T::of(10.0), T::ONE);
            if self.age < Self::SETTLED {
                // An average is slow to forget an axis that is far too long, as new data can leave.
                let jumps = frame.shape.whiten(&shifted(point.position(), -T::ONE, &from));
                for (axis, jump) in jumps.into_iter().enumerate() {
                    if jump.abs() < T::of(0.03) {
                        frame.shape.stretch(axis, |_| T::of(0.6));
                    }
                }
            }
        }
        outcome
    }

    fn retarget(&mut self, point: &mut Point<[T; N]>, target: &mut D) {
        point.log_density(target);
        self.explorer.rebase();
        self.retargeted = self.age > 0;
        self.age = self.age.min(Self::MEMORY);
    }
}
