//! Sensor models, written as a user would write them, under the default settings.

use crate::tally::{Tally, answers};
use chainless::{Chain, Float};
use support::measure::{Oracle, mean};
use support::posteriors::{Model, Visitor, sensors, square};

/// Twenty seeds on each, against a million steps of a plain random walk.
#[test]
fn sensor_models_are_answered_and_right() {
    struct Sensors;
    impl Visitor for Sensors {
        fn visit<T: Float, const N: usize>(&mut self, model: Model<T, N>) {
            let (reference, mut tally) = (walk_means(&model), Tally::default());
            for seed in 0..20 {
                let mut chain = Chain::new(&*model.log_density, model.start, seed).unwrap();
                tally.add(answers(&crate::summarise(&mut chain, 20_000)), |i, estimate| {
                    let (mean, error) = reference[i];
                    (estimate.mean.to_f64() - mean).abs()
                        > 4.0 * error.hypot(estimate.mcse.to_f64())
                });
            }
            println!("{}: {tally:?}", model.name);
            assert!(tally.answered >= 18 && tally.wrong == 0, "{}: {tally:?}", model.name);
        }
    }
    sensors::visit(&mut Sensors);
}

/// Each mean and its standard error, from 25 stretches of the oracle walk.
fn walk_means<T: Float, const N: usize>(model: &Model<T, N>) -> [(f64, f64); N] {
    let mut pilot = Chain::new(&*model.log_density, model.start, 0).unwrap();
    let mut draws = Vec::new();
    pilot.warm_up(10_000 * N);
    pilot.sample(10_000, |x: &[T; N]| draws.push(*x));
    let oracle = Oracle::new(&draws);
    let stretch = |seed| {
        draws = oracle.run(model, draws[draws.len() - 1], seed);
        std::array::from_fn(|i| mean(draws.iter().map(|x| x[i].to_f64())))
    };
    let stretches: Vec<[f64; N]> = (0..25).map(stretch).collect();
    std::array::from_fn(|i| {
        let centre = mean(stretches.iter().map(|means| means[i]));
        (centre, (mean(stretches.iter().map(|means| square(means[i] - centre))) / 24.0).sqrt())
    })
}
