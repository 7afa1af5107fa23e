//! The effect of coaching in eight schools (Rubin, 1981), each measured with a known error.
//!
//! The true effects are Normal(mu, tau), with mu ~ Normal(0, 5) and tau ~ half-Cauchy(0, 5).

use chainless::kernel::{Constrained, Nuts};
use chainless::target::Gradient;
use chainless::{Constraint, Target, math};

/// Each school's measured effect and its standard error.
///
/// The state is mu, tau, and each school's distance z from mu in units of tau. Sampling the effects
/// themselves would squeeze them into a funnel as tau falls, and trajectories would diverge there.
#[derive(Clone, Copy, Debug)]
pub struct Schools(pub [(f32, f32); 8]);

pub const SCHOOLS: Schools = Schools([
    (28.0, 15.0),
    (8.0, 10.0),
    (-3.0, 16.0),
    (7.0, 11.0),
    (-1.0, 9.0),
    (1.0, 11.0),
    (18.0, 10.0),
    (12.0, 18.0),
]);

pub const START: [f32; 10] = [0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];

/// NUTS with a diagonal metric and at most 2⁸ evaluations a step, with tau kept positive.
pub type Kernel = Constrained<Nuts<f32, 10, 8, [f32; 10]>, f32, 10>;

pub const KERNEL: Kernel = {
    let mut constraints = [Constraint::Free; 10];
    constraints[1] = Constraint::Positive;
    Constrained::new(constraints, Nuts::untuned())
};

/// mu, tau and each school's effect.
pub fn effects(x: &[f32; 10]) -> [f32; 10] {
    core::array::from_fn(|i| if i < 2 { x[i] } else { x[0] + x[1] * x[i] })
}

impl Target<[f32; 10]> for Schools {
    type Float = f32;

    fn log_density(&mut self, x: &[f32; 10]) -> f32 {
        self.log_density_and_gradient(x).0
    }
}

impl Gradient<[f32; 10]> for Schools {
    fn log_density_and_gradient(&mut self, x: &[f32; 10]) -> (f32, [f32; 10]) {
        let [mu, tau, z @ ..] = *x;
        let cauchy = 25.0 + tau * tau;
        let mut log_density = -0.02 * mu * mu - math::ln(cauchy);
        let mut gradient = [0.0; 10];
        let [by_mu, by_tau, by_z @ ..] = &mut gradient;
        (*by_mu, *by_tau) = (-0.04 * mu, -2.0 * tau / cauchy);
        for ((&(effect, error), z), by_z) in self.0.iter().zip(z).zip(by_z) {
            let residual = effect - mu - tau * z;
            let pull = residual / (error * error);
            log_density -= 0.5 * (residual * pull + z * z);
            *by_mu += pull;
            *by_tau += pull * z;
            *by_z = pull * tau - z;
        }
        (log_density, gradient)
    }
}
