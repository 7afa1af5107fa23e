//! The adaptive walk comes close to the oracle walk.

use crate::{assert_means, summarise};
use chainless::kernel::{AdaptiveWalk, plumbing::Scale};
use chainless::{Chain, variate::generator};
use support::measure::{DRAWS, Oracle, efficiencies, median};
use support::posteriors::{self, Model};

fn share_of_oracle<L: Scale<f32, N>, const N: usize>(model: &Model<f32, N>) -> f64 {
    let share = |seed| {
        let kernel = AdaptiveWalk::<f32, N, L>::default();
        let mut chain =
            Chain::with_kernel(&*model.log_density, model.start, kernel, generator(seed)).unwrap();
        chain.warm_up(2_500 * N);
        let mut draws = Vec::new();
        chain.sample(DRAWS, |x: &[f32; N]| draws.push(*x));
        let oracle = Oracle::new(&draws).run(model, *chain.position(), seed);
        efficiencies(&draws)[0] / efficiencies(&oracle)[0]
    };
    median((0..5).map(share).collect())
}

#[test]
fn the_dense_walk_learns_correlations() {
    use chainless::matrix::Cholesky;
    assert!(share_of_oracle::<Cholesky<f32, 4>, 4>(&posteriors::calibrate()) > 0.8);
    assert!(share_of_oracle::<Cholesky<f32, 8>, 8>(&posteriors::gauss8()) > 0.8);
}

#[test]
fn the_diagonal_walk_learns_scales() {
    let model = posteriors::gauss("scales", [1e-10, 1e10, 1.0, 1e-4, 30.0], 0.0);
    assert!(share_of_oracle::<[f32; 5], 5>(&model) > 0.8);
}

#[test]
fn the_diagonal_walk_takes_64_parameters() {
    let model =
        posteriors::gauss::<f32, 64>("wide", std::array::from_fn(|i| 1.2_f64.powi(i as i32)), 0.0);
    let kernel = AdaptiveWalk::diagonal();
    let mut chain =
        Chain::with_kernel(&*model.log_density, model.start, kernel, generator(1)).unwrap();
    assert_means(&summarise(&mut chain, 400_000), [0.0; 64]);
}
