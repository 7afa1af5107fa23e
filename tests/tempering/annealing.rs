//! Annealing finds the highest mode from a lower one.

use chainless::kernel::Annealing;
use chainless::{Error, Problem, Target, target::Split, variate::generator};

use crate::{heavy_pair, two_modes::log_density};
use support::posteriors::{calibrate, shapes::ranging};

fn search<const N: usize>(
    mut target: impl Target<[f32; N], Float = f32>,
    start: [f32; N],
    steps: usize,
    seed: u64,
) -> [f32; N] {
    Annealing::new(start).run(steps, &mut target, &mut generator(seed)).unwrap()
}

#[test]
fn the_highest_mode_is_found() {
    for seed in 0..5 {
        assert!(
            search(log_density, [-20.0; 8], 100_000, seed).iter().all(|x| (x - 20.0).abs() < 0.05)
        );
        assert!((search(heavy_pair, [-20.0, 0.0], 50_000, seed)[0] - 20.0).abs() < 0.05);
        let [x, y] = search(ranging, [15.0, -9.0], 30_000, seed);
        assert!((x - 5.0).abs() < 0.05 && (y - 3.0).abs() < 0.05);
    }
}

#[test]
fn any_scale_will_do() {
    for scale in [1e-10, 1e10] {
        let [x] = search(|x: &[f32; 1]| log_density(&[x[0] / scale]), [-1.0], 10_000, 1);
        assert!((x / scale - 20.0).abs() < 0.02, "{x}");
    }
}

#[test]
fn the_mode_is_that_of_prior_and_likelihood_together() {
    let target = Split::new(|x: &[f32; 1]| -x[0] * x[0], |x: &[f32; 1]| -(x[0] - 6.0).powi(2));
    assert!((search(target, [0.0], 2_000, 1)[0] - 3.0).abs() < 0.01);
}

#[test]
fn the_calibration_matches_the_certified_fit() {
    let model = calibrate::<f32>();
    let found = search(&model.log_density, model.start, 10_000, 1);
    // NIST's least-squares values, with their standard deviations.
    for (found, (value, sd)) in
        found.into_iter().zip([(0.166_577, 0.038), (0.005_165_3, 0.000_67), (0.012_15, 0.001_5)])
    {
        assert!((found - value).abs() < 0.05 * sd, "{found}");
    }
}

#[test]
fn slices_give_the_same_bits_at_one_evaluation_a_step() {
    let (mut calls, rng) = (0, &mut generator(1));
    let mut counted = |x: &[f32; 2]| {
        calls += 1;
        log_density(x)
    };
    let mut sliced = Annealing::new([-20.0; 2]);
    let last = (0..3_000).map(|_| sliced.run(1, &mut counted, rng)).last();
    assert_eq!(last, Some(Ok(search(log_density, [-20.0; 2], 3_000, 1))));
    assert_eq!(calls, 3_001);
}

#[test]
fn bad_starts_and_flat_densities_are_errors() {
    let run = |start, density: f32| {
        Annealing::new([start]).run(5_000, &mut |_: &[f32; 1]| density, &mut generator(1))
    };
    assert_eq!(run(0.0, f32::NEG_INFINITY), Err(Error::StartOutsideSupport));
    assert_eq!(run(f32::NAN, 0.0), Err(Error::StartOutOfRange { index: 0 }));
    assert_eq!(run(0.0, 0.0), Err(Problem::Improper.into()));
}
