//! Quantiles against the stored draws.

use crate::batch::{ranks, sorted, widen};
use crate::streams::*;
use chainless::{estimate::Pool, sink::Quantiles, variate};
use proptest::prelude::*;

/// The worst rank errors, in percentage points: at 5, 50 and 95%, and at any percentile.
fn errors(draws: &[f32], quantile: impl Fn(f32) -> Option<f32>) -> [f64; 2] {
    let order = sorted(widen(draws));
    let error = |percent: u8| {
        let x = quantile(f32::from(percent) / 100.0).unwrap();
        let [below, up_to] = ranks(&order, x.into()).map(|n| 100.0 * n / order.len() as f64);
        (below - f64::from(percent)).max(f64::from(percent) - up_to)
    };
    [
        [5, 50, 95].map(error).into_iter().fold(0.0, f64::max),
        (0..=100).map(error).fold(0.0, f64::max),
    ]
}

type Stream = fn(u64) -> Box<dyn Iterator<Item = f32>>;

const STREAMS: [(&str, Stream); 8] = [
    ("normal", |seed| Box::new(normal_walk(seed))),
    ("Cauchy", |seed| Box::new(cauchy_walk(seed))),
    ("two modes", |seed| {
        let density =
            |x: f64| (0.3 * (-0.5 * x * x).exp() + 0.7 * (-0.5 * (x - 50.0).powi(2)).exp()).ln();
        let propose = |x, rng: &mut _| match variate::below(rng, 20) {
            0 => 50.0 - x,
            _ => x + 2.4 * normal(rng),
        };
        Box::new(metropolis(density, propose, seed))
    }),
    ("Poisson", |seed| {
        let density = |k: f64| match k {
            0.0.. => k * 4_f64.ln() - statrs::function::gamma::ln_gamma(k + 1.0),
            _ => f64::NEG_INFINITY,
        };
        Box::new(metropolis(density, |k, rng| k + (3.0 * normal(rng)).round(), seed))
    }),
    ("many integers", |seed| Box::new(normal_walk(seed).map(|x| (40.0 * x).round()))),
    ("spike and slab", |seed| {
        Box::new(normal_walk(seed).map(|x| if x.abs() < 0.3 { 0.0 } else { x }))
    }),
    ("log-normal", |seed| Box::new(normal_walk(seed).map(|x| (3.0 * x).exp()))),
    ("slow", |seed| Box::new(ar(0.999, seed))),
];

/// Whether 9 runs in 10 are within 1.5 points at 5, 50 and 95%, and within 3 everywhere.
fn is_accurate(name: &str, runs: impl Iterator<Item = [f64; 2]>) -> bool {
    let runs: Vec<_> = runs.collect();
    let ninth = |i: usize| sorted(runs.iter().map(|run| run[i]).collect())[runs.len() * 9 / 10 - 1];
    println!("{name}: {:.2} and {:.2}", ninth(0), ninth(1));
    10 * runs.iter().filter(|[main, any]| *main <= 1.5 && *any <= 3.0).count() >= 9 * runs.len()
}

fn errors_of(draws: Vec<f32>) -> [f64; 2] {
    let mut sink = Quantiles::new();
    draws.iter().for_each(|&x| sink.push(&[x]));
    errors(&draws, |p| sink.quantile(0, p))
}

fn all_are_accurate(streams: &[(&str, Stream)], draws: usize, seeds: u64) -> bool {
    let failures = streams.iter().filter(|(name, stream)| {
        let runs = (0..seeds).map(|seed| errors_of(stream(seed).take(draws).collect()));
        !is_accurate(&format!("{name}, {draws}"), runs)
    });
    failures.count() == 0
}

#[test]
fn quantiles_match_the_stored_draws() {
    assert!(all_are_accurate(&STREAMS, 4_000, 100) & all_are_accurate(&STREAMS, 200_000, 10));
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn quantiles_stay_accurate_in_long_runs() {
    assert!(
        all_are_accurate(&STREAMS, 200_000, 100) & all_are_accurate(&STREAMS[..2], 10_000_000, 10)
    );
}

fn errors_after_a_move(shift: f32, scale: f32, seed: u64) -> [f64; 2] {
    let late = normal_walk(seed + 100).take(15_000).map(|x| shift + scale * x);
    errors_of(normal_walk(seed).take(35_000).chain(late).collect())
}

#[test]
fn a_region_reached_late_gets_cells_of_its_own() {
    for (shift, scale) in [(50.0, 1.0), (-3.0, 0.2), (0.0, 100.0)] {
        let runs = (0..30).map(|seed| errors_after_a_move(shift, scale, seed));
        assert!(is_accurate(&format!("late at {shift} ± {scale}"), runs));
    }
    let ramps = (1..=10).map(|k| errors_of((0..k * 3_000).map(|x| x as f32).collect()));
    assert!(is_accurate("ramp", ramps));
}

#[test]
fn a_late_spike_inside_a_cell_is_misplaced_by_at_most_a_full_cell() {
    assert!((0..10).all(|seed| errors_after_a_move(0.5, 0.001, seed)[1] < 5.5));
}

#[test]
fn pooled_quantiles_match_all_the_draws() {
    for (name, stream) in STREAMS {
        let runs = (0..20).map(|seed| {
            let chains = [1, 2, 3]
                .map(|k| stream(4 * seed + k).take(2_000 * k as usize).collect::<Vec<_>>());
            let summaries = chains.clone().map(summarise);
            errors(&chains.concat(), |p| Pool::new(&summaries).quantile(0, p))
        });
        assert!(is_accurate(&format!("pooled {name}"), runs));
    }
}

#[test]
fn a_few_discrete_values_are_exact() {
    let draws: Vec<_> = normal_walk(1).take(50_000).map(|x| 0.1 * (4.0 * x).round()).collect();
    assert!(errors_of(draws)[1] < 1e-4);
}

#[test]
fn what_has_no_answer_is_none() {
    let summary = summarise([3.0, 1.0, 2.0]);
    assert_eq!(summary.quantile(0, 0.5), Some(2.0));
    for (i, p) in [(1, 0.5), (0, -0.1), (0, 1.1), (0, f32::NAN)] {
        assert_eq!(summary.quantile(i, p), None);
    }
    assert_eq!(summarise([]).quantile(0, 0.5), None);
    assert_eq!(summarise([1.0, f32::INFINITY]).quantile(0, 0.5), None);
}

proptest! {
    #![proptest_config(property_config())]

    #[test]
    fn quantiles_rise_from_the_least_draw_to_the_greatest(
        draws in prop::collection::vec(prop_oneof![
            prop::num::f32::NORMAL | prop::num::f32::SUBNORMAL | prop::num::f32::ZERO,
            -1.0_f32..1.0,
            (0..60_u32).prop_map(|k| f32::from_bits(0x4000_0000 + k)),
        ], 1..1_500),
    ) {
        let (summary, order) = (summarise(draws.clone()), sorted(widen(&draws)));
        let curve: Vec<_> = (0..=200).map(|k| f64::from(summary.quantile(0, k as f32 / 200.0).unwrap())).collect();
        prop_assert!(curve.is_sorted());
        prop_assert_eq!((curve.first(), curve.last()), (order.first(), order.last()));
    }
}
