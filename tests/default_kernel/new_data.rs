//! A change of target keeps what was learnt, or starts afresh if that is of no use.

use crate::{assert_means, draw, refusal};
use chainless::kernel::{AdaptiveWalk, Auto, Kernel};
use chainless::{Chain, Problem, Summary, Target, variate::generator};
use support::measure::{efficiencies, median};
use support::posteriors::{calibrate, calibrate_density, calibration::readings::CHWIRUT2, square};

struct Readings([(f32, f32); 54]);

impl Target<[f32; 4]> for Readings {
    type Float = f32;

    fn log_density(&mut self, x: &[f32; 4]) -> f32 {
        calibrate_density(&self.0, x)
    }
}

#[test]
fn a_short_rewarm_restores_the_efficiency() {
    let efficiency = |chain: &mut Chain<Readings, [f32; 4], Auto<f32, 4>>| {
        let mut draws = Vec::new();
        chain.sample(10_000, |x: &[f32; 4]| draws.push(*x));
        efficiencies(&draws)[0]
    };
    let kept = |seed: u64| {
        let mut chain = Chain::new(Readings(CHWIRUT2), calibrate().start, seed).unwrap();
        chain.warm_up(10_000);
        let before = efficiency(&mut chain);
        // By two standard deviations of the noise.
        chain.update_target(|readings| readings.0[seed as usize * 7 % 54].1 += 6.5);
        chain.warm_up(400);
        assert!(draw(&mut chain, 2_000).estimate(0).is_ok());
        // The reopened search for modes takes every second step until it ends.
        draw(&mut chain, 10_000);
        efficiency(&mut chain) / before
    };
    let kept = median((0..20).map(kept).collect());
    println!("{kept:.2} of the efficiency is kept");
    assert!(kept >= 0.8);
}

/// A correlated normal, cut off symmetrically at `reach` from its centre.
struct Moving {
    centre: f32,
    reach: f32,
}

impl Target<[f32; 3]> for Moving {
    type Float = f32;

    fn log_density(&mut self, x: &[f32; 3]) -> f32 {
        let [a, b, c] = [x[0] - self.centre, x[1] + self.centre, x[2]];
        let inside = a.abs() < self.reach;
        if inside { -0.5 * (a * a + square(b - a) * 9.0 + c * c * 1e4) } else { f32::NEG_INFINITY }
    }
}

fn follows_any_move<K: Kernel<[f32; 3], Moving>>(kernel: impl Fn() -> K) {
    let far = f32::INFINITY;
    for (centre, reach) in [(2.0, far), (10.0, far), (100.0, far), (10.0, 4.0), (100.0, 4.0)] {
        for seed in 0..5 {
            let target = Moving { centre: 0.0, reach };
            let mut chain =
                Chain::with_kernel(target, [0.0; 3], kernel(), generator(seed)).unwrap();
            chain.warm_up(7_500);
            chain.update_target(|target| target.centre = centre);
            chain.warm_up(3_000);
            assert_means(&draw(&mut chain, 20_000), [centre.into(), (-centre).into(), 0.0]);
        }
    }
}

#[test]
fn the_default_kernel_follows_any_move() {
    follows_any_move(Auto::new);
}

#[test]
fn the_adaptive_walk_follows_any_move() {
    follows_any_move(AdaptiveWalk::new);
}

#[test]
fn too_short_a_rewarm_is_right_or_refused() {
    for steps in (0..600).step_by(10) {
        let mut chain = Chain::new(Moving { centre: 0.0, reach: 1e9 }, [0.0; 3], steps).unwrap();
        chain.warm_up(3_000);
        chain.update_target(|target| target.centre = 10.0);
        chain.warm_up(steps as usize);
        if let Ok(x) = draw(&mut chain, 5_000).estimate(0) {
            assert!(crate::errors_off(x, 10.0) < 4.0, "after {steps} steps: {x:?}");
        }
    }
}

#[test]
fn a_summary_that_spans_a_change_is_refused_until_cleared() {
    let mut chain = Chain::new(Moving { centre: 0.0, reach: 9.0 }, [0.0; 3], 1).unwrap();
    chain.warm_up(3_000);
    let mut summary = Summary::new();
    chain.sample(2_000, &mut summary);
    chain.update_target(|target| target.centre = 0.1);
    chain.sample(2_000, &mut summary);
    assert_eq!(refusal(&summary), Problem::TargetChanged);
    summary.clear();
    chain.sample(2_000, &mut summary);
    assert_means(&summary, [0.1, -0.1, 0.0]);
}

#[test]
fn a_reading_that_becomes_nan_is_refused_by_that_name() {
    struct Reading(f32);

    impl chainless::Target<[f32; 1]> for Reading {
        type Float = f32;

        fn log_density(&mut self, &[x]: &[f32; 1]) -> f32 {
            -0.5 * (x - self.0) * (x - self.0)
        }
    }
    let mut chain = Chain::new(Reading(1.0), [0.0], 1).unwrap();
    chain.warm_up(2_500);
    chain.update_target(|reading| reading.0 = f32::NAN);
    chain.warm_up(100);
    assert_eq!(crate::draw(&mut chain, 1_000).estimate(0), Err(chainless::Problem::NanDensity));
}
