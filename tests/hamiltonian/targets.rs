//! Targets with gradients.

use crate::schools::SCHOOLS;
use chainless::target::Gradient;
use chainless::{Float, Target, math};

/// A Gaussian with correlations ρ^|i − j|, which counts its evaluations.
#[derive(Clone, Copy)]
pub struct Gauss<const N: usize> {
    pub means: [f64; N],
    pub sds: [f64; N],
    pub rho: f64,
    pub evaluations: u64,
}

impl<const N: usize> Gauss<N> {
    pub fn new(sds: [f64; N], rho: f64) -> Self {
        Self { means: [0.0; N], sds, rho, evaluations: 0 }
    }

    pub fn truth(&self) -> [(f64, f64); N] {
        std::array::from_fn(|i| (self.means[i], self.sds[i]))
    }
}

impl<T: Float, const N: usize> Target<[T; N]> for Gauss<N> {
    type Float = T;

    fn log_density(&mut self, x: &[T; N]) -> T {
        self.log_density_and_gradient(x).0
    }
}

impl<T: Float, const N: usize> Gradient<[T; N]> for Gauss<N> {
    fn log_density_and_gradient(&mut self, x: &[T; N]) -> (T, [T; N]) {
        self.evaluations += 1;
        let z = |i: usize| (x[i] - T::of(self.means[i])) / T::of(self.sds[i]);
        let (mut squares, mut by_z) = (z(0) * z(0), [-z(0); N]);
        for i in 1..N {
            let innovation = z(i) - T::of(self.rho) * z(i - 1);
            by_z[i] = -innovation / T::of(1.0 - self.rho * self.rho);
            by_z[i - 1] -= T::of(self.rho) * by_z[i];
            squares -= innovation * by_z[i];
        }
        let gradient = std::array::from_fn(|i| by_z[i] / T::of(self.sds[i]));
        (T::of(-0.5) * squares, gradient)
    }
}

/// Eight schools over mu, ln tau and the effects themselves, which make a funnel.
pub fn centred_schools(x: &[f32; 10]) -> (f32, [f32; 10]) {
    let (mu, variance) = (x[0], math::exp(2.0 * x[1]));
    let mut log_density = -0.02 * mu * mu - math::ln(25.0 + variance) - 7.0 * x[1];
    let mut gradient = [0.0; 10];
    (gradient[0], gradient[1]) = (-0.04 * mu, -7.0 - 2.0 * variance / (25.0 + variance));
    for (i, (effect, error)) in SCHOOLS.0.into_iter().enumerate() {
        let (offset, residual) = (x[i + 2] - mu, (effect - x[i + 2]) / error);
        log_density -= 0.5 * (residual * residual + offset * offset / variance);
        gradient[0] += offset / variance;
        gradient[1] += offset * offset / variance;
        gradient[i + 2] = residual / error - offset / variance;
    }
    (log_density, gradient)
}

/// The gradient of `f` by central differences.
pub fn differences<const N: usize>(mut f: impl FnMut(&[f64; N]) -> f64, x: [f64; N]) -> [f64; N] {
    std::array::from_fn(|i| {
        let (mut above, mut below, step) = (x, x, 1e-6 * (1.0 + x[i].abs()));
        above[i] += step;
        below[i] -= step;
        (f(&above) - f(&below)) / (2.0 * step)
    })
}
