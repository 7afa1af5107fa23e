//! Hamiltonian Monte Carlo with a path length that warm-up learns.

use super::leapfrog::{Leapfrog, Pace, Site, Stride, Trajectory, Trip, dot};
use super::{Hamiltonian, Metric};
use crate::kernel::Outcome;
use crate::kernel::adaptive::frame::shifted;
use crate::matrix::Cholesky;
use crate::target::Gradient;
use crate::{Float, Rng, math, variate};

/// An error in the energy beyond which the simulation has broken down. It is below that of NUTS, since
/// a path of a few steps ends before an error has had time to explode.
const DIVERGENCE: f64 = 500.0;

/// Hamiltonian Monte Carlo (Duane, Kennedy, Pendleton and Roweth, 1987), with its metric, step size
/// and path length learnt in warm-up.
///
/// It is smaller than [`Nuts`](super::Nuts), and faster where the metric can make the posterior
/// roughly round. The nearer that is to a normal, the longer its steps, up to a whole path in one.
/// Each path's length is drawn afresh, so that none keeps returning to its start.
///
/// A step evaluates the gradient at most `STEPS` times, and once more if another kernel has moved
/// the point. RAM: about N² + 6 N + 20 floats, or 7 N + 20 in the [`diagonal`](Self::diagonal) form.
///
/// ```
/// use chainless::{Chain, Summary, kernel::Hmc};
/// use chainless::{target::WithGradient, variate::generator};
///
/// let target = WithGradient(|&[x, y]: &[f32; 2]| (-0.5 * (x * x + y * y), [-x, -y]));
/// let mut chain = Chain::with_kernel(target, [5.0, 5.0], Hmc::new(), generator(1))?;
/// chain.warm_up(1_000);
/// let mut summary = Summary::new();
/// chain.sample(4_000, &mut summary);
/// assert!((summary.estimate(0)?.sd - 1.0).abs() < 0.1);
/// # Ok::<(), chainless::Error>(())
/// ```
pub type Hmc<T, const N: usize, const STEPS: u32 = 256, L = Cholesky<T, N>> =
    Hamiltonian<Path<T, N, STEPS>, T, N, L>;

impl<T: Float, const N: usize> Hmc<T, N> {
    /// An untuned kernel that will learn a dense metric.
    pub const fn new() -> Self {
        Self::untuned()
    }
}

impl<T: Float, const N: usize> Hmc<T, N, 256, [T; N]> {
    /// An untuned kernel that will learn a scale for each axis, in memory proportional to N.
    pub const fn diagonal() -> Self {
        Self::untuned()
    }
}

/// Goes for about a set time, and accepts or rejects the end.
#[derive(Clone, Debug)]
pub struct Path<T, const N: usize, const STEPS: u32> {
    /// The mean time.
    pub(super) length: T,
    /// From 0 to 1: see [`Stride::bent`].
    pub(super) bend: T,
    /// The momentum with which the last path ended, or its first one reversed if it was rejected.
    pub(super) momentum: Option<[T; N]>,
}

impl<T: Float, const N: usize, const STEPS: u32> Path<T, N, STEPS> {
    /// Mixes some of the last momentum into a fresh one (Horowitz, 1991), so that the chain tends to
    /// go on rather than double back. Keeping more would slow the mixing of its energy.
    #[inline(always)]
    fn next_momentum(&mut self, rng: &mut impl Rng) -> [T; N] {
        // The squares of these sum to 1.
        const KEPT: f64 = 5.0 / 13.0;
        const FRESH: f64 = 12.0 / 13.0;
        let mut momentum = variate::thrifty_normals(rng);
        if let Some(last) = &self.momentum {
            for i in 0..N {
                momentum[i] = T::of(KEPT) * last[i] + T::of(FRESH) * momentum[i];
            }
        }
        self.momentum = Some(core::array::from_fn(|i| -momentum[i]));
        momentum
    }

    /// Lengthens the path if the squared jump was still growing faster than time^`POWER` at its end.
    ///
    /// On a Gaussian this stops short of a third of an orbit. A lower power would favour half orbits,
    /// which are good for means and useless for variances.
    fn learn_length(&mut self, jump: &[T; N], momentum: &[T; N], time: T, gain: T) {
        const POWER: f64 = 1.25;
        let growth = T::of(2.0) * time * dot(jump, momentum) - T::of(POWER) * dot(jump, jump);
        let signal = growth / (T::from_u32(N as u32) * self.length * self.length);
        self.length *= T::ONE + gain * signal.at_least(-T::of(2.0)).at_most(T::of(2.0));
    }

    /// A step that is bent too far gains energy where the density rises, and loses it where it falls.
    ///
    /// Evening out the two would be best for the mean acceptance, but would hold the chain in any tail
    /// that is heavier than a normal's. So too much bend counts for more, above all on a long way to
    /// or from a tail. On a normal, no path has too much until the bend is 1.
    fn learn_bend(&mut self, energy_gain: T, density_rise: T, rate: T) {
        let reach = density_rise / T::from_u32(N as u32);
        let penalty = (T::of(3.5) + T::of(28.0) * reach * reach).at_most(T::of(300.0));
        // A slight excess is noise in the metric, and should not knock the bend far back.
        let excess = T::of(20.0) * energy_gain / density_rise;
        let change = if excess > T::ZERO { -penalty * excess.at_most(T::ONE) } else { T::ONE };
        self.bend = (self.bend + rate * change).at_least(T::ZERO).at_most(T::ONE);
    }
}

impl<T: Float, const N: usize, const STEPS: u32> Trajectory<T, N> for Path<T, N, STEPS> {
    const IDLE: Self = {
        assert!(STEPS >= 1, "a path needs at least one step");
        Self { length: T::ZERO, bend: T::ZERO, momentum: None }
    };
    const MOST_STEPS: u32 = STEPS;
    const ACCEPTANCE: f32 = 0.87;
    const LONGEST_STEP: f32 = 2.6;

    fn forget(&mut self) {
        (self.length, self.bend, self.momentum) = (T::of(1.5), T::ZERO, None);
    }

    #[inline(always)]
    fn follow(
        &mut self,
        leapfrog: &mut Leapfrog<'_, impl Metric<T, N>, impl Gradient<[T; N], Float = T>>,
        pace: Pace<T>,
        site: &mut Site<T, N>,
        rng: &mut impl Rng,
    ) -> Trip<T> {
        let longest = pace.step_size * T::from_u32(STEPS);
        let jitter = T::of(0.65) + T::of(0.7) * T::from_f32(variate::unit(rng));
        let time = self.length.at_most(T::of(0.74) * longest) * jitter;
        let steps = (time / pace.step_size).to_u32().min(STEPS - 1) + 1;
        let stride = Stride::bent(time / T::from_u32(steps), self.bend);

        let mut phase = leapfrog.launch(site, self.next_momentum(rng));
        let start = phase.energy();
        // Only the last step's density is used, so the optimiser can leave out the others'.
        for _ in 1..steps {
            leapfrog.step(&mut phase, stride);
            if !dot(&phase.momentum, &phase.momentum).is_finite() {
                return Trip::divergent(leapfrog.target.log_density(&phase.site.position));
            }
        }
        leapfrog.step(&mut phase, stride);
        let energy_gain = phase.energy() - start;
        // The size of the error is the same from either end, so the chain stays exact.
        let is_sound = energy_gain.abs() < T::of(DIVERGENCE);
        if !is_sound {
            return Trip::divergent(phase.site.log_density);
        }

        let mut acceptance = T::ZERO;
        if let Some(rate) = pace.learning_rate {
            acceptance = math::exp((-energy_gain).at_most(T::ZERO));
            let offset = shifted(&phase.site.position, -T::ONE, &site.position);
            let jump = leapfrog.metric.whiten(&offset);
            self.learn_length(&jump, &phase.momentum, time, T::of(3.0) * rate * acceptance);
            self.length = self.length.at_least(T::of(0.1)).at_most(longest.at_least(T::ONE));
            self.learn_bend(energy_gain, phase.site.log_density - site.log_density, rate);
        }
        let outcome = if variate::log_chance(rng, -energy_gain) {
            (*site, self.momentum) = (phase.site, Some(phase.momentum));
            Outcome::ACCEPTED
        } else {
            Outcome::REJECTED
        };
        Trip { outcome, acceptance }
    }
}
