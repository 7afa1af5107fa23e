//! Draws with known properties.

use chainless::kernel::{Candidate, Events, Kernel, Outcome, Point};
use chainless::{Chain, DefaultRng, Rng, Sink, Summary, Target, chain::Step, variate};
use rand_distr::{Distribution, StandardNormal};

pub fn normal(rng: &mut impl Rng) -> f64 {
    StandardNormal.sample(rng)
}

/// A stationary AR(1) series with standard normal marginals. Its ESS is n (1 − ρ)/(1 + ρ).
pub fn ar(rho: f64, seed: u64) -> impl Iterator<Item = f32> {
    let mut rng = variate::generator(seed);
    let (mut x, noise) = (normal(&mut rng), (1.0 - rho * rho).sqrt());
    std::iter::repeat_with(move || {
        x = rho * x + noise * normal(&mut rng);
        x as f32
    })
}

/// A Metropolis chain from 0.
pub fn metropolis(
    log_density: fn(f64) -> f64,
    propose: fn(f64, &mut DefaultRng) -> f64,
    seed: u64,
) -> impl Iterator<Item = f32> {
    let mut rng = variate::generator(seed);
    let (mut x, mut here) = (0.0, log_density(0.0));
    std::iter::repeat_with(move || {
        let y = propose(x, &mut rng);
        let there = log_density(y);
        if variate::unit::<f64>(&mut rng).ln() < there - here {
            (x, here) = (y, there);
        }
        x as f32
    })
    .skip(500)
}

pub fn normal_walk(seed: u64) -> impl Iterator<Item = f32> {
    metropolis(|x| -0.5 * x * x, |x, rng| x + 2.4 * normal(rng), seed)
}

pub fn cauchy_walk(seed: u64) -> impl Iterator<Item = f32> {
    metropolis(|x| -(x * x).ln_1p(), |x, rng| x + 4.0 * normal(rng), seed)
}

pub fn summarise(draws: impl IntoIterator<Item = f32>) -> Summary<f32, 1> {
    let mut summary = Summary::new();
    draws.into_iter().for_each(|x| summary.push(&[x]));
    summary
}

/// Gives `sink` a draw as if a kernel had reported `outcome`.
pub fn report<S>(mut sink: impl Sink<S>, draw: S, outcome: Outcome) {
    let mut step = Step::PUSHED;
    step.outcome = outcome;
    sink.record(&draw, &step);
}

pub const DRAWN: Outcome = Outcome::NONE.with(Events::DRAWN);

/// A Gaussian random walk with this step.
pub struct Walk(f32);

impl<D: Target<[f32; N], Float = f32>, const N: usize> Kernel<[f32; N], D> for Walk {
    support::only_steps!([f32; N]);

    fn step(&mut self, at: &mut Point<[f32; N]>, target: &mut D, rng: &mut DefaultRng) -> Outcome {
        let proposal = at.position().map(|x| x + self.0 * normal(rng) as f32);
        Candidate::new(proposal, target).offer(at, target, 0.0, rng)
    }
}

pub fn walk<D: Target<[f32; N], Float = f32>, const N: usize>(
    target: D,
    start: [f32; N],
    step: f32,
    seed: u64,
) -> Chain<D, [f32; N], Walk> {
    let mut chain =
        Chain::with_kernel(target, start, Walk(step), variate::generator(seed)).unwrap();
    chain.warm_up(500);
    chain
}

pub fn standard<const N: usize>(x: &[f32; N]) -> f32 {
    -0.5 * x.iter().map(|x| x * x).sum::<f32>()
}

pub fn property_config() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: 128,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
