//! Long, thin, curved ridges are followed, or the estimate is refused.

use crate::tally::{Tally, answers, run, tally};
use chainless::run::{Ending, MinEss, Until};
use chainless::{Chain, Float, Summary};
use support::posteriors::{Model, ridges};

#[test]
#[ignore = "long: .ci/run runs it in release mode"]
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
