//! Each constraint against a distribution with known means, which a missing Jacobian would shift.

use crate::{assert_means, errors_off, summarise};
use chainless::Constraint::{self, *};
use chainless::kernel::{Auto, Block, Constrained, Gibbs};
use chainless::variate::{Normal, Variate, generator};
use chainless::{Chain, Error, Summary, math};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::f32::consts::TAU;
use support::posteriors::square;

fn run<const N: usize>(
    log_density: impl Fn(&[f32; N]) -> f32,
    start: [f32; N],
    constraints: [Constraint<f32>; N],
) -> Summary<f32, N> {
    summarise(&mut Chain::constrained(log_density, start, constraints, 1).unwrap(), 40_000)
}

#[test]
fn bounds_on_one_side_or_both() {
    let log_density = |&[a, b, c, d, e]: &[f32; 5]| {
        2.0 * math::ln(a) - a - (b - 5.0) + 2.0 * c + math::ln(d + 1.0) - 0.5 * e * e
    };
    let constraints = [Positive, Above(5.0), Below(-1.0), Between(-1.0, 2.0), Free];
    let summary = run(log_density, [1.0, 9.0, -3.0, 0.0, 0.0], constraints);
    assert_means(&summary, [3.0, 6.0, -1.5, 1.0, 0.0]);
}

#[test]
fn ordered_normals_have_the_means_of_order_statistics() {
    let normals = |x: &[f32; 3]| -0.5 * x.iter().map(|x| x * x).sum::<f32>();
    let summary = run(normals, [0.0, 1.0, 2.0], [Free, AbovePrevious, AbovePrevious]);
    let largest = 1.5 / std::f64::consts::PI.sqrt();
    assert_means(&summary, [-largest, 0.0, largest]);
}

#[test]
fn two_simplexes_side_by_side_are_dirichlet() {
    let shapes = [1.0, 2.0, 5.0, 0.7, 3.3];
    let dirichlets = |x: &[f32; 5]| {
        assert!((x[0] + x[1] + x[2] - 1.0).abs() < 1e-6 && (x[3] + x[4] - 1.0).abs() < 1e-6);
        x.iter().zip(shapes).map(|(&x, shape)| (shape - 1.0) * math::ln(x)).sum()
    };
    let constraints = [Simplex(3), Simplex(3), Simplex(3), Simplex(2), Simplex(2)];
    let summary = run(dirichlets, [0.33, 0.33, 0.33, 0.5, 0.5], constraints);
    assert_means(&summary, [0.125, 0.25, 0.625, 0.175, 0.825]);
}

#[test]
fn an_angle_that_straddles_its_seam_has_the_right_mean() {
    for (heading, start) in [(0.0, 3.0), (0.05, 6.0), (6.2, 0.5), (3.0, 0.0), (1.0, -20.0)] {
        let von_mises = |&[angle]: &[f32; 1]| {
            assert!((0.0..TAU).contains(&angle));
            25.0 * math::cos(angle - heading)
        };
        assert_means(&run(von_mises, [start], [Periodic(0.0, TAU)]), [heading.into()]);
    }
}

/// In the logarithm of the resistance this ridge has an elbow, beyond which a chain seldom goes.
#[test]
fn a_constraint_does_not_bend_a_straight_ridge() {
    let battery = |&[volts, ohms]: &[f32; 2]| {
        let readings = [(0.50, 3.651), (0.51, 3.649), (0.52, 3.648), (0.49, 3.650)];
        let misfit = |(amps, read): (f32, f32)| -0.5 * square((read - volts + ohms * amps) / 0.002);
        readings.into_iter().map(misfit).sum()
    };
    for constraints in [[Free, Positive], [Between(3.0, 4.5), Between(0.0, 2.0)]] {
        for seed in 0..20 {
            let mut chain = Chain::constrained(battery, [3.7, 0.1], constraints, seed).unwrap();
            let ohms = summarise(&mut chain, 10_000).estimate(1).unwrap();
            assert!(errors_off(ohms, 0.10937) < 4.0 && ohms.ess > 3_000.0, "{ohms:?}");
            chain.sample(1_000, |x: &[f32; 2]| assert!(x[1] > 0.0));
        }
    }
}

#[test]
fn a_ridge_that_is_straight_in_logarithms_keeps_them() {
    // ln a is a standard normal, and a b is 1 to within 1%.
    let product = |&[a, b]: &[f32; 2]| {
        -0.5 * (square(math::ln(a * b) / 0.01) + square(math::ln(a))) - math::ln(a * b)
    };
    let a = run(product, [1.0; 2], [Positive; 2]).estimate(0).unwrap();
    assert!(errors_off(a, 0.5_f64.exp()) < 4.0 && a.ess > 20_000.0, "{a:?}");
}

#[test]
fn no_draw_equals_an_endpoint() {
    let beta = |&[x]: &[f32; 1]| -0.5 * math::ln(x * (1.0 - x));
    let mut chain = Chain::constrained(beta, [0.5], [Between(0.0, 1.0)], 1).unwrap();
    assert_means(&summarise(&mut chain, 40_000), [0.5]);
    chain.sample(500_000, |&[x]: &[f32; 1]| assert!(0.0 < x && x < 1.0));
}

#[test]
fn a_constrained_block_follows_a_gibbs_update() {
    // scale ~ Gamma(3, 1) and x ~ Normal(scale, 1).
    let joint =
        |&[scale, x]: &[f32; 2]| 2.0 * math::ln(scale) - scale - 0.5 * (x - scale) * (x - scale);
    let kernel = (
        Block::span::<0, 1>(Constrained::new([Positive], Auto::new())),
        Gibbs::from_fn(|state: &mut [f32; 2], _: &_, rng| {
            state[1] = Normal::new(state[0], 1.0)?.sample(rng);
            Ok(())
        }),
    );
    let mut chain = Chain::with_kernel(joint, [1.0, 0.0], kernel, generator(1)).unwrap();
    assert_means(&summarise(&mut chain, 100_000), [3.0, 3.0]);
}

#[test]
fn bad_constraints_and_starts_name_their_coordinate() {
    let error =
        |start, constraints| Chain::constrained(|_: &[f32; 3]| 0.0, start, constraints, 1).err();
    let (bad_constraint, bad_start) =
        (|index| Some(Error::Constraint { index }), |index| Some(Error::StartOutOfRange { index }));
    assert_eq!(error([0.5; 3], [Free, Between(1.0, 0.0), Free]), bad_constraint(1));
    assert_eq!(error([0.5; 3], [Free, Free, Above(f32::NAN)]), bad_constraint(2));
    assert_eq!(error([0.5; 3], [AbovePrevious, Free, Free]), bad_constraint(0));
    assert_eq!(error([0.5; 3], [Simplex(2); 3]), bad_constraint(2));
    assert_eq!(error([0.5; 3], [Simplex(3), Simplex(3), Free]), bad_constraint(0));
    assert_eq!(error([1.0, 0.0, 1.0], [Positive; 3]), bad_start(1));
    assert_eq!(error([0.2; 3], [Simplex(3); 3]), bad_start(2));
    assert_eq!(error([0.0, 1.0, 1.0], [Free, AbovePrevious, AbovePrevious]), bad_start(2));
    assert_eq!(error([f32::NAN, 0.0, 0.0], [Free; 3]), bad_start(0));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(64) })]

    #[test]
    fn the_density_only_sees_allowed_values(
        low in -1e3_f32..1e3, width in 1e-2_f32..1e3, share in 0.05_f32..0.95, tilt in -1e3_f32..1e3, seed: u64,
    ) {
        let high = low + width;
        let tilted = |&[a, b]: &[f32; 2]| {
            assert!(low < a && a < high && a < b && b.is_finite());
            tilt * a - (b - a)
        };
        let start = [low + share * width, high + 1.0];
        let mut chain = Chain::constrained(tilted, start, [Between(low, high), AbovePrevious], seed)?;
        prop_assert!((chain.position()[0] - start[0]).abs() < 0.01 * width);
        chain.warm_up(1_000);
        chain.sample(100, |_: &[f32; 2]| ());
    }
}
