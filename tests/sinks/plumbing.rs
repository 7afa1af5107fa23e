//! Sinks on a chain: tuples, adapters, clearing and sizes.

use crate::streams::{ar, property_config, standard, walk};
use chainless::Summary;
use chainless::sink::*;
use proptest::prelude::*;

#[test]
fn sinks_agree_with_the_stored_draws() {
    let (mut best, mut acceptance) = (Best::<_, f32>::new(), Acceptance::new());
    let (mut square, mut draws) = (Summary::new(), Vec::new());
    let mut chain = walk(standard, [0.0; 2], 1.7, 1);
    let start = *chain.position();
    let store = |x: &[f32; 2]| draws.push(*x);
    chain.sample(
        20_000,
        (&mut best, &mut acceptance, Map::new(|x: &[f32; 2]| [x[0] * x[0]], &mut square), store),
    );

    assert_eq!(best.draw(), draws.iter().max_by(|a, b| standard(a).total_cmp(&standard(b))));
    let moves =
        draws.iter().zip([&start].into_iter().chain(&draws)).filter(|(a, b)| a != b).count();
    assert_eq!(acceptance.rate(), Some(moves as f32 / 20_000.0));
    let square = square.estimate(0).unwrap();
    assert!((square.mean - 1.0).abs() < 4.0 * square.mcse, "{square}");
}

#[test]
fn the_best_draw_is_of_the_present_target() {
    let height = std::cell::Cell::new(0.0);
    let mut chain = walk(|x: &[f32; 1]| height.get() + standard(x), [0.0], 2.4, 1);
    let mut best = Best::<_, f32>::new();
    chain.sample(100, &mut best);
    chain.update_target(|_| height.set(-50.0));
    chain.sample(100, &mut best);
    assert!((-51.0..=-50.0).contains(&best.log_density().unwrap()));
}

#[test]
fn thinning_keeps_its_place_between_calls() {
    let (mut chain, mut thin) = (walk(standard, [0.0], 2.4, 1), Thin::new(7).unwrap());
    let (mut all, mut kept) = (Vec::new(), Vec::new());
    for _ in 0..100 {
        chain.sample(3, (|x: &[f32; 1]| all.push(*x), thin.feed(|x: &[f32; 1]| kept.push(*x))));
    }
    assert!(kept.iter().eq(all.iter().skip(6).step_by(7)));
    assert!(Thin::new(0).is_err());
}

#[test]
fn clearing_a_sink_makes_it_new() {
    macro_rules! check {
        ($($sink:ty: $draw:expr),*) => {$({
            let mut sink = const { <$sink>::new() };
            walk(standard, [0.0; 2], 1.7, 1).sample(5_000, Map::new($draw, &mut sink));
            assert_ne!(sink, <$sink>::new());
            sink.clear();
            assert_eq!(sink, <$sink>::new());
        })*};
    }
    let (same, sign) = (|x: &[f32; 2]| *x, |x: &[f32; 2]| x[0] > 0.0);
    check!(
        Summary<f32, 2>: same, Moments<f32, 2>: same, Covariance<f32, 2>: same, Ess<f32, 2>: same,
        Autocorrelation<f32, 2, 4>: same, Quantiles<f32, 2>: same, Best<[f32; 2], f32>: same,
        Acceptance: same, Trace<[f32; 2], 8>: same, Counts<f32, 1>: sign, Probability<f32>: sign
    );
}

#[test]
fn sizes_are_as_documented() {
    assert_eq!(size_of::<Summary<f32, 4>>(), 4 * 1_424);
    assert_eq!(size_of::<Moments<f32, 2>>(), 56);
    assert_eq!(size_of::<Covariance<f32, 2>>(), 104);
    assert_eq!(size_of::<Autocorrelation<f32, 2, 10>>(), 296);
    assert_eq!(size_of::<Ess<f32, 2>>(), 480);
    assert_eq!(size_of::<Quantiles<f32, 2>>(), 2 * 972);
    assert_eq!(size_of::<Counts<f32, 10>>(), 672);
}

#[test]
fn a_summary_in_f64_resolves_what_f32_cannot() {
    let mut summary = Summary::new();
    ar(0.5, 1).take(30_000).for_each(|x| summary.push(&[1e6 + 0.01 * f64::from(x)]));
    let x = summary.estimate(0).unwrap();
    assert!((x.mean - 1e6).abs() < 4.0 * x.mcse && (x.ess / 10_000.0 - 1.0).abs() < 0.15, "{x}");
    // The standard error of this quantile is about 2e-4.
    assert!((x.q95 - 1e6 - 0.01645).abs() < 8e-4, "{x}");
}

proptest! {
    #![proptest_config(property_config())]

    #[test]
    fn a_trace_spans_the_run_evenly(count in 0..3_000_u64) {
        let mut trace = Trace::<u64, 13>::new();
        (0..count).for_each(|t| trace.push(&t));
        prop_assert!(trace.draws().iter().copied().eq((0..count).step_by(trace.stride() as usize)));
        prop_assert!(trace.draws().len() as u64 >= count.min(7));
    }

    #[test]
    fn an_estimate_that_is_given_is_finite_whatever_the_draws(
        scale in prop::num::f32::ANY,
        outliers in prop::collection::vec(prop::num::f32::ANY, 0..3),
    ) {
        let mut summary = Summary::new();
        ar(0.0, 1).take(500).map(|x| scale * x).chain(outliers).for_each(|x| summary.push(&[x]));
        if let Ok(x) = summary.estimate(0) {
            prop_assert!([x.mean, x.sd, x.mcse, x.ess, x.rhat, x.q05, x.q95].iter().all(|x| x.is_finite()));
            prop_assert!(x.mcse > 0.0 && x.ess >= 100.0);
        }
    }
}
