//! A posterior that nothing in chainless was tuned on.

use std::array::from_fn;

use chainless::target::Gradient;
use chainless::{Float, Target};

/// Beads on a ring of springs, each in a quartic well. `driver.c` has the same density.
#[derive(Clone, Copy)]
pub struct Beads;

impl<T: Float, const N: usize> Target<[T; N]> for Beads {
    type Float = T;

    fn log_density(&mut self, x: &[T; N]) -> T {
        let (mut energy, mut before) = (T::ZERO, x[N - 1]);
        for &x in x {
            energy += x * x * (T::of(0.5) + T::of(0.05) * x * x) + (x - before) * (x - before);
            before = x;
        }
        -energy
    }
}

impl<const N: usize> Gradient<[f64; N]> for Beads {
    fn log_density_and_gradient(&mut self, x: &[f64; N]) -> (f64, [f64; N]) {
        let mut ring = *x;
        ring.rotate_left(1);
        let mut before = x[N - 1];
        let slope = |i: usize| {
            let neighbours = std::mem::replace(&mut before, x[i]) + ring[i];
            2.0 * neighbours - x[i] * (5.0 + 0.2 * x[i] * x[i])
        };
        (self.log_density(x), from_fn(slope))
    }
}

/// A covariance in which every pair is correlated.
pub fn covariance<const N: usize>(variance: f64) -> [[f64; N]; N] {
    from_fn(|i| from_fn(|j| variance * 0.4_f64.powi(i.abs_diff(j) as i32)))
}
