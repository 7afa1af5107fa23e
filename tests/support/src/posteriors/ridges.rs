//! Long, thin, curved ridges, whose means are known exactly.

use super::{Model, square};
use chainless::{Float, math};

/// A rate k = A exp(−E / R T) read at eight temperatures from 300 to 320 K, each with this relative
/// `noise`. The parameters are A and E in kJ/mol, with flat priors, so ln A and E are jointly normal.
pub fn arrhenius<T: Float>(name: &'static str, noise: f64) -> Model<T, 2> {
    let coldness: [f64; 8] =
        std::array::from_fn(|i| 1.0 / (8.314e-3 * (300.0 + 20.0 * i as f64 / 7.0)));
    let middle = coldness.iter().sum::<f64>() / 8.0;
    let of_energy = square(noise) / coldness.iter().map(|x| square(x - middle)).sum::<f64>();
    let of_ln_a = square(noise) / 8.0 + square(middle) * of_energy;
    // The readings lie on ln A = 16 and E = 50, and the flat prior on A tilts both upwards.
    let truth =
        [log_normal(16.0 + of_ln_a, of_ln_a), (50.0 + middle * of_energy, of_energy.sqrt())];
    Model::new(name, [1e7, 50.0], move |&[a, energy]: &[T; 2]| {
        let (level, slope) = (math::ln(a) - T::of(16.0), energy - T::of(50.0));
        let misfit = |x: f64| square((level - slope * T::of(x)) / T::of(noise));
        let squares: T = coldness.into_iter().map(misfit).sum();
        if a > T::ZERO { T::of(-0.5) * squares } else { T::NEG_INFINITY }
    })
    .with_truth(truth)
}

/// Two gains whose product is read as 5 ± `noise`. The first has a log-normal prior, the second a flat one.
pub fn product<T: Float>(name: &'static str, noise: f64) -> Model<T, 2> {
    // Integrating the second out divides by the first, which lowers that one's logarithm by 0.25.
    let (first, inverse) = (2_f64.ln() - 0.25, 0.25 - 2_f64.ln());
    let (mean, sd) = log_normal(inverse, 0.25);
    let second = (5.0 * mean, (square(5.0 * sd) + square(noise) * (mean * mean + sd * sd)).sqrt());
    Model::new(name, [1.0, 1.0], move |&[a, b]: &[T; 2]| {
        let prior = T::of(-2.0) * square(math::ln(T::of(0.5) * a)) - math::ln(a);
        let misfit = square((a * b - T::of(5.0)) / T::of(noise));
        if a > T::ZERO { prior - T::of(0.5) * misfit } else { T::NEG_INFINITY }
    })
    .with_truth([log_normal(first, 0.25), second])
}

/// Rosenbrock's valley at this `temperature`: x is normal, and y is normal about x².
pub fn rosenbrock<T: Float>(name: &'static str, temperature: f64) -> Model<T, 2> {
    let v = temperature / 2.0;
    Model::new(name, [0.0, 0.0], move |&[x, y]: &[T; 2]| {
        -(T::of(100.0) * square(y - x * x) + square(T::ONE - x)) / T::of(temperature)
    })
    .with_truth([(1.0, v.sqrt()), (1.0 + v, (2.0 * v * v + 4.01 * v).sqrt())])
}

/// The mean and the standard deviation of a quantity whose logarithm is normal.
fn log_normal(mean: f64, variance: f64) -> (f64, f64) {
    let mean = (mean + 0.5 * variance).exp();
    (mean, mean * variance.exp_m1().sqrt())
}
