//! Several chains, and running to a precision.

use crate::errors_off;
use chainless::Constraint::Periodic;
use chainless::estimate::Pool;
use chainless::kernel::{AdaptiveWalk, Auto};
use chainless::run::{Chains, Decided, Ending, MaxMcse, MinEss, Until};
use chainless::sink::Probability;
use chainless::{Chain, Problem, Summary, Target, math, target, variate};
use support::posteriors::{CALIBRATE_TRUTH, calibration, square};

fn normal(x: &[f32; 2]) -> f32 {
    -0.5 * (square(x[0]) + square(x[1]))
}

#[test]
fn four_chains_start_apart_and_pool_to_the_calibration() {
    use calibration::{BOUNDS, CHWIRUT2, NAMES, START};
    let mut chains = Chains::constrained(CHWIRUT2, START, BOUNDS, 1).unwrap();
    let mut summaries = [const { Summary::new() }; 4];
    let starts: [f32; 4] = chains.each_ref().map(|chain| chain.position()[3]);
    assert!(starts.iter().any(|sigma| (sigma - starts[0]).abs() > 10.0));
    chains.warm_up(10_000);
    chains.sample(5_000, &mut summaries);
    for (i, (mean, sd)) in CALIBRATE_TRUTH.into_iter().enumerate() {
        let estimate = Pool::new(&summaries).estimate(i).unwrap();
        assert!(errors_off(estimate, mean) < 4.0 && estimate.rhat < 1.01, "{}", NAMES[i]);
        assert!((f64::from(estimate.sd) / sd - 1.0).abs() < 0.03, "{}", NAMES[i]);
    }
}

#[test]
fn dispersed_walks_in_two_modes_disagree() {
    let two = |&[x]: &[f32; 1]| math::ln_add_exp(-square(x - 20.0), -square(x + 20.0));
    let chains = Chains::with_kernel(two, [0.0], AdaptiveWalk::new(), 1, target::disperse);
    let (mut chains, mut summaries) = (chains.unwrap(), [const { Summary::new() }; 8]);
    chains.warm_up(2_000);
    chains.sample(5_000, &mut summaries);
    assert_eq!(Pool::new(&summaries).estimate(0), Err(Problem::ChainsDisagree));
}

#[test]
fn chains_with_one_seed_end_a_run_as_duplicates() {
    let mut twins = Chains::of([7, 7].map(|seed| Chain::new(normal, [0.0; 2], seed).unwrap()));
    let ending = Until::new(MinEss(400.0)).run_all(50_000, &mut twins, &mut Default::default());
    assert_eq!(ending, Ending::Refused(Problem::DuplicateChains));
}

#[test]
fn a_run_stops_soon_after_its_precision_is_met_and_is_honest() {
    let mut covered = 0;
    for seed in 0..100 {
        let (mut chain, mut summary) =
            (Chain::new(normal, [5.0; 2], seed).unwrap(), Summary::new());
        let mut until = Until::new(MaxMcse([0.01, f32::INFINITY]));
        assert_eq!(until.run(100_000, &mut chain, &mut summary), Ending::Met);
        let x = summary.estimate(0).unwrap();
        assert!(x.mcse <= 0.01 && until.steps() < 20_000);
        covered += usize::from(errors_off(x, 0.0) < 1.96);
    }
    assert!(covered >= 88, "{covered}");
}

#[test]
fn a_sliced_run_ends_like_a_whole_one() {
    let finish = |slice| {
        let (mut chain, mut summary) = (Chain::new(normal, [5.0; 2], 1).unwrap(), Summary::new());
        let mut until = Until::new(MinEss(5_000.0));
        let mut calls = 1;
        while until.run(slice, &mut chain, &mut summary) != Ending::Met {
            assert_eq!(until.steps(), calls * slice as u64);
            calls += 1;
        }
        (until.steps(), summary)
    };
    assert_eq!(finish(7), finish(usize::MAX));
}

#[test]
fn a_run_that_is_out_of_steps_says_why() {
    let ending = |target: fn(&[f32; 2]) -> f32, budget| {
        let mut chain = Chain::new(target, [0.0; 2], 1).unwrap();
        Until::new(MinEss(1e9)).run(budget, &mut chain, &mut Summary::new())
    };
    assert_eq!(ending(normal, 100), Ending::OutOfSteps(Some(Problem::NotWarmedUp)));
    assert_eq!(ending(normal, 20_000), Ending::OutOfSteps(None));
    assert_eq!(ending(|_| 0.0, 20_000), Ending::Refused(Problem::Improper));
}

#[test]
fn a_run_that_was_met_begins_afresh_after_new_data() {
    struct Level(f32);
    impl Target<[f32; 1]> for Level {
        type Float = f32;
        fn log_density(&mut self, &[x]: &[f32; 1]) -> f32 {
            -0.5 * square(x - self.0)
        }
    }
    let (mut chain, mut summary) = (Chain::new(Level(0.0), [0.0], 1).unwrap(), Summary::new());
    let mut until = Until::new(MinEss(400.0));
    for level in [0.0, 1.0, 50.0] {
        chain.update_target(|target| target.0 = level);
        assert_eq!(until.run(50_000, &mut chain, &mut summary), Ending::Met);
        crate::assert_means(&summary, [level.into()]);

        chain.update_target(|target| target.0 = f32::NAN);
        assert_eq!(
            until.run(1_000, &mut chain, &mut summary),
            Ending::Refused(Problem::NanDensity)
        );
    }
}

#[test]
fn a_goal_is_not_met_by_fewer_draws_than_it_asks_for() {
    let (mut chain, mut summary) = (Chain::new(normal, [0.0; 2], 1).unwrap(), Summary::new());
    assert_eq!(Until::new(MinEss(4_000.0)).run(50_000, &mut chain, &mut summary), Ending::Met);
    // Mirrored draws had passed that ESS long before.
    assert!(summary.count() >= 4_000 && summary.estimate(0).unwrap().ess > 5_500.0);
}

#[test]
fn an_idle_chain_is_named_and_can_then_be_started() {
    let (mut chain, mut summary) = (Chain::idle(normal, [0.0; 2], Auto::new()), Summary::new());
    let mut until = Until::new(MinEss(400.0));
    assert_eq!(until.run(50_000, &mut chain, &mut summary), Ending::Refused(Problem::NotStarted));
    chain.start([0.0; 2], variate::generator(1)).unwrap();
    assert_eq!(until.run(50_000, &mut chain, &mut summary), Ending::Met);
}

/// Alone, a chain reports these headings below 0 or below 360 as chance has it.
#[test]
fn chains_report_a_heading_at_the_seam_in_one_period() {
    for (seed, heading) in (0..20).map(|i| (i, 358.4 + 0.05 * i as f32)) {
        let compass = |&[x]: &[f32; 1]| 100.0 * math::cos((x - heading).to_radians());
        let chains = Chains::constrained(compass, [90.0], [Periodic(0.0, 360.0)], seed).unwrap();
        let (mut by_hand, mut driven) = (chains.clone(), chains);
        let mut summaries = [const { Summary::new() }; 4];
        by_hand.warm_up(2_500);
        by_hand.sample(1_000, &mut summaries);
        let x = Pool::new(&summaries).estimate(0).unwrap();
        let truth = if x.mean < 180.0 { heading - 360.0 } else { heading };
        assert!(errors_off(x, truth.into()) < 4.0, "{x}");
        let mut until = Until::new(MinEss(400.0));
        assert_eq!(until.run_all(20_000, &mut driven, &mut Default::default()), Ending::Met);
    }
}

#[test]
fn a_probability_is_decided_only_when_it_is_clear() {
    // P(x > 1) is 0.1587.
    let side = |threshold: f32, limit: f32| {
        let (mut chain, mut seen) = (Chain::new(normal, [0.0; 2], 1).unwrap(), Probability::new());
        let mut until = Until::new(Decided { event: |x: &[f32; 2]| x[0] > limit, threshold });
        let met = until.run(60_000, &mut chain, &mut seen) == Ending::Met;
        met.then(|| seen.estimate().unwrap().is_clearly_above(threshold))
    };
    assert_eq!(side(0.14, 1.0), Some(true));
    assert_eq!(side(0.18, 1.0), Some(false));
    assert_eq!(side(0.1587, 1.0), None);
    assert_eq!(side(0.001, 9.0), Some(false));
}
