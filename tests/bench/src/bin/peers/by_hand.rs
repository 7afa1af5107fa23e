//! The loops that one would write in place of a library, on `rand_distr` and xoshiro256++.

use std::array::from_fn;

use chainless::matrix::Cholesky;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::models::{Model, StandardNormal, pumps};
use crate::race::{Entry, entry};
use crate::run::{Length, Run, SHORT, long};

struct Walker<const N: usize> {
    position: [f64; N],
    log_density: f64,
    rng: Xoshiro256PlusPlus,
}

impl<const N: usize> Walker<N> {
    fn new<M: Model<N>>(seed: u64) -> Self {
        Self {
            position: [1.0; N],
            log_density: M::evaluate(&[1.0; N]).0,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    #[inline(always)]
    fn step<M: Model<N>>(&mut self, shape: impl Fn([f64; N]) -> [f64; N]) -> [f64; N] {
        let jump = shape(from_fn(|_| self.rng.sample(rand_distr::StandardNormal)));
        let proposal = from_fn(|i| self.position[i] + jump[i]);
        let log_density = M::evaluate(&proposal).0;
        if self.rng.random::<f64>().ln() < log_density - self.log_density {
            (self.position, self.log_density) = (proposal, log_density);
        }
        self.position
    }
}

pub fn walk<const N: usize>(sd: f64, length: Length) -> Entry<1> {
    entry("hand-written walk", move |seed| {
        let new = || Walker::<N>::new::<StandardNormal>(seed);
        Run::of_steps(length, new, |walker| {
            [walker.step::<StandardNormal>(|z| z.map(|z| sd * z))[0]]
        })
    })
}

/// A walk that takes its covariance from each window of warm-up in turn.
pub fn adaptive_metropolis<M: Model<N>, const N: usize>() -> Entry<N> {
    const WINDOWS: usize = 10;
    let (warm_up, count) = long(N);
    entry("hand-written adaptive walk", move |seed| {
        let start = || {
            let mut walker = Walker::new::<M>(seed);
            let small = from_fn(|i| from_fn(|j| if i == j { 0.01 } else { 0.0 }));
            let mut shape = Cholesky::new(&small).unwrap();
            for _ in 0..WINDOWS {
                let step = |_| walker.step::<M>(|z| shape.times(&z));
                let window: Vec<_> = (0..warm_up / WINDOWS).map(step).collect();
                shape = Cholesky::new(&best_covariance(&window)).unwrap_or(shape);
            }
            (walker, shape)
        };
        Run::time(count, start, |(walker, shape), draws| {
            draws.extend((0..count).map(|_| walker.step::<M>(|z| shape.times(&z))));
            count as u64
        })
    })
}

/// The draws' covariance, times 2.38² / N.
fn best_covariance<const N: usize>(draws: &[[f64; N]]) -> [[f64; N]; N] {
    let count = draws.len() as f64;
    let mean: [f64; N] = from_fn(|i| draws.iter().map(|x| x[i]).sum::<f64>() / count);
    let mut sums = [[0.0; N]; N];
    for x in draws {
        sums = from_fn(|i| from_fn(|j| sums[i][j] + (x[i] - mean[i]) * (x[j] - mean[j])));
    }
    sums.map(|row| row.map(|sum| sum / count * 2.38 * 2.38 / N as f64))
}

pub fn pumps() -> Entry<11> {
    entry("hand-written Gibbs", |seed| {
        let log = pumps::log();
        let new = || (pumps::start(), Xoshiro256PlusPlus::seed_from_u64(seed));
        Run::of_steps(SHORT, new, |(state, rng)| {
            for index in 0..state.len() {
                state[index] = pumps::draw(index, state, &log, rng);
            }
            *state
        })
    })
}
