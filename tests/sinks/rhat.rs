//! Several chains: R-hat against the batch answer, and what pooling refuses.

use crate::batch::{self, percentile, sorted, widen};
use crate::streams::*;
use chainless::estimate::{Marginal, Pool};
use chainless::{Problem, Summary};
use statrs::statistics::Statistics;

/// Changes draw `x` of a chain, given the chain's number and how far through the run it is.
type Fault = fn(f32, u64, f32) -> f32;

const HEALTHY: Fault = |x, _, _| x;
const FAULTS: [(&str, Fault); 3] = [
    ("a third of the variance", |x, chain, _| if chain == 0 { x / 3_f32.sqrt() } else { x }),
    ("shifted Cauchy", |x, chain, _| {
        let uniform = statrs::function::erf::erf(f64::from(x) / 2_f64.sqrt());
        (uniform * std::f64::consts::FRAC_PI_2).tan() as f32 + if chain == 0 { 2.0 } else { 0.0 }
    }),
    ("a trend in scale", |x, _, time| x * (0.5 + time)),
];

fn chains(rho: f64, fault: Fault, draws: usize, seed: u64) -> [Vec<f32>; 4] {
    [0, 1, 2, 3].map(|chain| {
        let series = ar(rho, 4 * seed + chain).take(draws).enumerate();
        series.map(|(t, x)| fault(x, chain, t as f32 / draws as f32)).collect()
    })
}

#[test]
fn the_batch_rhat_is_arviz_s() {
    let series = |fault: Fault| {
        [0, 1, 2, 3].map(|chain| {
            let draw = |t: u64| ((t * t * 31 + (chain + 1) * t * 57) % 101) as f32 - 50.0;
            (0..200).map(|t| fault(draw(t), chain, t as f32 / 200.0)).collect()
        })
    };
    // `arviz.rhat` of ArviZ 0.23, on the same numbers.
    let pinned: [(Fault, f64); 3] = [
        (HEALTHY, 1.0040031),
        (|x, chain, _| x + 10.0 * chain as f32, 1.1521817),
        (|x, chain, _| x * (1 + chain) as f32, 1.1856940),
    ];
    for (fault, arviz) in pinned {
        assert!((batch::rhat(&series(fault)) - arviz).abs() < 1e-6);
    }
}

#[test]
fn rhat_is_close_to_the_batch_answer() {
    let others: [(&str, f64, Fault); 3] = [
        ("healthy", 0.3, HEALTHY),
        ("slow", 0.95, HEALTHY),
        ("integers", 0.9, |x, _, _| (2.0 * x).round()),
    ];
    for (name, rho, fault) in
        FAULTS.map(|(name, fault)| (name, 0.3, fault)).into_iter().chain(others)
    {
        let gaps = (0..100).map(|seed| {
            let chains = chains(rho, fault, 2_048, seed);
            let rhat = Pool::new(&chains.clone().map(summarise)).provisional(0).rhat;
            (f64::from(rhat) - batch::rhat(&chains)).abs()
        });
        let gap = percentile(&sorted(gaps.collect()), 0.95);
        println!("{name}: 95% within {gap:.4}");
        assert!(gap < 0.005, "{name}");
    }
}

fn check_alarms(seeds: u64) {
    for draws in [2_048, 2_100, 3_000] {
        let alarms = |fault| {
            let refused = |&seed: &u64| {
                Pool::new(&chains(0.3, fault, draws, seed).map(summarise)).estimate(0).is_err()
            };
            (0..seeds).filter(refused).count() as f64 / seeds as f64
        };
        let (healthy, faulty) = (alarms(HEALTHY), FAULTS.map(|(_, fault)| alarms(fault)));
        println!("{draws} draws: refused {healthy} of healthy runs and {faulty:?} of faulty ones");
        assert!(healthy <= 0.01 && faulty.iter().all(|&share| share >= 0.99));
    }
}

#[test]
fn faults_are_flagged_and_health_is_not() {
    check_alarms(100);
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn faults_are_flagged_and_health_is_not_over_many_seeds() {
    check_alarms(1_000);
}

/// Like those of NUTS, these draws have a high ESS for their mean and a low one for their spread.
#[test]
fn short_antithetic_runs_are_not_taken_for_disagreeing_halves() {
    let refused = |&seed: &u64| summarise(ar(-0.7, seed).take(1_000)).estimate(0).is_err();
    assert!((0..2_000).filter(refused).count() <= 3);
}

#[test]
fn pooling_gives_the_moments_and_the_ess_of_all_the_draws() {
    let chains = [1, 2, 3]
        .map(|k| ar(0.5, k).take(20_000 * k as usize).map(|x| 5.0 + x).collect::<Vec<_>>());
    let pooled = Pool::new(&chains.clone().map(summarise)).estimate(0).unwrap();
    let all = widen(&chains.concat());
    assert!((f64::from(pooled.mean) - (&all).mean()).abs() < 1e-6);
    assert!((f64::from(pooled.sd) - all.std_dev()).abs() < 1e-6);
    assert!((pooled.ess / 40_000.0 - 1.0).abs() < 0.1, "{pooled}");
}

#[test]
fn marginals_pool_as_summaries_do() {
    let summaries = chains(0.3, HEALTHY, 1_000, 1).map(summarise);
    let expected = Pool::new(&summaries).estimate(0).unwrap();
    let mut lists: Vec<Vec<Marginal<f32>>> =
        summaries.iter().map(|s| s.marginals().to_vec()).collect();
    assert_eq!(Pool::new(&lists).estimate(0), Ok(expected));
    assert_eq!(
        Pool::new(&summaries.each_ref().map(|s| &s.marginals()[0])).estimate(0),
        Ok(expected)
    );
    assert_eq!(lists[0][0].estimate(), summaries[0].estimate(0));
    lists[1].clear();
    assert_eq!(Pool::new(&lists).estimate(0), Err(Problem::NoSuchIndex));
    assert_eq!(Pool::new(&summaries[..0]).estimate(0), Err(Problem::TooFewDraws));
}

#[test]
fn a_frozen_chain_refuses_the_pool() {
    let summaries =
        chains(0.3, |x, chain, _| if chain == 2 { 0.1 } else { x }, 2_000, 1).map(summarise);
    assert_eq!(Pool::new(&summaries).estimate(0), Err(Problem::Stuck));
}

#[test]
fn separated_chains_have_a_tiny_pooled_ess() {
    let summaries = chains(0.0, |x, chain, _| x + 10.0 * chain as f32, 2_000, 1).map(summarise);
    assert_eq!(Pool::new(&summaries).estimate(0), Err(Problem::ChainsDisagree));
    assert!(Pool::new(&summaries).provisional(0).ess < 10.0);
}

#[test]
fn a_shared_seed_is_flagged_whatever_the_lengths() {
    let run = |seed, draws| {
        let mut summary = Summary::new();
        walk(standard::<2>, [0.0; 2], 1.7, seed).sample(draws, &mut summary);
        summary
    };
    assert!(Pool::new(&[run(1, 5_000), run(2, 5_000)]).estimate(0).is_ok());
    let pool = [run(1, 5_000), run(2, 5_000), run(1, 7_000)];
    assert_eq!(Pool::new(&pool).estimate(0), Err(Problem::DuplicateChains));
}
