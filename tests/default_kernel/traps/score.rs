//! Running a posterior as a user would, and counting the answers that are wrong.

use chainless::chain::ConstrainedChain;
use chainless::run::{Ending, MinEss, Until};
use chainless::variate::generator;
use chainless::{Chain, Constraint, DefaultRng, Estimate, Problem, Summary, Target};
use support::posteriors::square;

type Function<const N: usize> = Box<dyn Fn(&[f32; N]) -> f32>;

/// A log-density and a count of its evaluations. With one type, the chain is compiled once for each size.
pub struct Density<const N: usize>(pub Function<N>, pub u64);

impl<const N: usize> Target<[f32; N]> for Density<N> {
    type Float = f32;

    fn log_density(&mut self, x: &[f32; N]) -> f32 {
        self.1 += 1;
        self.0(x)
    }
}

pub fn density<const N: usize>(function: impl Fn(&[f32; N]) -> f32 + 'static) -> Density<N> {
    Density(Box::new(function), 0)
}

pub type Sampler<const N: usize> = ConstrainedChain<Density<N>, f32, N>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plan {
    /// The advised 2,500 N steps of warm-up and 20,000 draws.
    Fixed,
    /// `MinEss(400.0)`.
    Until,
}

#[derive(Debug, Default)]
pub struct Score {
    pub runs: usize,
    pub wrong: usize,
    pub refusals: Vec<Problem>,
    pub evaluations: u64,
}

impl Score {
    /// Runs the chain by the plan, and counts what it says.
    pub fn add<const N: usize>(
        &mut self,
        plan: Plan,
        chain: &mut Sampler<N>,
        is_right: impl FnOnce(&[Estimate<f32>]) -> bool,
    ) {
        let (mut summary, before) = (Summary::new(), chain.target().1);
        let ending = match plan {
            Plan::Until => Until::new(MinEss(400.0)).run(100_000 * N, chain, &mut summary),
            Plan::Fixed => {
                chain.warm_up(2_500 * N);
                chain.sample(20_000, &mut summary);
                Ending::Met
            }
        };
        (self.runs, self.evaluations) =
            (self.runs + 1, self.evaluations + chain.target().1 - before);
        match (ending, summary.estimates().collect::<Result<Vec<_>, _>>()) {
            (Ending::Met, Ok(estimates)) => self.wrong += usize::from(!is_right(&estimates)),
            (Ending::Refused(problem) | Ending::OutOfSteps(Some(problem)), _)
            | (_, Err(problem)) => {
                self.refusals.push(problem);
            }
            _ => self.refusals.push(Problem::LowEss),
        }
    }

    /// Runs a cold chain from each seed.
    pub fn of<const N: usize>(
        (plan, seeds): (Plan, u64),
        parameters: [(f32, Constraint<f32>); N],
        mut case: impl FnMut(&mut DefaultRng) -> (Density<N>, Judge),
    ) -> Self {
        let mut score = Self::default();
        for seed in 0..seeds {
            let (target, is_right) = case(&mut generator(!seed));
            score.add(plan, &mut start(target, parameters, seed), is_right);
        }
        score
    }
}

pub type Judge = Box<dyn FnOnce(&[Estimate<f32>]) -> bool>;

pub fn start<const N: usize>(
    target: Density<N>,
    parameters: [(f32, Constraint<f32>); N],
    seed: u64,
) -> Sampler<N> {
    Chain::constrained(target, parameters.map(|p| p.0), parameters.map(|p| p.1), seed).unwrap()
}

/// The means of the first parameters are within a fifth of an sd, and their sds within a fifth.
pub fn moments(truth: impl Into<Vec<(f64, f64)>>) -> Judge {
    let truth = truth.into();
    Box::new(move |estimates| {
        estimates.iter().zip(truth).all(|(x, (mean, sd))| {
            (f64::from(x.mean) - mean).abs() < 0.2 * sd && (f64::from(x.sd) / sd - 1.0).abs() < 0.2
        })
    })
}

/// The mean and sd of each of K quantities, from their values and log-weights on a grid.
pub fn quadrature<const K: usize>(grid: impl Iterator<Item = ([f64; K], f64)>) -> [(f64, f64); K] {
    let grid: Vec<_> = grid.collect();
    let top = grid.iter().map(|cell| cell.1).fold(f64::MIN, f64::max);
    let weights: Vec<_> = grid.iter().map(|cell| (cell.1 - top).exp()).collect();
    let total: f64 = weights.iter().sum();
    std::array::from_fn(|i| {
        let mean_of = |power| {
            grid.iter().zip(&weights).map(|(cell, w)| cell.0[i].powi(power) * w).sum::<f64>()
                / total
        };
        (mean_of(1), (mean_of(2) - square(mean_of(1))).sqrt())
    })
}
