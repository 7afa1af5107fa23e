//! The ESS against its true value, and the coverage of the MCSE.

use crate::batch::{percentile, sorted};
use crate::streams::{ar, normal_walk, summarise};
use chainless::sink::Ess;
use std::ops::RangeInclusive as Span;

/// The 5%, 50% and 95% points of estimated/true ESS, and how often mean ± 1.96 MCSE covers 0.
fn measure<I: Iterator<Item = f32>>(
    name: &str,
    stream: impl Fn(u64) -> I,
    time: f64,
    true_ess: f64,
    seeds: u64,
) -> [f64; 4] {
    let (mut ratios, mut covered) = (Vec::new(), 0.0);
    for seed in 0..seeds {
        let mut sink = Ess::new();
        stream(seed).take((true_ess * time).round() as usize).for_each(|x| sink.push(&[x]));
        ratios.push(f64::from(sink.ess(0).unwrap()) / true_ess);
        covered += f64::from(sink.moments().mean(0).unwrap().abs() < 1.96 * sink.mcse(0).unwrap());
    }
    let ratios = sorted(ratios);
    let [low, median, high] = [0.05, 0.5, 0.95].map(|p| percentile(&ratios, p));
    let figures = [low, median, high, covered / seeds as f64];
    println!("{name}, ESS {true_ess}: {figures:.3?}");
    figures
}

/// A true ESS, the limits on the median ratio and on its middle 90%, and the least coverage.
const REQUIRED: [(f64, Span<f64>, Span<f64>, f64); 3] = [
    (100.0, 0.9..=1.15, 0.5..=1.85, 0.90),
    (400.0, 0.95..=1.08, 0.62..=1.40, 0.91),
    (4_000.0, 0.95..=1.07, 0.83..=1.17, 0.91),
];

fn misses<I: Iterator<Item = f32>>(name: &str, stream: impl Fn(u64) -> I, time: f64) -> usize {
    let rows = REQUIRED.into_iter().filter(|(true_ess, middle, range, coverage)| {
        let [low, median, high, covered] = measure(name, &stream, time, *true_ess, 500);
        !(middle.contains(&median)
            && range.contains(&low)
            && range.contains(&high)
            && covered >= *coverage)
    });
    rows.count()
}

fn ar_misses(rho: f64) -> usize {
    misses(&format!("AR({rho})"), |seed| ar(rho, seed), (1.0 + rho) / (1.0 - rho))
}

#[test]
fn ess_is_accurate_on_autoregressions() {
    assert_eq!([0.0, 0.3, 0.5, 0.9].map(ar_misses), [0; 4]);
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn ess_is_accurate_on_slow_autoregressions() {
    assert_eq!([0.99, 0.999].map(ar_misses), [0; 2]);
}

#[test]
fn ess_is_accurate_on_metropolis_output() {
    // The autocorrelation time, from the scatter of the means of many stretches.
    let mut stream = normal_walk(1_000);
    let sums = (0..20_000).map(|_| stream.by_ref().take(500).sum::<f32>());
    let time = sums.map(|sum| f64::from(sum * sum)).sum::<f64>() / 1e7;
    assert_eq!(misses("Metropolis", normal_walk, time), 0);
}

#[test]
fn taking_draws_as_independent_would_fail() {
    assert_eq!(misses("AR(0.3) as if independent", |seed| ar(0.3, seed), 1.0), 3);
}

#[test]
fn a_faint_slow_component_is_mostly_seen() {
    let stream = |seed| {
        let parts = ar(0.5, seed).zip(ar(0.999, seed + 1_000));
        parts.map(|(fast, slow)| 0.95_f32.sqrt() * fast + 0.05_f32.sqrt() * slow)
    };
    let [_, median, _, covered] = measure("mixed", stream, 0.95 * 3.0 + 0.05 * 1_999.0, 400.0, 500);
    assert!(median <= 1.5 && covered >= 0.84);
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn independent_draws_are_all_but_never_taken_for_too_few() {
    let too_few = |&seed: &u64| {
        let mut sink = Ess::new();
        ar(0.0, seed).take(1_100).for_each(|x| sink.push(&[x]));
        sink.ess(0).unwrap() < 100.0
    };
    let refused = (0..200_000).filter(too_few).count();
    assert!(refused <= 6, "{refused}");
}

#[test]
fn antithetic_draws_have_a_positive_finite_ess() {
    for seed in 0..100 {
        let ess = summarise(ar(-0.9, seed).take(1_000)).provisional(0).ess;
        assert!(ess > 1_000.0 && ess.is_finite(), "{ess}");
    }
}

#[test]
fn ess_ignores_offset_and_scale() {
    let ess = |offset: f32, scale: f32| {
        let summary = summarise(ar(0.8, 1).take(100_000).map(|x| offset + scale * x));
        summary.estimate(0).unwrap().ess
    };
    let plain = ess(0.0, 1.0);
    for (offset, scale) in [(1e4, 0.1), (0.0, 1e-15), (0.0, 1e15), (1e-10, 1e-12)] {
        assert!((ess(offset, scale) / plain - 1.0).abs() < 0.01, "{offset} ± {scale}");
    }
}
