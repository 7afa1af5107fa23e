//! Estimates are given, and their error bars are honest.

use crate::tally::{Tally, answers, honest_answers, run};
use chainless::Constraint::Between;
use chainless::sink::Map;
use chainless::{Chain, Float, Summary, math};
use support::measure::DRAWS;
use support::posteriors::{self, Model, Visitor, posteriordb, shapes, square};

/// Twenty seeds on each model, against references from 10,000 draws.
#[derive(Default)]
struct RealPosteriors(Tally);

impl Visitor for RealPosteriors {
    fn visit<T: Float, const N: usize>(&mut self, model: Model<T, N>) {
        let before = self.0.answered;
        for seed in 0..20 {
            self.0.add(run(&model, seed), |i, estimate| {
                let (mean, sd) = model.truth[i];
                let error = estimate.mcse.to_f64().hypot(sd / 100.0);
                (estimate.mean.to_f64() - mean).abs() > 4.0 * error
            });
        }
        assert!(self.0.answered - before >= 16, "{}: {:?}", model.name, self.0);
    }
}

impl RealPosteriors {
    fn visit_shipped<T: Float>(&mut self) {
        self.visit(posteriors::calibrate::<T>());
        self.visit(posteriors::gauss8::<T>());
    }

    fn judge(&self) {
        let Tally { runs, answered, means, wrong } = self.0;
        println!("{:?}", self.0);
        assert!(100 * answered >= 95 * runs && 100 * wrong <= means);
    }
}

#[test]
fn calibrate_and_gauss8_are_answered_and_right() {
    let mut posteriors = RealPosteriors::default();
    posteriors.visit_shipped::<f32>();
    posteriors.judge();
}

#[test]
#[ignore = "long, and needs POSTERIORDB: .ci/run runs it"]
fn real_posteriors_are_answered_and_right_in_both_floats() {
    let mut posteriors = RealPosteriors::default();
    posteriors.visit_shipped::<f32>();
    posteriors.visit_shipped::<f64>();
    posteriordb::visit::<f32>(&mut posteriors);
    posteriordb::visit::<f64>(&mut posteriors);
    posteriors.judge();
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn hard_shapes_are_right_or_refused() {
    struct Shapes;
    impl Visitor for Shapes {
        fn visit<T: Float, const N: usize>(&mut self, model: Model<T, N>) {
            let answered = honest_answers(&model, |seed| run(&model, seed));
            assert!(answered >= 50 || model.name == "edge", "{}", model.name);
        }
    }
    shapes::visit::<f32>(&mut Shapes);
    shapes::visit::<f64>(&mut Shapes);
}

#[test]
fn the_edge_is_answered_once_its_bounds_are_declared() {
    let model = shapes::edge::<f32>();
    let answered = honest_answers(&model, |seed| {
        let bounds = [Between(0.0, 1.0); 2];
        let mut chain = Chain::constrained(&*model.log_density, model.start, bounds, seed).unwrap();
        answers(&crate::summarise(&mut chain, DRAWS))
    });
    assert!(answered >= 95);
}

#[test]
fn scales_from_1e_minus_10_to_1e10_mix_in_one_model() {
    for (rho, start) in [(0.0, 1.0), (0.9, 1.0), (0.9, 0.0), (0.9999, 0.0)] {
        let model = posteriors::gauss::<f32, 4>("scales", [1e-10, 1e10, 1.0, 1e-4], rho);
        let mut chain = Chain::new(&*model.log_density, [start; 4], 1).unwrap();
        let summary = crate::summarise(&mut chain, 10_000);
        crate::assert_means(&summary, [0.0; 4]);
        for (i, (_, sd)) in model.truth.iter().enumerate() {
            let estimate = summary.estimate(i).unwrap();
            assert!((f64::from(estimate.sd) / sd - 1.0).abs() < 0.05 && estimate.ess > 3_000.0);
        }
    }
}

/// A neck is underrated like the end of a ridge, but the chain does cover it.
#[test]
#[ignore = "long: .ci/run runs it"]
fn a_funnel_in_five_dimensions_is_answered() {
    let model = Model::new("funnel", [1.0; 5], |x: &[f32; 5]| {
        let spread: f32 = x[1..].iter().map(|&x| square(x)).sum();
        -0.5 * (square(x[0] / 1.5) + 4.0 * x[0] + spread * math::exp(-x[0]))
    })
    // The effects' own tails are too heavy for a run of this length to know their spread.
    .reporting(|&[v, a, b, c, d]| {
        let [a, b, c, d] = [a, b, c, d].map(|x| x * math::exp(-0.5 * v));
        [v, a, b, c, d]
    })
    .with_truth([(0.0, 1.5), (0.0, 1.0), (0.0, 1.0), (0.0, 1.0), (0.0, 1.0)]);
    assert!(honest_answers(&model, |seed| run(&model, seed)) >= 70);
}

/// A bias in the proposal's density or its Hastings term would show in so long a run.
#[test]
fn a_long_run_on_a_funnel_has_exact_moments() {
    let model = shapes::funnel::<f64>();
    let mut chain = Chain::new(&*model.log_density, model.start, 3).unwrap();
    chain.warm_up(5_000);
    let mut summary = Summary::new();
    let moments = |&[v, x]: &[f64; 2]| [v, v * v, x * x * (-v).exp(), x.abs().ln()];
    chain.sample(2_000_000, Map::new(moments, &mut summary));
    crate::assert_means(&summary, [0.0, 2.25, 1.0, -0.635_181_422_730_739]);
}
