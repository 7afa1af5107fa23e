//! Efficiency, measured on stored draws and apart from the library's own diagnostics.

use crate::posteriors::Model;
use chainless::matrix::Cholesky;
use chainless::{Float, variate};

pub const DRAWS: usize = 40_000;

pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    mean(values.iter().map(|x| x.ln())).exp()
}

/// Effective draws per draw, by Geyer's initial monotone sequence.
fn efficiency(series: &[f64]) -> f64 {
    let centre = mean(series.iter().copied());
    let centred: Vec<f64> = series.iter().map(|x| x - centre).collect();
    let covariance = |lag: usize| {
        // Eight running sums, so that the compiler may vectorise.
        let mut sums = [0.0; 8];
        for (a, b) in centred.chunks_exact(8).zip(centred[lag..].chunks_exact(8)) {
            (0..8).for_each(|i| sums[i] += a[i] * b[i]);
        }
        sums.iter().sum::<f64>()
    };
    let (mut total, mut pair) = (0.0, f64::INFINITY);
    for lag in (0..series.len() / 10).step_by(2) {
        pair = pair.min(covariance(lag) + covariance(lag + 1));
        if pair <= 0.0 {
            break;
        }
        total += pair;
    }
    if total > 0.0 { 1.0 / (2.0 * total / covariance(0) - 1.0) } else { 0.0 }
}

/// The worst coordinate's efficiency, for its mean and for its squared deviation.
pub fn efficiencies<T: Float, const N: usize>(draws: &[[T; N]]) -> [f64; 2] {
    (0..N).fold([f64::INFINITY; 2], |[plain, squared], i| {
        let series: Vec<f64> = draws.iter().map(|x| x[i].to_f64()).collect();
        let centre = mean(series.iter().copied());
        let squares: Vec<f64> = series.iter().map(|x| (x - centre).powi(2)).collect();
        [plain.min(efficiency(&series)), squared.min(efficiency(&squares))]
    })
}

/// The best that tuning a random walk can do: steps with 2.38²/N times the posterior's covariance.
pub struct Oracle<const N: usize> {
    factor: Cholesky<f64, N>,
}

impl<const N: usize> Oracle<N> {
    pub fn new<T: Float>(draws: &[[T; N]]) -> Self {
        let centre: [f64; N] = std::array::from_fn(|i| mean(draws.iter().map(|x| x[i].to_f64())));
        let entry = |i: usize, j: usize| {
            let product = |x: &[T; N]| (x[i].to_f64() - centre[i]) * (x[j].to_f64() - centre[j]);
            mean(draws.iter().map(product)) * 2.38 * 2.38 / N as f64
        };
        let covariance = std::array::from_fn(|i| std::array::from_fn(|j| entry(i, j)));
        Self { factor: Cholesky::new(&covariance).unwrap() }
    }

    pub fn run<T: Float>(&self, model: &Model<T, N>, start: [T; N], seed: u64) -> Vec<[T; N]> {
        let rng = &mut variate::generator(seed);
        let (mut x, mut density) = (start, (model.log_density)(&start));
        let step = |_| {
            let jump = self.factor.times(&std::array::from_fn(|_| variate::standard_normal(rng)));
            let y = std::array::from_fn(|i| x[i] + T::of(jump[i]));
            let proposed = (model.log_density)(&y);
            if variate::log_chance(rng, proposed - density) {
                (x, density) = (y, proposed);
            }
            x
        };
        (0..DRAWS).map(step).collect()
    }
}
