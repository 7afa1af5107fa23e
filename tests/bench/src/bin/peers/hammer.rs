//! `hammer-and-sample`, with both of its ensemble moves and two sizes of ensemble.

use chainless_bench::timed;
use hammer_and_sample::{DifferentialEvolution, MinChainLen, Move, Serial, Stretch, sample};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::models::Model;
use crate::race::{Entry, entry};
use crate::run::{Run, long};

pub fn samplers<M: Model<N>, const N: usize>() -> Vec<Entry<N>> {
    let sizes = [2 * N + 4, 4 * N + 8];
    let gamma = 2.38 / (2.0 * N as f64).sqrt();
    let stretch = sizes.into_iter().flat_map(|walkers| {
        let with =
            |scale| sampler::<M, N>("hammer-and-sample stretch", Stretch::new(scale), walkers);
        [2.0, 4.0].map(with)
    });
    let evolution = sizes.map(|walkers| {
        let rule = DifferentialEvolution::new(gamma, 0.1 * gamma);
        sampler::<M, N>("hammer-and-sample evolution", rule, walkers)
    });
    stretch.chain(evolution).collect()
}

fn sampler<M: Model<N>, const N: usize>(
    name: &'static str,
    rule: impl Move<[f64; N]> + Send + Sync + 'static,
    walkers: usize,
) -> Entry<N> {
    let (warm_up, count) = long(N);
    entry(name, move |seed| {
        let ensemble = (0..walkers as u64).map(|walker| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(1_000 * seed + walker);
            (std::array::from_fn(|_| rng.random_range(0.0..2.0)), rng)
        });
        let (density, length) = (Density::<M, N>(M::default()), MinChainLen(warm_up + count));
        let ((mut draws, _), seconds) = timed(|| sample(&density, &rule, ensemble, length, Serial));
        Run {
            draws: draws.split_off(warm_up),
            chains: walkers,
            warm_up_seconds: 0.0,
            sampling_seconds: seconds,
            steps: (warm_up + count) as u64,
        }
    })
}

struct Density<M, const N: usize>(M);

impl<M: Model<N>, const N: usize> hammer_and_sample::Model for Density<M, N> {
    type Params = [f64; N];

    fn log_prob(&self, x: &[f64; N]) -> f64 {
        M::evaluate(x).0
    }
}
