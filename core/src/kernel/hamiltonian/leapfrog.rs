//! Simulating the motion, and what a rule for the length of a trajectory works with.

use super::Metric;
use crate::kernel::{Events, Outcome};
use crate::target::Gradient;
use crate::{Float, Rng};

/// A rule for how far to follow the motion, and where on the way to stop.
pub trait Trajectory<T, const N: usize> {
    const IDLE: Self;
    /// The most leapfrog steps in one trajectory.
    const MOST_STEPS: u32;
    /// The mean acceptance probability that suits this rule.
    const ACCEPTANCE: f32;
    /// The step size beyond which this rule gains nothing, even on a unit normal.
    const LONGEST_STEP: f32;

    /// Forgets any tuning.
    fn forget(&mut self) {}

    /// Sets out from `site`, which becomes the chain's next place if the outcome is an acceptance.
    fn follow(
        &mut self,
        leapfrog: &mut Leapfrog<'_, impl Metric<T, N>, impl Gradient<[T; N], Float = T>>,
        pace: Pace<T>,
        site: &mut Site<T, N>,
        rng: &mut impl Rng,
    ) -> Trip<T>;
}

/// What the tuning tells a trajectory.
#[derive(Clone, Copy, Debug)]
pub struct Pace<T> {
    pub(super) step_size: T,
    /// How much one trajectory may teach, in warm-up.
    pub(super) learning_rate: Option<T>,
}

/// How a trajectory went.
#[derive(Clone, Copy, Debug)]
pub struct Trip<T> {
    pub(super) outcome: Outcome,
    /// The mean acceptance probability, which only warm-up needs.
    pub(super) acceptance: T,
}

impl<T: Float> Trip<T> {
    /// A path that broke down at a place with this log-density, and went nowhere.
    pub(super) fn divergent(log_density: T) -> Self {
        Self { outcome: Outcome::REJECTED.with(breakdown(log_density)), acceptance: T::ZERO }
    }
}

/// A position, and what the target gives there.
#[derive(Clone, Copy, Debug)]
pub struct Site<T, const N: usize> {
    pub(super) position: [T; N],
    pub(super) log_density: T,
    pub(super) gradient: [T; N],
}

/// A moment on a trajectory. The momentum and the force are in whitened coordinates, where the mass
/// is 1 on every axis.
#[derive(Clone, Copy, Debug)]
pub struct Phase<T, const N: usize> {
    pub(super) site: Site<T, N>,
    pub(super) momentum: [T; N],
    force: [T; N],
}

impl<T: Float, const N: usize> Phase<T, N> {
    #[inline(always)]
    fn kick(&mut self, time: T) {
        for i in 0..N {
            self.momentum[i] += time * self.force[i];
        }
    }

    /// Kinetic plus potential energy, which an exact simulation would keep constant.
    #[inline(always)]
    pub(super) fn energy(&self) -> T {
        T::of(0.5) * dot(&self.momentum, &self.momentum) - self.site.log_density
    }
}

/// What to report of a trajectory that broke down at a place with this log-density.
#[cold]
pub(super) fn breakdown<T: Float>(log_density: T) -> Events {
    let mut events = Events::DIVERGENT;
    events.set(Events::NAN, log_density.is_nan());
    events.set(Events::INFINITE, log_density == T::INFINITY);
    events
}

/// For how long a leapfrog step drifts, and for how long it kicks before and after.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stride<T> {
    kick: T,
    drift: T,
}

impl<T: Float> Stride<T> {
    /// The textbook step.
    #[inline(always)]
    pub(super) fn plain(time: T) -> Self {
        Self { kick: T::of(0.5) * time, drift: time }
    }

    /// The textbook step for a `bend` of 0, and for 1 a step that keeps a unit normal's energy exactly.
    ///
    /// Shears by tan(θ / 2), sin θ and tan(θ / 2) make a rotation by θ, which is that normal's true
    /// motion. Any kick has its θ, so a rough tangent will do.
    #[inline(always)]
    pub(super) fn bent(time: T, bend: T) -> Self {
        let kick = time * (T::of(0.5) + T::of(1.0 / 24.0) * bend * (time * time));
        Self { kick, drift: (kick + kick) / (T::ONE + bend * kick * kick) }
    }
}

/// The leapfrog integrator, which is reversible and keeps volume whatever the gradient is.
#[derive(Debug)]
pub struct Leapfrog<'a, L, D> {
    pub(super) metric: &'a L,
    pub(super) target: &'a mut D,
}

impl<L, D> Leapfrog<'_, L, D> {
    #[inline(always)]
    pub(super) fn launch<T: Float, const N: usize>(
        &self,
        site: &Site<T, N>,
        momentum: [T; N],
    ) -> Phase<T, N>
    where
        L: Metric<T, N>,
    {
        Phase { site: *site, momentum, force: self.metric.force(&site.gradient) }
    }

    /// Moves on by a stride, with one evaluation.
    #[inline(always)]
    pub(super) fn step<T: Float, const N: usize>(
        &mut self,
        phase: &mut Phase<T, N>,
        stride: Stride<T>,
    ) where
        L: Metric<T, N>,
        D: Gradient<[T; N], Float = T>,
    {
        phase.kick(stride.kick);
        let site = &mut phase.site;
        self.metric.drift(&mut site.position, &phase.momentum, stride.drift);
        self.target.wrap(&mut site.position);
        (site.log_density, site.gradient) = self.target.log_density_and_gradient(&site.position);
        phase.force = self.metric.force(&site.gradient);
        phase.kick(stride.kick);
    }
}

/// Sums odd and even terms apart, which a processor with vectors does at once.
#[inline(always)]
pub(super) fn dot<T: Float, const N: usize>(a: &[T; N], b: &[T; N]) -> T {
    // Adding to −0 changes nothing, so the optimiser drops the first additions.
    let mut sums = [-T::ZERO; 2];
    for i in 0..N / 2 {
        sums[0] += a[2 * i] * b[2 * i];
        sums[1] += a[2 * i + 1] * b[2 * i + 1];
    }
    if N % 2 == 1 {
        sums[0] += a[N - 1] * b[N - 1];
    }
    sums[0] + sums[1]
}
