//! The loops that one would write without chainless, on the same generator and the same densities.

use super::races::{CALIBRATE_DRAWS, best_step, repeated};
use crate::models::{Bowl, calibrate, pumps};
use crate::{Kind, Probe};
use chainless::sink::Ess;
use chainless::variate::generator;
use chainless::{DefaultRng, Error, Target};
use core::hint::black_box;
use rand_distr::{Distribution, Gamma, StandardNormal, StandardUniform};

cases! {
    Kind::Baseline => [rand_distr_walk, rand_distr_pumps, oracle_calibrate],
}

fn uniform(rng: &mut DefaultRng) -> f32 {
    StandardUniform.sample(rng)
}

#[inline(always)]
fn gamma(rng: &mut DefaultRng, shape: f32, rate: f32) -> f32 {
    Gamma::new(shape, 1.0 / rate).map_or(f32::NAN, |gamma| gamma.sample(rng))
}

fn normals<const N: usize>(rng: &mut DefaultRng) -> [f32; N] {
    core::array::from_fn(|_| StandardNormal.sample(rng))
}

/// Random-walk Metropolis with Welford's running moments.
struct Walker<const N: usize> {
    rng: DefaultRng,
    position: [f32; N],
    log_density: f32,
    count: f32,
    means: [f32; N],
    squares: [f32; N],
}

impl<const N: usize> Walker<N> {
    fn new(position: [f32; N], log_density: f32) -> Self {
        let (rng, count, means, squares) = (generator(black_box(1)), 0.0, [0.0; N], [0.0; N]);
        Self { rng, position, log_density, count, means, squares }
    }

    #[inline(always)]
    fn step(&mut self, jump: [f32; N], log_density: impl Fn(&[f32; N]) -> f32) {
        let proposal = core::array::from_fn(|i| self.position[i] + jump[i]);
        let there = log_density(&proposal);
        let gain = there - self.log_density;
        if gain >= 0.0 || gain > libm::logf(uniform(&mut self.rng)) {
            (self.position, self.log_density) = (proposal, there);
        }
        self.count += 1.0;
        let share = 1.0 / self.count;
        for ((x, mean), squares) in self.position.iter().zip(&mut self.means).zip(&mut self.squares)
        {
            let surprise = x - *mean;
            *mean += share * surprise;
            *squares += surprise * (x - *mean);
        }
    }
}

fn rand_distr_walk(probe: &mut Probe) -> Result<(), Error> {
    let moments = repeated(probe, |steps| {
        let (mut walker, scale) = (Walker::new([0.0; 2], 0.0), best_step(2));
        for _ in 0..steps {
            let jump = normals(&mut walker.rng).map(|z| scale * z);
            walker.step(jump, |x| Bowl.log_density(x));
        }
        [walker.means, walker.squares]
    });
    probe.keep(moments);
    Ok(())
}

fn rand_distr_pumps(probe: &mut Probe) -> Result<(), Error> {
    let (log, mut state) = (black_box(pumps::log::<f32>()), pumps::start());
    repeated(probe, |sweeps| {
        let rng = &mut generator(black_box(1));
        for _ in 0..sweeps {
            let [rates @ .., beta] = &mut state;
            for ((rate, failures), time) in rates.iter_mut().zip(log.failures).zip(log.times) {
                *rate = gamma(rng, 1.8 + failures as f32, *beta + time);
            }
            *beta = gamma(rng, 18.01, 1.0 + rates.iter().sum::<f32>());
            black_box(&state);
        }
    });
    probe.keep(state);
    Ok(())
}

fn oracle_calibrate(probe: &mut Probe) -> Result<(), Error> {
    calibrate_by_oracle(probe, 0).map(drop)
}

/// The best that tuning can do for a random walk: it starts at the posterior's mean and is given
/// its covariance. Times the draws, and gives the slowest parameter's ESS for each.
pub fn calibrate_by_oracle(probe: &mut Probe, seed: u64) -> Result<f32, Error> {
    /// The mean and the Cholesky factor of (b1, b2, b3, ln sigma), by importance sampling.
    const MEAN: [f32; 4] = [0.1692, 0.005159, 0.012151, 1.1642];
    const FACTOR: [&[f32]; 4] = [
        &[0.04062],
        &[0.000583, 0.000369],
        &[-0.0015, -0.000503, 0.000212],
        &[0.00121, -0.00253, 0.00359, 0.09945],
    ];
    let log_density = |&[b1, b2, b3, ln_sigma]: &[f32; 4]| {
        // The other bounds are over twenty standard deviations away.
        if b1 <= 0.0 || b2 <= 0.0 || b3 <= 0.0 {
            return f32::NEG_INFINITY;
        }
        let mut model = calibrate::CHWIRUT2;
        model.log_density(&[b1, b2, b3, libm::expf(ln_sigma)]) + ln_sigma
    };

    let (mut walker, scale) = (Walker::new(MEAN, log_density(&MEAN)), best_step(4));
    walker.rng = generator(seed);
    let mut judge = Ess::new();
    for _ in 0..CALIBRATE_DRAWS {
        probe.call(|| {
            let z = normals::<4>(&mut walker.rng);
            let jump = FACTOR.map(|row| scale * row.iter().zip(z).map(|(l, z)| l * z).sum::<f32>());
            walker.step(jump, log_density);
        });
        judge.push(&walker.position);
    }
    probe.keep([walker.means, walker.squares]);
    let ess = (0..4).map(|i| judge.ess(i).unwrap_or(0.0)).fold(f32::MAX, f32::min);
    Ok(ess / CALIBRATE_DRAWS as f32)
}
