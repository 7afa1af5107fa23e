//! Posteriors with known answers, written over free coordinates.

pub mod curves;
pub mod posteriordb;
pub mod ridges;
pub mod sensors;
pub mod shapes;

#[path = "../../../../examples/calibrate/model.rs"]
pub mod calibration;

use chainless::{Float, math};

type Function<T, const N: usize, V> = Box<dyn Fn(&[T; N]) -> V + Sync>;

pub struct Model<T, const N: usize> {
    pub name: &'static str,
    pub log_density: Function<T, N, T>,
    pub start: [T; N],
    /// From the sampled coordinates to those that `truth` describes.
    pub report: Function<T, N, [T; N]>,
    /// Each reported coordinate's mean and standard deviation, where they are known.
    pub truth: Vec<(f64, f64)>,
}

impl<T: Float, const N: usize> Model<T, N> {
    pub fn new(
        name: &'static str,
        start: [f64; N],
        log_density: impl Fn(&[T; N]) -> T + Sync + 'static,
    ) -> Self {
        Self {
            name,
            log_density: Box::new(log_density),
            start: start.map(T::of),
            report: Box::new(|x| *x),
            truth: Vec::new(),
        }
    }

    pub fn with_truth(self, truth: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { truth: truth.into_iter().collect(), ..self }
    }

    pub fn reporting(self, report: impl Fn(&[T; N]) -> [T; N] + Sync + 'static) -> Self {
        Self { report: Box::new(report), ..self }
    }

    /// For a model whose last coordinate is the logarithm of a scale.
    pub fn reporting_scale(self) -> Self {
        self.reporting(|x| std::array::from_fn(|i| if i + 1 == N { math::exp(x[i]) } else { x[i] }))
    }
}

/// Something to do with models of any size and float type.
pub trait Visitor {
    fn visit<T: Float, const N: usize>(&mut self, model: Model<T, N>);
}

pub fn square<T: Float>(x: T) -> T {
    x * x
}

/// The log-likelihood of normal residuals, up to a constant.
pub fn normal_noise<T: Float>(residuals: impl ExactSizeIterator<Item = T>, ln_sigma: T) -> T {
    let count = T::from_u32(residuals.len() as u32);
    -count * ln_sigma - T::of(0.5) * residuals.map(square).sum() * math::exp(T::of(-2.0) * ln_sigma)
}

pub fn inside<T: Float>(x: T, low: f64, high: f64) -> bool {
    T::of(low) < x && x < T::of(high)
}

pub fn calibrate_density<T: Float>(readings: &[(f32, f32)], &[b1, b2, b3, ln_sigma]: &[T; 4]) -> T {
    let allowed = inside(b1, 0.0, 1.0)
        && inside(b2, 0.0, 0.1)
        && inside(b3, 0.0, 0.1)
        && inside(ln_sigma, -std::f64::consts::LN_10, 2.0 * std::f64::consts::LN_10);
    let residual = |&(distance, response): &(f32, f32)| {
        let distance = T::of(distance.into());
        T::of(response.into()) - math::exp(-b1 * distance) / (b2 + b3 * distance)
    };
    if allowed { normal_noise(readings.iter().map(residual), ln_sigma) } else { T::NEG_INFINITY }
}

pub const CALIBRATE_TRUTH: [(f64, f64); 4] =
    [(0.1692, 0.0406), (0.005158, 0.000690), (0.012151, 0.001597), (3.2195, 0.3261)];

pub fn calibrate<T: Float>() -> Model<T, 4> {
    let start = [0.1, 0.01, 0.02, std::f64::consts::LN_10];
    Model::new("calibrate", start, |x| calibrate_density(calibration::CHWIRUT2.0, x))
        .reporting_scale()
        .with_truth(CALIBRATE_TRUTH)
}

/// A centred Gaussian with the given standard deviations and correlations ρ^|i − j|.
pub fn gauss<T: Float, const N: usize>(name: &'static str, sds: [f64; N], rho: f64) -> Model<T, N> {
    let inverse_sds = sds.map(|sd| T::of(1.0 / sd));
    let log_density = move |x: &[T; N]| {
        let z = |i: usize| x[i] * inverse_sds[i];
        let innovations: T = (1..N).map(|i| square(z(i) - T::of(rho) * z(i - 1))).sum();
        T::of(-0.5) * (square(z(0)) + innovations * T::of(1.0 / (1.0 - rho * rho)))
    };
    Model::new(name, [1.0; N], log_density).with_truth(sds.map(|sd| (0.0, sd)))
}

pub fn gauss8<T: Float>() -> Model<T, 8> {
    gauss("gauss8", std::array::from_fn(|i| 10_f64.powf(2.0 * i as f64 / 7.0 - 1.0)), 0.9)
}
