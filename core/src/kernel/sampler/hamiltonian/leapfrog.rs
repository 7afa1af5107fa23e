//! The leapfrog integrator.
//!
//! A step is three shears: a kick, a drift, and the same kick again. It is therefore reversible and
//! keeps volume, whatever the gradient is and however long the kicks and the drift are.

use crate::Float;
use crate::kernel::adapt::Scale;
use crate::target::Gradient;
use crate::vector::{shifted, squared_length};

/// A position, and what the target gives there.
#[derive(Clone, Copy, Debug)]
pub struct Evaluated<T, const N: usize> {
    pub(super) position: [T; N],
    pub(super) log_density: T,
    pub(super) gradient: [T; N],
}

/// A moment on a trajectory. The momentum and the force are in whitened coordinates, where the mass
/// is 1 on every axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct IntegratorState<T, const N: usize> {
    pub at: Evaluated<T, N>,
    pub momentum: [T; N],
    force: [T; N],
}

impl<T: Float, const N: usize> IntegratorState<T, N> {
    /// Kinetic plus potential energy, which an exact simulation would keep constant.
    #[inline]
    pub fn energy(&self) -> T {
        T::of(0.5) * squared_length(&self.momentum) - self.at.log_density
    }
}

/// For how long a step drifts, and for how long it kicks before and after.
#[derive(Clone, Copy, Debug)]
pub(super) struct Splitting<T> {
    kick: T,
    drift: T,
}

impl<T: Float> Splitting<T> {
    /// The textbook step.
    #[inline]
    pub fn plain(time: T) -> Self {
        Self { kick: T::of(0.5) * time, drift: time }
    }

    /// The textbook step for a `blend` of 0, and for 1 a step that keeps a unit normal's energy exactly.
    /// That is the aim of Shahbaba, Lan, Johnson and Neal (2014), "Split Hamiltonian Monte Carlo".
    ///
    /// Shears by tan(θ / 2), sin θ and tan(θ / 2) make a rotation by θ, which is that normal's true
    /// motion. Any kick has its θ, so two terms of the tangent's series will do.
    #[inline]
    pub fn harmonic(time: T, blend: T) -> Self {
        let kick = time * (T::of(0.5) + T::of(1.0 / 24.0) * blend * (time * time));
        Self { kick, drift: (kick + kick) / (T::ONE + blend * kick * kick) }
    }
}

/// The metric and the target that a trajectory is simulated with.
#[derive(Debug)]
pub struct Leapfrog<'a, L, D> {
    pub(super) metric: &'a L,
    pub(super) target: &'a mut D,
}

impl<L, D> Leapfrog<'_, L, D> {
    #[inline]
    pub(super) fn launch<T: Float, const N: usize>(
        &self,
        at: &Evaluated<T, N>,
        momentum: [T; N],
    ) -> IntegratorState<T, N>
    where
        L: Scale<T, N>,
    {
        IntegratorState { at: *at, momentum, force: self.metric.whiten_gradient(&at.gradient) }
    }

    /// Takes a step, with one evaluation.
    // Inlined, a step whose log-density is not used evaluates only the gradient.
    #[inline(always)]
    pub(super) fn step<T: Float, const N: usize>(
        &mut self,
        state: &mut IntegratorState<T, N>,
        Splitting { kick, drift }: Splitting<T>,
    ) where
        L: Scale<T, N>,
        D: Gradient<[T; N], Float = T>,
    {
        let IntegratorState { at, momentum, force } = state;
        *momentum = shifted(momentum, kick, force);
        at.position = shifted(&at.position, drift, &self.metric.colour(momentum));
        self.target.wrap(&mut at.position);
        (at.log_density, at.gradient) = self.target.log_density_and_gradient(&at.position);
        *force = self.metric.whiten_gradient(&at.gradient);
        *momentum = shifted(momentum, kick, force);
    }
}
