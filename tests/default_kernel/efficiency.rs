//! Effective draws per density evaluation, as multiples of the oracle walk's. Run with `--nocapture`
//! to see the figures.

use chainless::{Chain, Float};
use std::cell::Cell;
use support::measure::{DRAWS, Oracle, efficiencies, geometric_mean, mean, median};
use support::posteriors::{self, Model, Visitor, curves, posteriordb, shapes, square};

fn default_draws<T: Float, const N: usize>(model: &Model<T, N>, seed: u64) -> Vec<[T; N]> {
    let evaluations = Cell::new(0);
    let counted = |x: &[T; N]| {
        evaluations.set(evaluations.get() + 1);
        (model.log_density)(x)
    };
    let mut chain = Chain::new(counted, model.start, seed).unwrap();
    chain.warm_up(2_500 * N);
    let mut draws = Vec::with_capacity(DRAWS);
    chain.sample(DRAWS, |x: &[T; N]| draws.push(*x));
    assert!(evaluations.get() <= 1 + 2_500 * N + DRAWS);
    draws
}

type Runs<T, const N: usize> = Vec<Vec<[T; N]>>;

/// Runs of the default kernel, and of the oracle from where each of those ended.
fn both<T: Float, const N: usize>(model: &Model<T, N>, seeds: u64) -> [Runs<T, N>; 2] {
    let ours: Runs<T, N> = (0..seeds).map(|seed| default_draws(model, seed)).collect();
    let oracle = Oracle::new(&ours.concat());
    let theirs = ours.iter().zip(0..).map(|(run, seed)| oracle.run(model, run[DRAWS - 1], seed));
    [theirs.collect(), ours]
}

/// Each model's gain, in medians over seeds, for means and for squared deviations.
#[derive(Default)]
struct Gains([Vec<f64>; 2]);

impl Visitor for Gains {
    fn visit<T: Float, const N: usize>(&mut self, model: Model<T, N>) {
        let [oracle, ours] = both(&model, 11).map(|runs| {
            let each: Vec<_> = runs.iter().map(|run| efficiencies(run)).collect();
            [0, 1].map(|kind| median(each.iter().map(|both| both[kind]).collect()))
        });
        let [plain, squared] = [0, 1].map(|kind| ours[kind] / oracle[kind]);
        let name = model.name;
        println!(
            "{name:14} {:.2} over {:.3} is {plain:.1}x; squares {squared:.1}x",
            ours[0], oracle[0]
        );
        self.0[0].push(plain);
        self.0[1].push(squared);
    }
}

impl Gains {
    fn geometric_means(&self) -> [f64; 2] {
        let means = self.0.each_ref().map(|gains| geometric_mean(gains));
        println!("geometric means {means:.1?}");
        means
    }
}

#[test]
#[ignore = "long, and needs POSTERIORDB: .ci/run runs it"]
fn real_posteriors_gain_ninefold() {
    fn check<T: Float>() {
        let mut gains = Gains::default();
        gains.visit(posteriors::calibrate::<T>());
        gains.visit(posteriors::gauss8::<T>());
        posteriordb::visit::<T>(&mut gains);
        let [plain, squared] = gains.geometric_means();
        assert!(plain >= 9.0 && squared >= 6.0 && gains.0[0].iter().all(|&gain| gain >= 5.0));
    }
    check::<f32>();
    check::<f64>();
}

#[test]
fn small_curve_fits_gain_eightfold() {
    let mut gains = Gains::default();
    curves::visit::<f32>(&mut gains);
    assert!(gains.geometric_means()[0] >= 8.0);
}

/// One chain's ESS misleads on these, so this compares the means' squared errors across seeds.
#[test]
#[ignore = "long: .ci/run runs it"]
fn hard_shapes_lose_nothing() {
    struct Shapes;
    impl Visitor for Shapes {
        fn visit<T: Float, const N: usize>(&mut self, model: Model<T, N>) {
            let [oracle, ours] = both(&model, 100).map(|runs| {
                let squared_error = |(i, &(truth, sd)): (usize, &(f64, f64))| {
                    let error = |run: &Vec<[T; N]>| mean(run.iter().map(|x| x[i].to_f64())) - truth;
                    mean(runs.iter().map(|run| square(error(run) / sd)))
                };
                model.truth.iter().enumerate().map(squared_error).fold(0.0, f64::max)
            });
            println!("{:14} {:.1}x", model.name, oracle / ours);
            assert!(ours <= oracle, "{}", model.name);
        }
    }
    shapes::visit::<f32>(&mut Shapes);
}
