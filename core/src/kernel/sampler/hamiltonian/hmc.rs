//! Hamiltonian Monte Carlo with a path length that warm-up learns.
//!
//! A path is reversible and keeps volume, so accepting its end on the change in energy leaves the joint
//! distribution of position and momentum invariant. Source: Duane, Kennedy, Pendleton and Roweth (1987),
//! "Hybrid Monte Carlo". The momentum is only partly refreshed, and is reversed by a rejection, as in
//! Horowitz (1991), "A generalized guided Monte Carlo algorithm".

use super::Hamiltonian;
use super::leapfrog::{Evaluated, Leapfrog, Splitting};
use super::trajectory::{Report, Trajectory};
use crate::float::pair;
use crate::kernel::adapt::Scale;
use crate::kernel::base::Outcome;
use crate::matrix::Cholesky;
use crate::target::Gradient;
use crate::vector::{difference, dot, squared_length};
use crate::{Float, Rng, math, variate};

/// The shares of the last momentum and of a fresh one in the next, whose squares sum to 1. Keeping more
/// would slow the mixing of the energy. Fitted.
const KEPT: f64 = 5.0 / 13.0;
const FRESH: f64 = 12.0 / 13.0;
/// A path's length is the mean, times a uniform draw that is within this of 1. Fitted.
const JITTER: f64 = 0.35;
/// The mean length at first, which is a quarter of a normal's orbit, and its least.
const FIRST_LENGTH: f64 = 1.5;
const LEAST_LENGTH: f64 = 0.1;
/// The length maximises the squared jump over the time to this power. On a normal that stops short of a
/// third of an orbit. A lower power would favour half orbits, which are useless for variances.
const TIME_PENALTY: f64 = 1.25;
/// The length learns this many times as fast as the rest, from a signal within ± the second. Fitted.
const LENGTH_GAIN: [f64; 2] = [3.0, 2.0];
/// Too high a blend counts a + b r² times as much as too low, and at most c, for a path on which the
/// log-density changes by r a parameter. These are a, b and c. Fitted.
const BLEND_PENALTY: ([f64; 2], f64) = ([3.5, 28.0], 300.0);
/// An error in the energy under this share of that change may be noise in the metric, and counts less. Fitted.
const BLEND_NOISE: f64 = 0.05;

/// An error in the energy beyond which the simulation has broken down. It is below that of NUTS, since
/// a path of a few steps ends before an error has had time to explode.
const DIVERGENCE: f64 = 500.0;

/// Hamiltonian Monte Carlo, with its metric, step size and path length learnt in warm-up.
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
    /// From 0 to 1: see [`Splitting::harmonic`].
    pub(super) blend: T,
    /// The momentum with which the last path ended, or its first one reversed if it was rejected.
    pub(super) momentum: Option<[T; N]>,
}

impl<T: Float, const N: usize, const STEPS: u32> Path<T, N, STEPS> {
    /// Mixes some of the last momentum into a fresh one, so that the chain tends to go on rather than
    /// double back.
    #[inline]
    fn next_momentum(&mut self, rng: &mut impl Rng) -> [T; N] {
        let mut momentum = variate::standard_normals(rng);
        if let Some(last) = &self.momentum {
            for i in 0..N {
                momentum[i] = T::of(KEPT) * last[i] + T::of(FRESH) * momentum[i];
            }
        }
        self.momentum = Some(core::array::from_fn(|i| -momentum[i]));
        momentum
    }

    /// Lengthens the path if the squared `jump` was still outgrowing the time's penalty at its end.
    fn learn_length(&mut self, jump: &[T; N], momentum: &[T; N], time: T, rate: T) {
        let growth =
            (time + time) * dot(jump, momentum) - T::of(TIME_PENALTY) * squared_length(jump);
        let signal = growth / (T::from_u32(N as u32) * self.length * self.length);
        let [gain, limit] = pair::<T>(LENGTH_GAIN);
        self.length *= T::ONE + gain * rate * signal.at_least(-limit).at_most(limit);
    }

    /// A step whose blend is too high gains energy where the density rises, and loses it where it falls.
    ///
    /// Evening out the two would be best for the mean acceptance, but would hold the chain in any tail
    /// that is heavier than a normal's. So too high a blend counts for more, above all on a long way to
    /// or from a tail. On a normal, no blend below 1 is too high.
    fn learn_blend(&mut self, energy_gain: T, density_rise: T, rate: T) {
        let ([least, growth], most) = (pair::<T>(BLEND_PENALTY.0), T::of(BLEND_PENALTY.1));
        let rise = density_rise / T::of(N as f64);
        let penalty = (least + growth * rise * rise).at_most(most);
        let excess = T::of(1.0 / BLEND_NOISE) * energy_gain / density_rise;
        let change = if excess > T::ZERO { -penalty * excess.at_most(T::ONE) } else { T::ONE };
        self.blend = (self.blend + rate * change).at_least(T::ZERO).at_most(T::ONE);
    }
}

impl<T: Float, const N: usize, const STEPS: u32> Trajectory<T, N> for Path<T, N, STEPS> {
    const IDLE: Self = {
        assert!(STEPS >= 1, "a path needs at least one step");
        Self { length: T::ZERO, blend: T::ZERO, momentum: None }
    };
    const MOST_STEPS: u32 = STEPS;
    // Both are fitted. A harmonic step stays stable beyond the textbook limit of 2.
    const ACCEPTANCE: f32 = 0.87;
    const LARGEST_STEP_SIZE: f32 = 2.6;

    fn forget(&mut self) {
        (self.length, self.blend, self.momentum) = (T::of(FIRST_LENGTH), T::ZERO, None);
    }

    fn interrupt(&mut self) {
        self.momentum = None;
    }

    #[inline]
    fn follow(
        &mut self,
        at: &mut Evaluated<T, N>,
        leapfrog: &mut Leapfrog<'_, impl Scale<T, N>, impl Gradient<[T; N], Float = T>>,
        step_size: T,
        learning_rate: Option<T>,
        rng: &mut impl Rng,
    ) -> Report<T> {
        let longest = step_size * T::from_u32(STEPS);
        let jitter = T::of(1.0 - JITTER) + T::of(2.0 * JITTER) * T::from_f32(variate::unit(rng));
        let time = self.length.at_most(T::of(1.0 / (1.0 + JITTER)) * longest) * jitter;
        let steps = (time / step_size).to_u32().min(STEPS - 1) + 1;
        let splitting = Splitting::harmonic(time / T::from_u32(steps), self.blend);

        let mut state = leapfrog.launch(at, self.next_momentum(rng));
        let start = state.energy();
        // Only the last step's density is used, so the optimiser can leave out the others'.
        for _ in 1..steps {
            leapfrog.step(&mut state, splitting);
            if !squared_length(&state.momentum).is_finite() {
                return Report::divergent(leapfrog.target.log_density(&state.at.position));
            }
        }
        leapfrog.step(&mut state, splitting);
        let energy_gain = state.energy() - start;
        // The size of the error is the same from either end, so the chain stays exact.
        let is_sound = energy_gain.abs() < T::of(DIVERGENCE);
        if !is_sound {
            return Report::divergent(state.at.log_density);
        }

        let mut acceptance = T::ZERO;
        if let Some(rate) = learning_rate {
            acceptance = math::exp((-energy_gain).at_most(T::ZERO));
            let offset = difference(&state.at.position, &at.position);
            let jump = leapfrog.metric.whiten(&offset);
            self.learn_length(&jump, &state.momentum, time, rate * acceptance);
            self.length =
                self.length.at_least(T::of(LEAST_LENGTH)).at_most(longest.at_least(T::ONE));
            self.learn_blend(energy_gain, state.at.log_density - at.log_density, rate);
        }
        let is_accepted = variate::log_chance(rng, -energy_gain);
        if is_accepted {
            (*at, self.momentum) = (state.at, Some(state.momentum));
        }
        Report { outcome: Outcome::of(is_accepted), acceptance }
    }
}
