//! Real posteriors: right answers, effective draws per gradient, and divergences.

use crate::schools::{self, SCHOOLS};
use crate::targets::{Gauss, centred_schools, differences};
use crate::{DenseHmc, DenseNuts, DiagonalNuts, Family, assert_moments};
use chainless::kernel::Kernel;
use chainless::sink::{Acceptance, Map};
use chainless::target::{Gradient, WithGradient};
use chainless::variate::generator;
use chainless::{Chain, Float, Problem, Summary, math};
use std::cell::Cell;
use std::collections::HashMap;
use support::measure::{efficiencies, median};
use support::posteriors::{Model, Visitor, posteriordb};

#[test]
fn the_example_matches_quadrature_in_three_kibibytes() {
    let mut chain =
        Chain::with_kernel(SCHOOLS, schools::START, schools::KERNEL, generator(1)).unwrap();
    assert!(size_of_val(&chain) <= 3 * 1024);
    chain.warm_up(1_000);
    let mut summary = Summary::new();
    chain.sample(40_000, Map::new(schools::effects, &mut summary));
    assert_moments(&summary, &[(4.397, 3.318), (3.598, 3.220)]);
}

/// The example's model over ln tau.
fn free_schools(u: &[f32; 10]) -> (f32, [f32; 10]) {
    let mut x = *u;
    x[1] = math::exp(u[1]);
    let (log_density, mut gradient) = { SCHOOLS }.log_density_and_gradient(&x);
    gradient[1] = gradient[1] * x[1] + 1.0;
    (log_density + u[1], gradient)
}

/// The worst coordinate's ESS per gradient, of its mean and of its squared deviation: medians of seeds.
fn per_gradient<F: Family, const N: usize>(
    mut target: impl FnMut(&[f32; N]) -> (f32, [f32; N]),
) -> [f64; 2] {
    let runs = (0..9).map(|seed| {
        let count = Cell::new(0);
        let counted = WithGradient(|x: &[f32; N]| {
            count.set(count.get() + 1);
            target(x)
        });
        let mut chain = F::chain(counted, [1.0; N], seed);
        chain.warm_up(1_000);
        count.set(0);
        let mut draws = Vec::new();
        chain.sample(20_000, |x: &[f32; N]| draws.push(*x));
        efficiencies(&draws).map(|per_draw| per_draw * 20_000.0 / f64::from(count.get()))
    });
    let (plain, squared) = runs.map(<(f64, f64)>::from).unzip();
    [median(plain), median(squared)]
}

#[test]
fn effective_draws_per_gradient_rival_nuts_rs() {
    let mut gauss2 = Gauss::new([1.0; 2], 0.9);
    let mut gauss2 = move |x: &_| gauss2.log_density_and_gradient(x);
    let sds = std::array::from_fn(|i| 10_f64.powf(2.0 * i as f64 / 7.0 - 1.0));
    let mut gauss8 = Gauss::<8>::new(sds, 0.9);
    let mut gauss8 = move |x: &_| gauss8.log_density_and_gradient(x);
    // The better metric of nuts-rs 0.19, measured in the same way.
    let peer = [[0.394, 0.193], [0.359, 0.121], [0.065, 0.046]];
    let nuts = [
        per_gradient::<DenseNuts, _>(&mut gauss2),
        per_gradient::<DenseNuts, _>(&mut gauss8),
        per_gradient::<DiagonalNuts, _>(free_schools),
    ];
    let hmc = [
        per_gradient::<DenseHmc, _>(gauss2),
        per_gradient::<DenseHmc, _>(gauss8),
        per_gradient::<DenseHmc, _>(free_schools),
    ];
    println!("NUTS {nuts:.3?}\nHMC {hmc:.3?}");
    for ours in [nuts, hmc] {
        let mut pairs = ours.as_flattened().iter().zip(peer.as_flattened());
        assert!(pairs.all(|(ours, peer)| *ours >= 0.9 * peer), "{ours:?}");
    }
}

/// Of 50 seeds, how many were answered, how many refused for divergences, and how many saw any.
fn verdicts<F: Family>(target: fn(&[f32; 10]) -> (f32, [f32; 10]), draws: usize) -> [u32; 3] {
    let mut tally = [0; 3];
    for seed in 0..50 {
        let mut chain = F::chain(WithGradient(target), [0.5; 10], seed);
        chain.warm_up(1_000);
        let (mut summary, mut acceptance) = (Summary::new(), Acceptance::new());
        chain.sample(draws, (&mut summary, &mut acceptance));
        let problem = summary.estimate(0).err();
        tally[0] += u32::from(problem.is_none());
        tally[1] += u32::from(problem == Some(Problem::Divergent));
        tally[2] += u32::from(acceptance.divergences() > 0);
    }
    tally
}

fn check_verdicts<F: Family>(draws: usize) {
    let [healthy, centred] =
        [free_schools, centred_schools].map(|model| verdicts::<F>(model, draws));
    println!("{} with {draws} draws: {healthy:?}, centred {centred:?}", std::any::type_name::<F>());
    assert!(healthy[0] >= 47, "{healthy:?}");
    assert!(centred[0] <= 4 && centred[1] >= 40, "{centred:?}");
}

#[test]
fn divergences_refuse_centred_schools_and_spare_the_other_form() {
    check_verdicts::<DiagonalNuts>(4_000);
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn the_verdict_on_divergences_holds_for_every_kernel_and_in_long_runs() {
    for draws in [10_000, 30_000] {
        check_verdicts::<DenseNuts>(draws);
        check_verdicts::<DiagonalNuts>(draws);
        check_verdicts::<DenseHmc>(draws);
    }
}

type Density = Box<dyn Fn(&[f64]) -> f64>;

/// Runs NUTS on each model. The models come without gradients, so those are differences of the `f64`
/// form, which must be visited first.
#[derive(Default)]
struct References(HashMap<&'static str, Density>);

impl References {
    fn check<T: Float, const N: usize, D>(
        model: &Model<T, N>,
        mut chain: Chain<D, [T; N], impl Kernel<[T; N], D>>,
    ) {
        chain.warm_up(1_000);
        let mut summary = Summary::new();
        chain.sample(6_000, Map::new(&*model.report, &mut summary));
        for (i, &(mean, sd)) in model.truth.iter().enumerate() {
            let estimate = summary.estimate(i).unwrap_or_else(|p| panic!("{}: {p}", model.name));
            // The references come from 10,000 draws.
            let error = estimate.mcse.to_f64().hypot(sd / 100.0);
            assert!(
                (estimate.mean.to_f64() - mean).abs() < 4.5 * error
                    && (estimate.sd.to_f64() / sd - 1.0).abs() < 0.15,
                "{} {i} should be {mean} ± {sd}: {estimate:?}",
                model.name
            );
        }
    }
}

impl Visitor for References {
    fn visit<T: Float, const N: usize>(&mut self, mut model: Model<T, N>) {
        let density = std::mem::replace(&mut model.log_density, Box::new(|_| T::NAN));
        let density = std::rc::Rc::new(density);
        let shared = density.clone();
        let precise = self.0.entry(model.name).or_insert_with(|| {
            Box::new(move |x| shared(&std::array::from_fn(|i| T::of(x[i]))).to_f64())
        });
        let target = WithGradient(|x: &[T; N]| {
            let gradient = differences(|x| precise(x), x.map(T::to_f64));
            (density(x), gradient.map(T::of))
        });
        let start = model.start.map(T::to_f64);
        for seed in 0..5 {
            Self::check(&model, DenseNuts::chain(target, start, seed));
            Self::check(&model, DenseHmc::chain(target, start, seed));
        }
        // Its correlation of −0.99999 is beyond a diagonal metric.
        if model.name != "kilpisjarvi" {
            Self::check(&model, DiagonalNuts::chain(target, start, 0));
        }
    }
}

#[test]
#[ignore = "long, and needs POSTERIORDB: .ci/run runs it"]
fn the_kernels_match_posteriordb() {
    let mut references = References::default();
    posteriordb::visit::<f64>(&mut references);
    posteriordb::visit::<f32>(&mut references);
    assert_eq!(references.0.len(), 6);
}
