//! Hamiltonian Monte Carlo with a path length that warm-up learns.

use super::leapfrog::{Leapfrog, Pace, Phase, Site, Trajectory, Trip, breakdown, dot};
use super::{Hamiltonian, Metric};
use crate::kernel::Outcome;
use crate::kernel::adaptive::frame::shifted;
use crate::matrix::Cholesky;
use crate::target::Gradient;
use crate::{Float, Rng, math, variate};

/// A range of energies beyond which the simulation has broken down. It is below that of NUTS, since
/// a path of a few steps ends before an error has had time to explode.
const DIVERGENCE: f64 = 500.0;

/// Hamiltonian Monte Carlo (Duane, Kennedy, Pendleton and Roweth, 1987), with its metric, step size
/// and path length learnt in warm-up.
///
/// It is smaller than [`Nuts`](super::Nuts), and faster where the metric can make the posterior
/// roughly round. Each path's length is drawn afresh, so that none keeps returning to its start.
///
/// A step evaluates the gradient at most `STEPS` times, and once more if another kernel has moved
/// the point. RAM: about N² + 5 N + 20 floats, or 6 N + 20 in the [`diagonal`](Self::diagonal) form.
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
    Hamiltonian<Path<T, STEPS>, T, N, L>;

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
pub struct Path<T, const STEPS: u32> {
    /// The mean time.
    pub(super) length: T,
}

impl<T: Float, const STEPS: u32> Path<T, STEPS> {
    /// Lengthens the path if the squared jump was still growing faster than time^`POWER` at its end.
    ///
    /// On a Gaussian this stops at a third of an orbit. A lower power would favour half orbits, which
    /// are good for means and useless for variances.
    fn learn<const N: usize>(&mut self, jump: &[T; N], momentum: &[T; N], time: T, gain: T) {
        const POWER: f64 = 1.2;
        let growth = T::of(2.0) * time * dot(jump, momentum) - T::of(POWER) * dot(jump, jump);
        let signal = growth / (T::from_u32(N as u32) * self.length * self.length);
        self.length *= T::ONE + gain * signal.at_least(-T::of(2.0)).at_most(T::of(2.0));
    }
}

impl<T: Float, const N: usize, const STEPS: u32> Trajectory<T, N> for Path<T, STEPS> {
    const IDLE: Self = {
        assert!(STEPS >= 1, "a path needs at least one step");
        Self { length: T::ZERO }
    };
    const MOST_STEPS: u32 = STEPS;
    const ACCEPTANCE: f32 = 0.85;

    fn forget(&mut self) {
        self.length = T::of(1.5);
    }

    #[inline(always)]
    fn follow(
        &mut self,
        leapfrog: &mut Leapfrog<'_, impl Metric<T, N>, impl Gradient<[T; N], Float = T>>,
        mut phase: Phase<T, N>,
        pace: Pace<T>,
        stop: &mut Site<T, N>,
        rng: &mut impl Rng,
    ) -> Trip<T> {
        let longest = pace.step_size * T::from_u32(STEPS);
        let time = self.length.at_most(T::of(0.66) * longest) * (T::of(0.5) + variate::unit(rng));
        let steps = (time / pace.step_size).to_u32().min(STEPS - 1) + 1;
        let step_size = time / T::from_u32(steps);

        let start = phase.energy();
        let (mut energy, mut lowest, mut highest) = (start, start, start);
        for _ in 0..steps {
            leapfrog.step(&mut phase, step_size);
            energy = phase.energy();
            // The range is the same from either end, so giving up on it keeps the chain reversible.
            (lowest, highest) = (lowest.at_most(energy), highest.at_least(energy));
            let is_sound = highest - lowest < T::of(DIVERGENCE);
            if !is_sound {
                return Trip {
                    outcome: Outcome::REJECTED.with(breakdown(phase.site.log_density)),
                    acceptance: T::ZERO,
                };
            }
        }

        let mut acceptance = T::ZERO;
        if let Some(rate) = pace.learning_rate {
            acceptance = math::exp((start - energy).at_most(T::ZERO));
            let offset = shifted(&phase.site.position, -T::ONE, &stop.position);
            let jump = leapfrog.metric.whiten(&offset);
            self.learn(&jump, &phase.momentum, time, T::of(3.0) * rate * acceptance);
            self.length = self.length.at_least(T::of(0.1)).at_most(longest.at_least(T::ONE));
        }
        let outcome = if variate::log_chance(rng, start - energy) {
            *stop = phase.site;
            Outcome::ACCEPTED
        } else {
            Outcome::REJECTED
        };
        Trip { outcome, acceptance }
    }
}
