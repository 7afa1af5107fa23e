//! The error of the sd, tails that are too heavy, and bounds.

use crate::streams::*;
use chainless::run::{Ending, Goal, MinEss, Until};
use chainless::{Chain, Problem, Summary, estimate::Pool, variate};
use rand_distr::{Distribution, StudentT};

fn student(freedom: f32, seed: u64) -> impl Iterator<Item = f32> {
    StudentT::new(freedom).unwrap().sample_iter(variate::generator(seed))
}

fn log_normal(spread: f32, rho: f64, seed: u64) -> impl Iterator<Item = f32> {
    ar(rho, seed).map(move |x| (spread * x).exp())
}

fn log_normal_sd(spread: f32) -> f32 {
    let growth = (spread * spread).exp();
    (growth * (growth - 1.0)).sqrt()
}

#[test]
fn the_ess_of_the_sd_is_accurate() {
    let check = |name, truth: f32, run: &dyn Fn(u64) -> Summary<f32, 1>| {
        let mut ratios =
            Vec::from_iter((0..200).map(|seed| run(seed).provisional(0).ess_sd / truth));
        ratios.sort_by(f32::total_cmp);
        let [low, median, high] = [10, 100, 189].map(|rank| ratios[rank]);
        println!("{name}: {median:.2} ({low:.2} to {high:.2})");
        assert!((0.85..1.15).contains(&median) && low > 0.45 && high < 1.8, "{name}");
    };
    // The squares of an AR(1) series have correlation ρ², whatever the sign of ρ.
    for (name, rho, draws) in
        [("swinging", -0.9, 4_000), ("slow", 0.9, 4_000), ("long", 0.9, 40_000)]
    {
        let truth = draws as f64 * (1.0 - rho * rho) / (1.0 + rho * rho);
        check(name, truth as f32, &|seed| summarise(ar(rho, seed).take(draws)));
    }
    // χ² with one degree of freedom has a kurtosis of 15.
    let squares = |seed| summarise(ar(0.0, seed).map(|x| x * x).take(14_000));
    check("skewed", 2_000.0, &squares);
}

#[test]
fn it_ignores_offset_and_scale() {
    let ess = |offset, scale: f32| {
        summarise(ar(0.5, 1).take(9_000).map(|x| offset + scale * x)).estimate(0).unwrap().ess_sd
    };
    for (offset, scale) in [(1e3, 1.0), (0.0, 1e-15), (0.0, 1e15)] {
        assert!((ess(offset, scale) / ess(0.0, 1.0) - 1.0).abs() < 0.01);
    }
}

#[test]
fn chains_add_their_ess() {
    let chains = [1, 2, 3, 4].map(|seed| summarise(ar(0.9, seed).take(20_000)));
    let ess = Pool::new(&chains).estimate(0).unwrap().ess_sd;
    assert!((ess / 8_400.0 - 1.0).abs() < 0.25, "{ess}");
}

#[test]
fn a_mean_that_swings_to_precision_does_not_vouch_for_the_sd() {
    for seed in 0..20 {
        let summary = summarise(ar(-0.995, seed).take(2_000));
        assert!(summary.provisional(0).ess > 2_000.0 && summary.estimate(0).is_err());
    }
}

#[test]
fn cauchy_draws_have_quantiles_and_no_mean() {
    for seed in 0..100 {
        assert!(summarise(cauchy_walk(seed).take(20_000)).estimate(0).is_err(), "{seed}");
        for draws in [300, 2_000] {
            assert!(summarise(student(1.0, seed).take(draws)).estimate(0).is_err(), "{seed}");
        }
        let summary = summarise(student(1.0, seed).take(20_000));
        assert_eq!(summary.estimate(0), Err(Problem::HeavyTails));
        assert!((summary.quantile(0, 0.75).unwrap() - 1.0).abs() < 0.1);
    }
}

#[test]
fn a_run_on_a_cauchy_density_never_meets_its_goal() {
    for seed in 0..10 {
        let mut chain = Chain::new(|x: &[f32; 1]| -(x[0] * x[0]).ln_1p(), [0.0], seed).unwrap();
        let mut summary = Summary::new();
        assert_ne!(Until::new(MinEss(400.0)).run(50_000, &mut chain, &mut summary), Ending::Met);
        assert!(summary.estimate(0).is_err());
    }
}

#[test]
fn a_light_mode_far_away_is_not_a_heavy_tail() {
    for seed in 0..20 {
        let draws = ar(0.0, seed).map(|x| if x > 1.8 { x + 100.0 } else { x });
        let x = summarise(draws.take(3_000)).estimate(0).unwrap();
        assert!(x.multimodal && x.ess_sd < 400.0);
    }
}

#[test]
fn an_outlier_counts_wherever_it_falls() {
    for place in [1, 40, 64, 2_500, 4_990, 4_999] {
        let draws =
            ar(0.0, 1).take(5_000).enumerate().map(|(t, x)| if t == place { 90.0 } else { x });
        assert!(summarise(draws).estimate(0).is_err(), "{place}");
    }
}

/// The sd when `MinEss(400.0)` is first met, looking as `Until` does.
fn sd_when_met(mut draws: impl Iterator<Item = f32>) -> f32 {
    let mut summary = [Summary::new()];
    while summary[0].count() < 10_000_000 {
        let more = (summary[0].count() as usize / 4).max(400);
        draws.by_ref().take(more).for_each(|x| summary[0].push(&[x]));
        if MinEss(400.0).is_met(&summary) == Ok(true) {
            return summary[0].estimate(0).unwrap().sd;
        }
    }
    panic!("{:?}", summary[0].refusal());
}

fn long_tails_give_the_right_sd(seeds: u64) {
    let check = |name, sd: f32, run: &dyn Fn(u64) -> f32| {
        let errors = Vec::from_iter((0..seeds).map(|seed| (run(seed) / sd - 1.0).abs()));
        let wrong = errors.iter().filter(|&&error| error > 0.2).count() as u64;
        let worst = errors.into_iter().fold(0.0, f32::max);
        println!("{name}: {wrong} of {seeds} are over 20% off, and the worst is {worst:.2}");
        assert!(200 * wrong < seeds, "{name}");
    };
    check("swinging normal", 1.0, &|seed| sd_when_met(ar(-0.9, seed)));
    check("Student-t, 3", 3_f32.sqrt(), &|seed| sd_when_met(student(3.0, seed)));
    check("log-normal, 0.5", log_normal_sd(0.5), &|seed| sd_when_met(log_normal(0.5, -0.8, seed)));
    check("log-normal, 1", log_normal_sd(1.0), &|seed| sd_when_met(log_normal(1.0, 0.5, seed)));
}

#[test]
fn min_ess_gives_the_right_sd() {
    long_tails_give_the_right_sd(100);
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn min_ess_gives_the_right_sd_over_many_seeds() {
    long_tails_give_the_right_sd(1_000);
}

#[test]
fn long_tails_with_a_variance_are_answered() {
    let check = |name, run: &dyn Fn(u64) -> Summary<f32, 1>| {
        let answered = (0..200).filter(|&seed| run(seed).estimate(0).is_ok()).count();
        println!("{name}: {answered} of 200");
        assert!(answered >= 190, "{name}");
    };
    check("Student-t, 3", &|seed| summarise(student(3.0, seed).take(20_000)));
    check("Student-t, 5", &|seed| summarise(student(5.0, seed).take(5_000)));
    check("log-normal, 0.5", &|seed| summarise(log_normal(0.5, 0.5, seed).take(5_000)));
    check("log-normal, 1", &|seed| summarise(log_normal(1.0, 0.5, seed).take(20_000)));
}

#[test]
fn draws_that_press_on_a_bound_are_flagged() {
    let flagged = |shape: fn(f32) -> Option<f32>| {
        let run = |seed| summarise(ar(0.5, seed).filter_map(shape).take(4_000));
        (0..100).filter(|&seed| run(seed).provisional(0).at_bound).count()
    };
    assert_eq!(flagged(|x| Some(x.abs())), 100);
    assert_eq!(flagged(|x| (x < 0.5).then_some(x)), 100);
    assert_eq!(flagged(Some), 0);
    assert_eq!(flagged(|x| (x < 3.0).then_some(x)), 0);
    assert_eq!(flagged(|x| Some((0.5 * x).exp())), 0);
    assert_eq!(flagged(|x| Some(if x > 1.3 { x + 50.0 } else { x })), 0);
}
