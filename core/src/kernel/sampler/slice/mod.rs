//! Slice sampling, along axes that warm-up learns.
//!
//! A step makes one [update](line) along each axis. The axes are fixed in sampling and each update leaves
//! the target invariant, so the step does too. Source: Neal (2003), "Slice sampling".

mod line;

use crate::kernel::adapt::Scale;
use crate::kernel::adapt::adaptation::Adaptation;
use crate::kernel::adapt::optimise::CoordinateSearch;
use crate::kernel::base::{Kernel, Notice, Outcome, Point, Status};
use crate::matrix::Cholesky;
use crate::snapshot::{Layout, Reader, Stored, Writer};
use crate::variate::Generator;
use crate::vector::difference;
use crate::{Error, Float, Target, variate};

/// The evaluations that an update takes on average. A step of the search is given as many.
const USUAL_EVALUATIONS: usize = 5;
/// The draws are fitted as a Student-t distribution with these degrees of freedom. Fitted.
const DOF: f64 = 10.0;
/// An axis along which a move was under the first of these, in sds, shrinks by the second. Fitted.
const IDLE_AXIS: [f64; 2] = [0.03, 0.6];

/// The first interval, in standard deviations. A normal's mean slice is 3.2 of them wide.
const WIDTH: f64 = 4.0;

/// Draws along each axis in turn, evenly from where the density exceeds a random level.
///
/// It adapts its interval at every step, so it suits posteriors whose scale differs from place to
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
    /// Finds the posterior. Its scale holds the axes, each about a standard deviation long.
    adaptation: Adaptation<T, N, L>,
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

impl<T: Float, const N: usize, L: Scale<T, N>> Default for Slice<T, N, L> {
    fn default() -> Self {
        Self::UNTUNED
    }
}

impl<T: Float, const N: usize, L: Scale<T, N>> Slice<T, N, L> {
    const UNTUNED: Self = Self { adaptation: Adaptation::IDLE };

    /// The draws that the search's estimate is worth, and the age at which the axes are good enough. Fitted.
    const PRIOR_COUNT: u32 = 10 + if L::IS_DENSE { 4 * N as u32 } else { 0 };
    const SETTLED: u32 = 100 + 5 * Self::PRIOR_COUNT;

    /// The length of the interval that each axis starts from, in that parameter's units.
    pub fn widths(&self) -> [T; N] {
        self.adaptation.scale().diagonal().map(|sd| T::of(WIDTH) * sd)
    }

    /// Shrinks each axis along which a `jump` was tiny. An average is slow to forget an axis that is
    /// far too long, as new data can leave.
    fn shrink_idle_axes(&mut self, jump: &[T; N]) {
        let scale = self.adaptation.scale_mut();
        for (axis, jump) in scale.whiten(jump).into_iter().enumerate() {
            if jump.abs() < T::of(IDLE_AXIS[0]) {
                scale.stretch(axis, |_| T::of(IDLE_AXIS[1]));
            }
        }
    }
}

impl<D, R, T, L, const N: usize> Kernel<[T; N], D, R> for Slice<T, N, L>
where
    D: Target<[T; N], Float = T>,
    R: Generator,
    T: Float,
    L: Scale<T, N>,
{
    fn start(&mut self, point: &mut Point<[T; N]>, target: &mut D) -> Result<(), Error> {
        self.adaptation.begin(point, target)
    }

    fn step(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        let scale = self.adaptation.scale();
        // A random direction makes the sweep reversible, which tempering a block needs.
        let backwards = N > 1 && variate::below(rng, 2) == 0;
        let mut sweep = Outcome::REJECTED;
        for turn in 0..N {
            let axis = if backwards { N - 1 - turn } else { turn };
            let outcome = line::update(point, target, rng, |&(mut x), t| {
                scale.move_along(axis, T::of(WIDTH) * t, &mut x);
                x
            });
            sweep.accepted |= outcome.accepted;
            sweep.events |= outcome.events;
        }
        sweep
    }

    fn tune(&mut self, point: &mut Point<[T; N]>, target: &mut D, rng: &mut R) -> Outcome {
        if self.adaptation.is_searching() {
            return self.adaptation.search(USUAL_EVALUATIONS * N, point, target, rng);
        }
        let from = *point.position();
        let outcome = self.step(point, target, rng);
        let (log_density, x) = (point.log_density(target), point.position());
        if !self.adaptation.restart_if_lost(x, log_density, |estimate| {
            outcome.accepted == 0 || estimate.is_far_from(x)
        }) {
            self.adaptation.learn(x, Self::PRIOR_COUNT, T::of(DOF));
            if self.adaptation.age < Self::SETTLED {
                self.shrink_idle_axes(&difference(x, &from));
            }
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
                self.adaptation.reopen(Self::PRIOR_COUNT);
            }
            Notice::Propose(proposal) => proposal.apply(point.edit()),
            Notice::Align(_) => {}
        }
    }

    #[inline]
    fn status(&self) -> Status {
        self.adaptation.status(Self::SETTLED)
    }
}

impl<T: Float, const N: usize, L: Scale<T, N> + Stored> Stored for Slice<T, N, L> {
    const LAYOUT: Layout = Layout::named("slice")
        .then::<CoordinateSearch<T, N, L>>()
        .room::<(u32, bool)>(1)
        .scratch(1);

    fn write(&self, writer: &mut Writer<'_>) {
        self.adaptation.search.write(writer);
        self.adaptation.write_age(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        self.adaptation.search.read(reader);
        self.adaptation.read_age(reader);
    }
}
