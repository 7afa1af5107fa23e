//! One timed run of a sampler, and the check that its draws are right.

use chainless_bench::timed;

/// Warm-up steps and draws.
pub type Length = (usize, usize);

/// For samplers whose steps are worth about an independent draw.
pub const SHORT: Length = (1_000, 20_000);

/// For samplers that evaluate the density once a step.
pub const fn long(dimension: usize) -> Length {
    (2_500 * dimension, 100_000)
}

pub struct Run<const N: usize> {
    pub draws: Vec<[f64; N]>,
    /// How many chains take turns in the draws.
    pub chains: usize,
    pub warm_up_seconds: f64,
    pub sampling_seconds: f64,
    /// Leapfrog steps while sampling, where they are counted, and otherwise draws.
    pub steps: u64,
}

/// What a run with the right answers achieved.
#[derive(Clone, Copy, Default)]
pub struct Score {
    /// The smallest ESS of a parameter, per second.
    pub means: f64,
    /// The same for squared deviations, on which the sd and the quantiles depend.
    pub squares: f64,
    pub steps_per_second: f64,
    pub means_per_step: f64,
}

impl<const N: usize> Run<N> {
    /// Times a sampler's construction with its warm-up, and then its sampling.
    pub fn time<C>(
        count: usize,
        warm_up: impl FnOnce() -> C,
        sample: impl FnOnce(&mut C, &mut Vec<[f64; N]>) -> u64,
    ) -> Self {
        // Writing to the pages first keeps their faults out of the timing.
        let mut draws = std::hint::black_box(vec![[1.0; N]; count]);
        draws.clear();
        let (mut chain, warm_up_seconds) = timed(warm_up);
        let (steps, sampling_seconds) = timed(|| sample(&mut chain, &mut draws));
        Self { draws, chains: 1, warm_up_seconds, sampling_seconds, steps }
    }

    /// Times a sampler that takes a step at a call, and whose warm-up is more such steps.
    pub fn of_steps<C>(
        (warm_up, count): Length,
        new: impl FnOnce() -> C,
        step: impl Fn(&mut C) -> [f64; N],
    ) -> Self {
        let start = || {
            let mut chain = new();
            (0..warm_up).for_each(|_| _ = step(&mut chain));
            chain
        };
        Self::time(count, start, |chain, draws| {
            draws.extend((0..count).map(|_| step(chain)));
            count as u64
        })
    }

    /// `None` unless every mean and variance is right.
    pub fn score(&self, exact: &[(f64, f64)]) -> Option<Score> {
        let (mut means, mut squares) = (f64::INFINITY, f64::INFINITY);
        for (i, &(mean, sd)) in exact.iter().enumerate() {
            let z = self.draws.iter().map(|x| (x[i] - mean) / sd);
            means = means.min(self.ess_if_zero(z.clone().collect())?);
            squares = squares.min(self.ess_if_zero(z.map(|z| z * z - 1.0).collect())?);
        }
        let seconds = self.warm_up_seconds + self.sampling_seconds;
        Some(Score {
            means: means / seconds,
            squares: squares / seconds,
            steps_per_second: self.steps as f64 / self.sampling_seconds,
            means_per_step: means / self.steps as f64,
        })
    }

    /// The ESS of a series, if that is at least 100 and its mean is within 5 standard errors of 0.
    fn ess_if_zero(&self, mut series: Vec<f64>) -> Option<f64> {
        let count = series.len() as f64;
        let mean = series.iter().sum::<f64>() / count;
        series.iter_mut().for_each(|x| *x -= mean);
        let covariance = |lag: usize| dot(&series, &series[lag * self.chains..]) / count;

        // Geyer's initial monotone sequence, with Stan's cap for a chain that alternates.
        let variance = covariance(0);
        let (mut time, mut pair) = (-1.0, f64::INFINITY);
        for lag in (0..series.len() / self.chains / 2).step_by(2) {
            pair = pair.min((covariance(lag) + covariance(lag + 1)) / variance);
            if pair <= 0.0 || time > count / 100.0 {
                break;
            }
            time += 2.0 * pair;
        }
        let ess = count / time.max(1.0 / count.log10());
        (ess >= 100.0 && mean.abs() < 5.0 * (variance / ess).sqrt()).then_some(ess)
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    let mut sums = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        sums = std::array::from_fn(|i| sums[i] + a[i] * b[i]);
    }
    sums.iter().sum()
}
