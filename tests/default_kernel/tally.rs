//! Counting the runs that are answered, and the means that are wrong.

use crate::errors_off;
use chainless::sink::Map;
use chainless::{Chain, Estimate, Float, Problem, Summary};
use support::measure::DRAWS;
use support::posteriors::Model;

pub type Answers<T> = Result<Vec<Estimate<T>>, Problem>;

pub fn answers<T: Float, const N: usize>(summary: &Summary<T, N>) -> Answers<T> {
    (0..N).map(|i| summary.estimate(i)).collect()
}

pub fn run<T: Float, const N: usize>(model: &Model<T, N>, seed: u64) -> Answers<T> {
    let mut chain = Chain::new(&*model.log_density, model.start, seed).unwrap();
    chain.warm_up(2_500 * N);
    let mut summary = Summary::new();
    chain.sample(DRAWS, Map::new(&*model.report, &mut summary));
    answers(&summary)
}

#[derive(Debug, Default)]
pub struct Tally {
    pub runs: usize,
    pub answered: usize,
    pub means: usize,
    pub wrong: usize,
}

impl Tally {
    pub fn add<T: Float>(
        &mut self,
        answers: Answers<T>,
        is_wrong: impl Fn(usize, Estimate<T>) -> bool,
    ) {
        self.runs += 1;
        self.answered += usize::from(answers.is_ok());
        for (i, estimate) in answers.into_iter().flatten().enumerate() {
            self.means += 1;
            self.wrong += usize::from(is_wrong(i, estimate));
        }
    }
}

/// Runs 100 seeds. A mean is wrong if it is over 4 MCSE off.
pub fn tally<T: Float, const N: usize>(
    model: &Model<T, N>,
    run: impl Fn(u64) -> Answers<T>,
) -> Tally {
    let mut tally = Tally::default();
    for seed in 0..100 {
        tally.add(run(seed), |i, estimate| errors_off(estimate, model.truth[i].0) > 4.0);
    }
    println!("{}: {tally:?}", model.name);
    tally
}

/// At most 2% of the means given are wrong. Returns the runs that gave any.
pub fn honest_answers<T: Float, const N: usize>(
    model: &Model<T, N>,
    run: impl Fn(u64) -> Answers<T>,
) -> usize {
    let tally = tally(model, run);
    assert!(50 * tally.wrong <= tally.means, "{}: {tally:?}", model.name);
    tally.answered
}
