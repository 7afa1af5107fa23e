//! Long, thin, curved ridges are followed, or the estimate is refused.

use crate::tally::{Tally, answers, run, tally};
use chainless::kernel::{Auto, Block, GaussianWalk, Kernel, Metropolis, Tempering};
use chainless::run::{Ending, MinEss, Until};
use chainless::variate::generator;
use chainless::{Chain, Float, Summary};
use support::posteriors::{Model, ridges};

#[test]
#[ignore = "long: .ci/run runs it"]
fn curved_ridges_are_right_or_refused() {
    let ridges = [
        (ridges::rosenbrock::<f32>("Rosenbrock", 1.0), 90),
        (ridges::rosenbrock("long Rosenbrock", 20.0), 60),
        (ridges::arrhenius("Arrhenius, 1%", 0.01), 90),
        (ridges::arrhenius("Arrhenius, 2%", 0.02), 50),
        (ridges::arrhenius("Arrhenius, 7%", 0.07), 0),
        (ridges::product("product, 4%", 0.2), 25),
        (ridges::product("product, 1%", 0.05), 0),
    ];
    let (mut means, mut wrong) = (0, 0);
    for (model, least) in ridges {
        let tally = tally(&model, |seed| run(&model, seed));
        assert!(tally.answered >= least, "{}", model.name);
        (means, wrong) = (means + tally.means, wrong + tally.wrong);
    }
    assert!(50 * wrong <= means, "{wrong} of {means}");
}

/// A bend must not depend on how well the parameters before it are fitted.
#[test]
fn a_curved_ridge_is_followed_behind_an_unrelated_parameter() {
    let valley = ridges::rosenbrock::<f32>("valley", 1.0).log_density;
    let model = Model::new("behind", [0.0; 3], move |&[u, x, y]| valley(&[x, y]) - 0.5 * u * u);
    let is_quick = |&seed: &u64| run(&model, seed).is_ok_and(|all| all[2].ess > 15_000.0);
    assert!((0..10).filter(is_quick).count() >= 8);
}

#[test]
fn a_ridge_that_outruns_the_fit_is_refused_until_warm_up_has_followed_it() {
    let long = ridges::arrhenius::<f32>("long", 0.07);
    assert!((0..10).filter(|&seed| run(&long, seed).is_err()).count() >= 9);

    let model = ridges::product::<f32>("product", 0.2);
    let mut tally = Tally::default();
    for seed in 0..20 {
        let mut chain = Chain::new(&*model.log_density, model.start, seed).unwrap();
        let mut summary = Summary::new();
        if Until::new(MinEss(4_000.0)).run(100_000, &mut chain, &mut summary) == Ending::Met {
            tally.add(answers(&summary), |i, estimate| {
                let (mean, sd) = model.truth[i];
                (estimate.mean.to_f64() - mean).abs() > 0.1 * sd
            });
        }
    }
    assert!(tally.answered >= 17 && tally.wrong == 0, "{tally:?}");
}

#[test]
fn a_fit_that_is_still_poor_is_refused() {
    let model = ridges::product::<f32>("product", 0.2);
    assert_eq!(tally(&model, |seed| run(&model, seed)).wrong, 0);
}

#[test]
fn a_lost_tail_is_noticed_in_a_block_and_under_tempering() {
    fn check<D, const N: usize>(
        target: D,
        start: [f32; N],
        kernel: impl Kernel<[f32; N], D> + Clone,
    ) where
        D: Copy,
    {
        let truth = ridges::arrhenius::<f32>("long", 0.07).truth;
        for seed in 0..10 {
            let mut chain =
                Chain::with_kernel(target, start, kernel.clone(), generator(seed)).unwrap();
            chain.warm_up(10_000);
            if let Ok(x) = crate::draw(&mut chain, 40_000).estimate(0) {
                let (mean, sd) = truth[0];
                assert!(crate::errors_off(x, mean) < 4.0, "{seed}: {x} for {mean} ± {sd}");
            }
        }
    }
    let long = ridges::arrhenius::<f32>("long", 0.07);
    let ([a, b], ridge) = (long.start, &*long.log_density);
    let other = Block::span::<2, 1>(Metropolis::new(GaussianWalk::new(2.4)));
    let beside = |&[a, b, c]: &[f32; 3]| ridge(&[a, b]) - 0.5 * c * c;
    check(beside, [a, b, 0.0], (Block::span::<0, 2>(Auto::new()), other));
    check(ridge, [a, b], Tempering::new([const { Auto::new() }; 8]));
}
