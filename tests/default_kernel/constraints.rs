//! Each constraint against a distribution with known means, which a missing Jacobian would shift.

use crate::{assert_means, draw, errors_off, summarise};
use chainless::Constraint::{self, *};
use chainless::estimate::Pool;
use chainless::kernel::*;
use chainless::run::Chains;
use chainless::sink::Acceptance;
use chainless::target::WithGradient;
use chainless::variate::{Normal, Variate, generator};
use chainless::{Chain, DefaultRng, Error, Estimate, Summary, Target, math};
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

/// A normal, its bounds and a start.
#[derive(Clone, Copy, Debug)]
struct Bounded {
    mean: f32,
    sd: f32,
    constraint: Constraint<f32>,
    start: f32,
}

const fn bounded(mean: f32, sd: f32, constraint: Constraint<f32>, start: f32) -> Bounded {
    Bounded { mean, sd, constraint, start }
}

/// A logarithm or a logit would round each of these to a few values, or to one.
const DISTANT_BOUNDS: [Bounded; 13] = [
    bounded(1.23, 0.01, Between(-3e5, 3e5), 0.5),
    bounded(1.23, 0.01, Between(-1e6, 1e6), 0.5),
    bounded(1.23, 0.01, Between(-1e9, 1e9), 0.5),
    bounded(1.23, 0.01, Between(-f32::MAX, f32::MAX), 0.5),
    bounded(0.0, 1.0, Above(-3e6), 0.0),
    bounded(0.0, 1.0, Below(f32::MAX), 0.0),
    bounded(3e-9, 1e-10, Between(-1.0, 1.0), 1e-9),
    bounded(3e-9, 1e-10, Between(0.0, f32::MAX), 1e-9),
    // In the rest the start gives no warning.
    bounded(1.23, 0.01, Between(-1e6, 2e6), 5e5),
    bounded(1.23, 5e-5, Between(-1e3, 1e3), 1.0),
    bounded(3e-9, 1e-10, Between(-1.0, 1.0), 0.0),
    bounded(2.4e9, 3e3, Positive, 1e9),
    bounded(-1.23, 5e-6, Between(-1e30, 0.0), -1.0),
];

impl Bounded {
    fn log_density_and_gradient(self, &[x]: &[f32; 1]) -> (f32, [f32; 1]) {
        let z = (x - self.mean) / self.sd;
        (-0.5 * z * z, [-z / self.sd])
    }

    /// The mean must be within 4 MCSE, or one step of its float, and the sd within 7%.
    #[track_caller]
    fn check(self, name: &str, estimate: Result<Estimate<f32>, chainless::Problem>) {
        let found = estimate.unwrap_or_else(|problem| panic!("{name}, {self:?}: {problem}"));
        let slack = 4.0 * found.mcse + f32::EPSILON * self.mean.abs();
        let is_right =
            (found.mean - self.mean).abs() < slack && (found.sd / self.sd - 1.0).abs() < 0.07;
        assert!(is_right, "{name}, {self:?}: {found:?}");
    }
}

impl Target<[f32; 1]> for Bounded {
    type Float = f32;

    fn log_density(&mut self, x: &[f32; 1]) -> f32 {
        self.log_density_and_gradient(x).0
    }
}

macro_rules! check_distant_bounds {
    ($($kernel:expr),+) => {$(
        for (case, seed) in DISTANT_BOUNDS.into_iter().flat_map(|case| [(case, 1), (case, 2)]) {
            let target = WithGradient(|x: &[f32; 1]| case.log_density_and_gradient(x));
            let kernel = Constrained::new([case.constraint], $kernel);
            let mut chain = Chain::with_kernel(target, [case.start], kernel, generator(seed)).unwrap();
            chain.warm_up(5_000);
            case.check(stringify!($kernel), summarise(&mut chain, 20_000).estimate(0));
        }
    )+};
}

#[test]
fn a_distant_bound_costs_the_default_kernel_no_precision() {
    for (case, seed) in
        DISTANT_BOUNDS.into_iter().flat_map(|case| (0..10).map(move |seed| (case, seed)))
    {
        let mut chain = Chain::constrained(case, [case.start], [case.constraint], seed).unwrap();
        case.check("one chain", summarise(&mut chain, 10_000).estimate(0));

        let mut chains = Chains::constrained(case, [case.start], [case.constraint], seed).unwrap();
        let mut summaries = [const { Summary::new() }; 2];
        chains.warm_up(2_500);
        chains.sample(5_000, &mut summaries);
        case.check("two chains", Pool::new(&summaries).estimate(0));
    }
}

#[test]
fn a_distant_bound_costs_other_self_tuning_kernels_no_precision() {
    check_distant_bounds!(AdaptiveWalk::diagonal(), Slice::new(), Nuts::new(), Hmc::new());
}

/// Normal steps. At the widest bounds they are shorter than `GaussianWalk` can make.
struct Stride(f32);

impl Proposal<[f32; 1], f32> for Stride {
    fn propose(&mut self, &[x]: &[f32; 1], rng: &mut DefaultRng) -> ([f32; 1], f32) {
        ([x + self.0 * chainless::variate::standard_normal::<f32>(rng)], 0.0)
    }
}

#[test]
fn a_fixed_walk_keeps_its_precision_and_the_meaning_of_its_scale() {
    for case in DISTANT_BOUNDS {
        let x = f64::from(case.mean);
        let slope = match case.constraint {
            Between(low, high) => 1.0 / (1.0 / (x - f64::from(low)) + 1.0 / (f64::from(high) - x)),
            Above(bound) | Below(bound) => (x - f64::from(bound)).abs(),
            _ => x,
        };
        let walk = Metropolis::new(Stride((2.0 * f64::from(case.sd) / slope) as f32));
        let kernel = Constrained::new([case.constraint], walk);
        let mut chain = Chain::with_kernel(case, [case.mean], kernel, generator(1)).unwrap();
        chain.warm_up(100);
        let (mut summary, mut acceptance) = (Summary::new(), Acceptance::new());
        chain.sample(40_000, (&mut summary, &mut acceptance));
        case.check("a fixed walk", summary.estimate(0));
        // Steps of two sds on a normal are accepted half of the time.
        let rate: f32 = acceptance.rate().unwrap();
        assert!((rate - 0.5).abs() < 0.02, "{case:?}: {rate}");
    }
}

#[test]
fn a_gradient_sampler_gets_its_logarithm_back_if_the_posterior_lies_at_the_distant_bound() {
    // The distance from the bound is Gamma(5, 1) times 20,000, and its logarithm has an sd of 0.47.
    let pile = WithGradient(|&[x]: &[f32; 1]| {
        let gap = x + 3e6;
        (4.0 * math::ln(gap) - gap / 2e4, [4.0 / gap - 5e-5])
    });
    let kernel = Constrained::new([Above(-3e6)], Nuts::diagonal());
    let mut chain = Chain::with_kernel(pile, [0.0], kernel, generator(1)).unwrap();
    assert_means(&summarise(&mut chain, 10_000), [-2.9e6]);
    assert!((chain.kernel().inner().metric()[0] - 0.47).abs() < 0.1);
}

#[test]
fn a_ridge_an_ordered_value_and_a_block_keep_their_precision() {
    // Each of these is wide alone, but their difference is 1.23 ± 0.0001.
    let ridge = |&[a, b]: &[f32; 2]| -0.5 * (square(a / 0.1) + square((b - a - 1.23) / 1e-4));
    let mut chain = Chain::constrained(ridge, [0.0, 1.0], [Between(-2e3, 2e3); 2], 1).unwrap();
    chain.warm_up(5_000);
    let mut summary = Summary::new();
    chain.sample(10_000, chainless::sink::Map::new(|&[a, b]: &[f32; 2]| [b - a], &mut summary));
    bounded(1.23, 1e-4, Free, 0.0).check("a ridge", summary.estimate(0));

    let case = bounded(1.23, 0.01, AbovePrevious, 1e5);
    let pair = |&[a, b]: &[f32; 2]| -0.5 * (square((a + 1e6) / 1e3) + square((b - 1.23) / 0.01));
    case.check("in order", run(pair, [-1e6, 1e5], [Free, AbovePrevious]).estimate(1));

    let kernel = (
        Block::span::<0, 1>(AdaptiveWalk::new()),
        Block::span::<1, 1>(Constrained::new([Above(-1e6)], AdaptiveWalk::new())),
    );
    let mut chain = Chain::with_kernel(pair, [-1e6, 1e5], kernel, generator(1)).unwrap();
    case.check("in a block", summarise(&mut chain, 20_000).estimate(1));
}

#[test]
fn new_data_that_narrows_the_posterior_gets_the_precision_that_it_needs() {
    let case = bounded(1.23, 1.0, Between(-1e3, 1e3), 1.0);
    let mut chain = Chain::constrained(case, [case.start], [case.constraint], 1).unwrap();
    chain.warm_up(2_500);
    chain.update_target(|case| case.sd = 5e-5);
    chain.warm_up(2_500);
    let estimate = draw(&mut chain, 10_000).estimate(0);
    chain.target().check("after new data", estimate);
}

/// Moves to wherever the target scatters it from the start.
struct Scatter(Option<[f32; 2]>);

impl<D: Target<[f32; 2], Float = f32>> Kernel<[f32; 2], D> for Scatter {
    support::only_steps!([f32; 2]);

    fn step(&mut self, at: &mut Point<[f32; 2]>, target: &mut D, rng: &mut DefaultRng) -> Outcome {
        *at.edit() = *self.0.get_or_insert(*at.position());
        assert!(target.scatter(at.edit(), rng));
        Outcome::NONE
    }
}

#[test]
fn half_of_the_scatters_between_wide_bounds_have_plausible_magnitudes() {
    let kernel = Constrained::new([Between(-1e9, 1e9), Between(0.0, 1e12)], Scatter(None));
    let mut chain =
        Chain::with_kernel(|_: &[f32; 2]| 0.0, [0.5, 20.0], kernel, generator(1)).unwrap();
    let (mut near, mut negative) = (0, 0);
    chain.sample(4_000, |&[a, b]: &[f32; 2]| {
        assert!(a.abs() < 1e9 && 0.0 < b && b < 1e12);
        near += i32::from(a.abs() < 500.0 && b < 2e4);
        negative += i32::from((-500.0..0.0).contains(&a));
    });
    assert!((near - 2_000).abs() < 130 && (negative - 1_000).abs() < 110, "{near}, {negative}");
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
