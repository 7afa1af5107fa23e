//! Two unit normals 40 standard deviations apart, which no random walk crosses.

use chainless::{Float, math};

/// The weight of the mode at −20. The other is at 20.
pub const LIGHTER: f64 = 0.3;

/// 0.3 N(−20, 1) + 0.7 N(20, 1), with the same centres on every axis.
pub fn log_density<T: Float, const N: usize>(x: &[T; N]) -> T {
    let mode = |centre: f64, ln_weight: f64| {
        let squares = x.iter().map(|&x| (x - T::of(centre)) * (x - T::of(centre)));
        T::of(ln_weight) - T::of(0.5) * squares.sum()
    };
    // Adding the densities themselves would underflow to 0 between the modes.
    math::ln_add_exp(mode(-20.0, -1.203_972_8), mode(20.0, -0.356_674_94))
}
