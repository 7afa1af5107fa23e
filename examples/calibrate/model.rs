//! The sensor model. The host example and the firmware share this file.
//!
//! response = exp(−b1 · distance) / (b2 + b3 · distance) + noise of standard deviation sigma

#[path = "readings.rs"]
pub mod readings;

use chainless::Constraint::{self, Between};
use chainless::{Target, math};

pub const NAMES: [&str; 4] = ["b1", "b2", "b3", "sigma"];
pub const START: [f32; 4] = [0.1, 0.01, 0.02, 10.0];
/// What was known before the readings. Within these, the priors on b1, b2, b3 and ln sigma are flat.
pub const BOUNDS: [Constraint<f32>; 4] =
    [Between(0.0, 1.0), Between(0.0, 0.1), Between(0.0, 0.1), Between(0.1, 100.0)];

/// Readings of (distance, response).
#[derive(Clone, Copy)]
pub struct Calibration(pub &'static [(f32, f32)]);

pub const CHWIRUT2: Calibration = Calibration(&readings::CHWIRUT2);

impl Target<[f32; 4]> for Calibration {
    type Float = f32;

    fn log_density(&mut self, &[b1, b2, b3, sigma]: &[f32; 4]) -> f32 {
        let mut squares = 0.0;
        for &(distance, response) in self.0 {
            let residual = response - math::exp(-b1 * distance) / (b2 + b3 * distance);
            squares += residual * residual;
        }
        // Each reading's normal density has a factor 1/sigma, and so has the prior.
        -0.5 * squares / (sigma * sigma) - (self.0.len() + 1) as f32 * math::ln(sigma)
    }
}
