//! Warm-up from poor starts, of any length, and after new data.

use crate::targets::Gauss;
use crate::{Family, assert_moments, summarise};
use chainless::kernel::{Hmc, Kernel, Notice, Nuts, Phase, Point};
use chainless::target::WithGradient;
use chainless::variate::generator;
use chainless::{Chain, Float, Problem, Summary, math};

for_each_kernel!(
    finds_any_scale,
    finds_a_distant_posterior,
    follows_new_data,
    may_stop_after_any_number_of_steps,
    says_how_far_it_has_got,
);

fn finds_any_scale<F: Family, T: Float>() {
    let target = Gauss::new([1e-10, 1e10, 1.0, 1e-5, 1e5], 0.5);
    for (seed, start) in (0..10).zip([0.0, 1.0].into_iter().cycle()) {
        let mut chain = F::chain::<T, _, _>(target, [start; 5], seed);
        assert_moments(&summarise(&mut chain, 4_000), &target.truth());
    }
}

fn finds_a_distant_posterior<F: Family, T: Float>() {
    let target = Gauss::new([1.0, 0.01, 100.0], 0.8);
    for seed in 0..10 {
        let mut chain = F::chain::<T, _, _>(target, [1e6, -1e4, 1e3], seed);
        assert_moments(&summarise(&mut chain, 4_000), &target.truth());
    }
}

fn follows_new_data<F: Family, T: Float>() {
    for seed in 0..5 {
        let mut chain = F::chain::<T, _, _>(Gauss::new([1.0; 3], 0.5), [0.0; 3], seed);
        chain.warm_up(5_000);
        for (means, sds) in [
            ([1.0, 0.0, 0.0], [0.7; 3]),
            ([1e4, 0.0, 0.0], [1.0; 3]),
            ([0.0; 3], [1e-6, 1.0, 1.0]),
            ([0.0; 3], [1e6, 1.0, 1.0]),
            ([0.0; 3], [1e9; 3]),
        ] {
            chain.update_target(|target| (target.means, target.sds) = (means, sds));
            assert_moments(&summarise(&mut chain, 4_000), &chain.target().truth());
        }
    }
}

fn may_stop_after_any_number_of_steps<F: Family, T: Float>() {
    let target = Gauss::new([0.1, 10.0], 0.5);
    let mut answered = 0;
    for steps in 0..=200 {
        let mut chain = F::chain::<T, _, _>(target, [1.0; 2], steps as u64);
        chain.warm_up(steps);
        let mut summary = Summary::new();
        chain.sample(if steps < 5 { 100 } else { 3_000 }, &mut summary);
        assert!(chain.position().iter().all(|x| x.is_finite()));
        match summary.estimate(1) {
            Ok(estimate) => {
                answered += 1;
                assert!(estimate.mean.abs() < T::of(4.5) * estimate.mcse, "{steps}: {estimate:?}");
            }
            Err(problem) => assert!(steps > 10 || problem == Problem::NotWarmedUp),
        }
    }
    assert!(answered > 140, "{answered}");
}

fn says_how_far_it_has_got<F: Family, T: Float>() {
    let (target, rng) = (&mut Gauss::new([1.0; 4], 0.5), &mut generator(1));
    let (mut kernel, mut point) = (F::kernel(), Point::new([T::ONE; 4]));
    kernel.start(&mut point, target).unwrap();
    let mut seen = Vec::new();
    for _ in 0..1_000 {
        kernel.tune(&mut point, target, rng);
        seen.push(kernel.status().phase);
    }
    seen.dedup();
    assert_eq!(seen, [Phase::BurnIn, Phase::Adapting, Phase::Settled]);

    // A small change of data unsettles the tuning, and does not discard it.
    for _ in 0..200 {
        target.means[0] += 0.1;
        point.edit();
        kernel.notify(&mut Notice::NewData, &mut point, target);
        kernel.tune(&mut point, target, rng);
        assert_eq!(kernel.status().phase, Phase::Adapting);
    }
}

#[test]
fn a_dense_metric_learns_a_correlation_of_five_nines_in_f32() {
    let target = Gauss::new([100.0, 0.01], -0.99999);
    for seed in 0..10 {
        let mut chain =
            Chain::with_kernel(target, [1.0_f32; 2], Hmc::new(), generator(seed)).unwrap();
        assert_moments(&summarise(&mut chain, 4_000), &target.truth());
        let across = f64::from(chain.kernel().metric().rows()[1][1]);
        assert!((across / (0.01 * 2e-5_f64.sqrt()) - 1.0).abs() < 0.1, "{across}");
    }
}

#[test]
fn sampling_leaves_the_tuning_alone_and_a_higher_acceptance_shortens_steps() {
    let tuned = |acceptance| {
        let (target, kernel) =
            (Gauss::new([2.0; 5], 0.0), Nuts::diagonal().with_acceptance(acceptance));
        let mut chain = Chain::with_kernel(target, [0.0_f32; 5], kernel, generator(1)).unwrap();
        chain.warm_up(1_000);
        let learnt = (chain.kernel().step_size(), *chain.kernel().metric());
        chain.sample(100, |_: &[f32; 5]| ());
        assert_eq!(learnt, (chain.kernel().step_size(), *chain.kernel().metric()));
        assert!(learnt.1.iter().all(|scale| (scale - 2.0).abs() < 0.05), "{learnt:?}");
        learnt.0
    };
    assert!(tuned(0.98) < 0.5 * tuned(0.8));
}

#[test]
fn two_hundred_parameters_warm_up_in_a_thousand_steps() {
    let target = Gauss::<200>::new(std::array::from_fn(|i| 1.05_f64.powi(i as i32 - 100)), 0.3);
    let mut chain =
        Chain::with_kernel(target, [1.0_f32; 200], Nuts::diagonal(), generator(1)).unwrap();
    assert_moments(&summarise(&mut chain, 2_000), &target.truth());
}

#[test]
fn near_a_normal_hmc_gets_more_than_an_effective_draw_from_a_gradient() {
    let target = Gauss::<20>::new(std::array::from_fn(|i| 1.3_f64.powi(i as i32)), 0.9);
    for seed in 0..5 {
        let mut chain =
            Chain::with_kernel(target, [1.0_f32; 20], Hmc::new(), generator(seed)).unwrap();
        let summary = summarise(&mut chain, 20_000);
        assert_moments(&summary, &target.truth());
        let before = chain.target().evaluations;
        chain.sample(20_000, |_: &[f32; 20]| ());
        let gradients = (chain.target().evaluations - before) as f32;
        assert!(summary.estimate(0).unwrap().ess > gradients, "{gradients}");
    }
}

#[test]
fn hmc_does_not_bend_its_steps_so_far_that_a_tail_holds_it() {
    // Student's t with 12 degrees of freedom is close to a normal, and has a variance of 1.2.
    let target = WithGradient(|&[x]: &[f32; 1]| {
        (-6.5 * math::ln(12.0 + x * x), [-13.0 * x / (12.0 + x * x)])
    });
    let squared_errors = (0..400).map(|seed| {
        let mut chain = Chain::with_kernel(target, [1.0], Hmc::new(), generator(seed)).unwrap();
        let sd = summarise(&mut chain, 3_000).provisional(0).sd;
        (sd * sd / 1.2 - 1.0).powi(2)
    });
    // Independent draws would give 2.75 / 3,000.
    let ess = 2.75 / (squared_errors.sum::<f32>() / 400.0);
    assert!(ess > 600.0, "{ess}");
}
