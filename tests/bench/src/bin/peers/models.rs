//! The posteriors of the races. Every sampler calls the same code.

use std::array::from_fn;

use chainless::math::{exp, ln};

/// The exact mean and standard deviation of each parameter.
pub type Exact<const N: usize> = [(f64, f64); N];

pub trait Model<const N: usize>: Copy + Default + Send + Sync + 'static {
    /// The posterior's narrowest and widest scales, for the peers that are tuned by hand.
    #[cfg_attr(not(feature = "mini-mcmc"), expect(dead_code))]
    const SCALES: (f64, f64);

    fn exact() -> Exact<N>;

    /// The log-density and its gradient. Inlining drops the gradient where it is not used.
    fn evaluate(x: &[f64; N]) -> (f64, [f64; N]);
}

#[derive(Clone, Copy, Default)]
pub struct StandardNormal;

impl<const N: usize> Model<N> for StandardNormal {
    const SCALES: (f64, f64) = (1.0, 1.0);

    fn exact() -> Exact<N> {
        [(0.0, 1.0); N]
    }

    #[inline(always)]
    fn evaluate(x: &[f64; N]) -> (f64, [f64; N]) {
        (-0.5 * x.iter().map(|x| x * x).sum::<f64>(), from_fn(|i| -x[i]))
    }
}

/// Unit variances, and a correlation of 0.9.
#[derive(Clone, Copy, Default)]
pub struct Gauss2;

impl Model<2> for Gauss2 {
    const SCALES: (f64, f64) = (0.316, 1.38);

    fn exact() -> Exact<2> {
        [(0.0, 1.0); 2]
    }

    #[inline(always)]
    fn evaluate(x: &[f64; 2]) -> (f64, [f64; 2]) {
        correlated(x, &[1.0; 2])
    }
}

/// Scales from 0.1 to 10, and a correlation of 0.9 between neighbours.
#[derive(Clone, Copy, Default)]
pub struct Gauss8;

const INVERSE_SCALES: [f64; 8] =
    [10.0, 5.179475, 2.682696, 1.389495, 0.719686, 0.372759, 0.193070, 0.1];

impl Model<8> for Gauss8 {
    const SCALES: (f64, f64) = (0.039, 11.3);

    fn exact() -> Exact<8> {
        INVERSE_SCALES.map(|inverse| (0.0, 1.0 / inverse))
    }

    #[inline(always)]
    fn evaluate(x: &[f64; 8]) -> (f64, [f64; 8]) {
        correlated(x, &INVERSE_SCALES)
    }
}

#[inline(always)]
fn correlated<const N: usize>(x: &[f64; N], inverse_scales: &[f64; N]) -> (f64, [f64; N]) {
    let z: [f64; N] = from_fn(|i| x[i] * inverse_scales[i]);
    let (mut squares, mut slopes) = (z[0] * z[0], [0.0; N]);
    slopes[0] = -z[0];
    for i in 1..N {
        let residual = z[i] - 0.9 * z[i - 1];
        let pull = residual * (1.0 / 0.19);
        squares += residual * pull;
        slopes[i] -= pull;
        slopes[i - 1] += 0.9 * pull;
    }
    (-0.5 * squares, from_fn(|i| slopes[i] * inverse_scales[i]))
}

/// Eight schools (Rubin, 1981), over mu, ln tau and each school's z.
#[derive(Clone, Copy, Default)]
pub struct Schools;

impl Model<10> for Schools {
    const SCALES: (f64, f64) = (0.6, 3.3);

    /// By quadrature over tau.
    fn exact() -> Exact<10> {
        [
            (4.39682, 3.31770),
            (0.80214, 1.17123),
            (0.31666, 0.98847),
            (0.09726, 0.93771),
            (-0.08555, 0.96831),
            (0.06160, 0.94400),
            (-0.16076, 0.93066),
            (-0.07223, 0.94379),
            (0.35673, 0.96042),
            (0.07561, 0.97412),
        ]
    }

    #[inline(always)]
    fn evaluate(x: &[f64; 10]) -> (f64, [f64; 10]) {
        const EFFECTS: [f64; 8] = [28.0, 8.0, -3.0, 7.0, -1.0, 1.0, 18.0, 12.0];
        const ERRORS: [f64; 8] = [15.0, 10.0, 16.0, 11.0, 9.0, 11.0, 10.0, 18.0];
        let [mu, ln_tau, z @ ..] = *x;
        let tau = exp(ln_tau);
        let (mut squares, mut by_mu, mut by_tau, mut slopes) = (0.0, 0.0, 0.0, [0.0; 10]);
        for i in 0..8 {
            let residual = EFFECTS[i] - mu - tau * z[i];
            let pull = residual * (1.0 / (ERRORS[i] * ERRORS[i]));
            squares += residual * pull + z[i] * z[i];
            by_mu += pull;
            by_tau += pull * z[i];
            slopes[i + 2] = pull * tau - z[i];
        }
        let cauchy = 25.0 + tau * tau;
        slopes[0] = by_mu - 0.04 * mu;
        slopes[1] = by_tau * tau + 1.0 - 2.0 * tau * tau / cauchy;
        let log_prior = ln_tau - 0.02 * mu * mu - ln(cauchy);
        (log_prior - 0.5 * squares, slopes)
    }
}

/// The pumps example's model, and the same conditionals on `rand_distr`.
pub mod pumps {
    use rand::{Rng, RngExt};
    use rand_distr::Gamma;

    pub use crate::pumps_example::{EXACT_MEANS, Log, PUMPS, kernel, log, start};

    /// By quadrature over beta.
    pub fn exact() -> super::Exact<11> {
        let sds = [
            0.026949, 0.092396, 0.039927, 0.031008, 0.293078, 0.135190, 0.530743, 0.530743,
            0.580148, 0.391053, 0.712711,
        ];
        std::array::from_fn(|i| (EXACT_MEANS[i], sds[i]))
    }

    #[inline(always)]
    pub fn draw(index: usize, given: &[f64], log: &Log<f64>, rng: &mut impl Rng) -> f64 {
        let (shape, rate) = if index < PUMPS {
            let failures = f64::from(log.failures[index]);
            (1.8 + failures, given[PUMPS] + log.times[index])
        } else {
            (18.01, 1.0 + given[..PUMPS].iter().sum::<f64>())
        };
        rng.sample(Gamma::new(shape, 1.0 / rate).unwrap())
    }
}
