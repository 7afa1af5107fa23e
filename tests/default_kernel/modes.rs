//! Other modes are sampled in proportion, or the estimate is refused.

use crate::{assert_means, errors_off, refusal, summarise};
use chainless::Constraint::{Between, Periodic};
use chainless::{Chain, Problem, Summary, math};
use std::f32::consts::{PI, TAU};
use support::posteriors::{shapes::ranging, square};

/// Of 100 runs from each of the two modes and from between them, at most `most_wrong` are wrong.
fn check_ranging(most_wrong: usize, run: impl Fn([f32; 2], u64) -> Summary<f32, 2>) {
    for start in [[5.0, 2.9], [5.0, -2.9], [5.0, 0.0]] {
        let given: Vec<_> = (0..100).filter_map(|seed| run(start, seed).estimate(1).ok()).collect();
        let right = given.iter().filter(|&&y| errors_off(y, 1.257) < 4.0 && y.multimodal).count();
        println!("from {start:?}: {right} right of {} given", given.len());
        assert!(given.len() - right <= most_wrong && right >= 80);
    }
}

#[test]
fn ranging_is_right_or_refused_with_bounds() {
    let bounds = [Between(-5.0, 17.0), Between(-10.0, 10.0)];
    check_ranging(2, |start, seed| {
        summarise(&mut Chain::constrained(ranging, start, bounds, seed).unwrap(), 5_000)
    });
}

#[test]
fn ranging_is_right_or_refused_without_bounds() {
    check_ranging(10, |start, seed| {
        summarise(&mut Chain::new(ranging, start, seed).unwrap(), 5_000)
    });
}

#[test]
fn distant_modes_get_their_weights() {
    fn check<const N: usize>() {
        let mode = |x: &[f32; N], at: f32| -0.5 * x.iter().map(|x| square(x - at)).sum::<f32>();
        let both = |x: &[f32; N]| {
            math::ln_add_exp(math::ln(0.3) + mode(x, -20.0), math::ln(0.7) + mode(x, 20.0))
        };
        for seed in 0..5 {
            let summary = summarise(&mut Chain::new(both, [-20.0; N], seed).unwrap(), 10_000);
            assert_means(&summary, [8.0; N]);
            assert!(summary.estimate(0).unwrap().multimodal);
        }
    }
    check::<1>();
    check::<8>();
}

#[test]
fn a_start_in_a_negligible_mode_is_left_behind() {
    let decoy = |&[x]: &[f32; 1]| math::ln_add_exp(-50.0 - square(x), -square(x - 100.0));
    let summary = summarise(&mut Chain::new(decoy, [0.0], 1).unwrap(), 5_000);
    assert_means(&summary, [100.0]);
    assert!(!summary.estimate(0).unwrap().multimodal);
}

#[test]
fn more_modes_than_the_kernel_can_hold_are_refused() {
    let comb = |x: &[f32; 2]| x.iter().map(|&x| 200.0 * math::cos(x)).sum::<f32>();
    for seed in 0..10 {
        let mut chain =
            Chain::constrained(comb, [0.0; 2], [Between(-15.0, 15.0); 2], seed).unwrap();
        let problem = refusal(&summarise(&mut chain, 5_000));
        assert!(matches!(problem, Problem::MissedMode | Problem::PoorFit), "{problem:?}");
    }
}

/// Ten readings of a 13 Hz tone have dozens of peaks below 50 Hz, and all the mass in one.
#[test]
fn the_highest_of_many_aliases_is_found() {
    let times = [0.0, 0.11, 0.19, 0.31, 0.42, 0.5, 0.59, 0.72, 0.8, 0.91];
    let tone = |&[hertz, phase]: &[f32; 2]| {
        let error = |t: f32| math::sin(TAU * 13.0 * t + 0.1) - math::sin(TAU * hertz * t + phase);
        times.map(|t| -0.5 * square(error(t) / 0.1)).iter().sum::<f32>()
    };
    let answer = |seed| {
        let bounds = [Between(1.0, 50.0), Periodic(-PI, PI)];
        let mut chain = Chain::constrained(tone, [25.0, 0.0], bounds, seed).unwrap();
        summarise(&mut chain, 1_500).estimate(0).ok()
    };
    let given: Vec<_> = (0..200).filter_map(answer).collect();
    let wrong = given.iter().filter(|hertz| (hertz.mean - 13.0).abs() > 0.1).count();
    println!("aliases: {wrong} wrong of {} given", given.len());
    // Without the longer search, about 40 are wrong.
    assert!(given.len() >= 160 && wrong <= 10);
}

/// A width that only appears squared fits as well with either sign.
#[test]
fn a_mode_with_one_sign_flipped_is_found() {
    let twin = |x: &[f32; 5]| {
        -5e3 * (square(x[2].abs() - 1.0) + square(x[1] - 3.0 * x[2].abs()))
            - 0.5 * (square(x[0] - 9.0) + square(x[3] - 20.0) + square(x[4] + 9.0))
    };
    let found = |&seed: &u64| {
        let summary = summarise(&mut Chain::new(twin, [1.0; 5], seed).unwrap(), 3_000);
        summary.estimate(2).is_ok_and(|width| width.multimodal)
    };
    assert!((0..40).filter(found).count() >= 38);
}
