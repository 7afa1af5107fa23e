//! Other modes are sampled in proportion, or the estimate is refused.

use crate::{assert_means, errors_off, refusal, summarise};
use chainless::Constraint::Between;
use chainless::{Chain, Problem, Summary, math};
use support::posteriors::{shapes::ranging, square};

/// Of 100 runs from each of the two modes and from between them, none is wrong.
fn check_ranging(run: impl Fn([f32; 2], u64) -> Summary<f32, 2>) {
    for start in [[5.0, 2.9], [5.0, -2.9], [5.0, 0.0]] {
        let given: Vec<_> = (0..100).filter_map(|seed| run(start, seed).estimate(1).ok()).collect();
        let right = given.iter().filter(|&&y| errors_off(y, 1.257) < 4.0 && y.multimodal).count();
        println!("from {start:?}: {right} right of {} given", given.len());
        assert!(given.len() == right && right >= 80);
    }
}

#[test]
fn ranging_is_right_or_refused_with_bounds() {
    let bounds = [Between(-5.0, 17.0), Between(-10.0, 10.0)];
    check_ranging(|start, seed| {
        summarise(&mut Chain::constrained(ranging, start, bounds, seed).unwrap(), 5_000)
    });
}

#[test]
fn ranging_is_right_or_refused_without_bounds() {
    check_ranging(|start, seed| summarise(&mut Chain::new(ranging, start, seed).unwrap(), 5_000));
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
