//! Gradients in the user's units, under every kind of constraint.

use crate::targets::differences;
use crate::{assert_moments, summarise};
use chainless::Constraint::{self, *};
use chainless::kernel::{Block, Constrained, Hmc, Kernel, Nuts, Outcome, Point};
use chainless::sink::Map;
use chainless::target::{Gradient, WithGradient};
use chainless::variate::{self, generator};
use chainless::{Chain, DefaultRng, Summary, math};
use std::f32::consts::PI;

/// Visits random free coordinates, and compares the gradient there with finite differences.
struct Probe;

impl<D: Gradient<[f64; N], Float = f64>, const N: usize> Kernel<[f64; N], D> for Probe {
    support::only_steps!([f64; N]);

    fn step(&mut self, _: &mut Point<[f64; N]>, target: &mut D, rng: &mut DefaultRng) -> Outcome {
        let u = std::array::from_fn(|_| 4.0 * variate::unit::<f64>(rng) - 2.0);
        let (log_density, gradient) = target.log_density_and_gradient(&u);
        assert_eq!(log_density, target.log_density(&u));
        for (i, expected) in differences(|u| target.log_density(u), u).into_iter().enumerate() {
            assert!((gradient[i] - expected).abs() < 1e-6, "{i}: {gradient:?}, not {expected}");
        }
        Outcome::NONE
    }
}

#[test]
fn the_chain_rule_matches_finite_differences() {
    let kinds: [(Constraint<f64>, f64); 16] = [
        (Free, 0.0),
        (AbovePrevious, 1.0),
        (Positive, 1.0),
        (Above(-2.0), 0.0),
        (Below(3.0), 0.0),
        (Between(-1.0, 4.0), 0.0),
        (AbovePrevious, 1.0),
        (AbovePrevious, 2.0),
        (Simplex(4), 0.25),
        (Simplex(4), 0.25),
        (Simplex(4), 0.25),
        (Simplex(4), 0.25),
        (Simplex(2), 0.5),
        (Simplex(2), 0.5),
        (AbovePrevious, 1.0),
        (Periodic(0.0, std::f64::consts::TAU), 0.0),
    ];
    let target = WithGradient(|x: &[f64; 16]| {
        let phase = |i: usize| x[i] + i as f64;
        let gradient = std::array::from_fn(|i| phase(i).cos());
        ((0..16).map(|i| phase(i).sin()).sum::<f64>(), gradient)
    });
    let kernel = Constrained::new(kinds.map(|kind| kind.0), Probe);
    let chain = Chain::with_kernel(target, kinds.map(|kind| kind.1), kernel, generator(1));
    chain.unwrap().warm_up(200);
}

#[test]
fn bounded_ordered_and_simplex_parameters_have_their_exact_moments() {
    // Beta(½, ½), the smaller and larger of two exponentials, and Dirichlet(1, 2, 3).
    let target = WithGradient(|&[p, low, high, _, b, c]: &[f32; 6]| {
        let log_density = -0.5 * math::ln(p * (1.0 - p)) - low - high + math::ln(b * c * c);
        let by_p = 0.5 / (1.0 - p) - 0.5 / p;
        (log_density, [by_p, -1.0, -1.0, 0.0, 1.0 / b, 2.0 / c])
    });
    let constraints =
        [Between(0.0, 1.0), Positive, AbovePrevious, Simplex(3), Simplex(3), Simplex(3)];
    let start = [0.5, 1.0, 2.0, 0.25, 0.25, 0.5];
    let share = |mean: f64| (mean, (mean * (1.0 - mean) / 7.0).sqrt());
    let truth = [
        (0.5, 0.125_f64.sqrt()),
        (0.5, 0.5),
        (1.5, 1.25_f64.sqrt()),
        share(1.0 / 6.0),
        share(1.0 / 3.0),
        share(0.5),
    ];

    let nuts = Constrained::new(constraints, Nuts::new());
    let mut chain = Chain::with_kernel(target, start, nuts, generator(1)).unwrap();
    assert_moments(&summarise(&mut chain, 10_000), &truth);

    let blocks = (Block::span::<0, 2>(Hmc::new()), Block::span::<2, 4>(Nuts::diagonal()));
    let outside = Constrained::new(constraints, blocks);
    let mut chain = Chain::with_kernel(target, start, outside, generator(2)).unwrap();
    assert_moments(&summarise(&mut chain, 10_000), &truth);

    let inside = (
        Block::span::<0, 3>(Constrained::new(
            [Between(0.0, 1.0), Positive, AbovePrevious],
            Nuts::new(),
        )),
        Block::span::<3, 3>(Constrained::new([Simplex(3); 3], Hmc::diagonal())),
    );
    let mut chain = Chain::with_kernel(target, start, inside, generator(3)).unwrap();
    assert_moments(&summarise(&mut chain, 10_000), &truth);
}

#[test]
fn trajectories_go_round_a_circle() {
    fn check<K: Kernel<[f32; 1], WithGradient<fn(&[f32; 1]) -> (f32, [f32; 1])>>>(kernel: K) {
        let von_mises: fn(&_) -> _ = |&[angle]: &[f32; 1]| (math::cos(angle), [-math::sin(angle)]);
        let mut chain =
            Chain::with_kernel(WithGradient(von_mises), [2.0], kernel, generator(1)).unwrap();
        chain.warm_up(1_000);
        let mut summary = Summary::new();
        let place = |&[angle]: &[f32; 1]| [math::cos(angle), math::sin(angle)];
        chain.sample(20_000, Map::new(place, &mut summary));
        // The mean cosine is I₁(1) / I₀(1).
        assert_moments(&summary, &[(0.446_390, 0.595_27), (0.0, 0.668_12)]);
    }
    check(Constrained::new([Periodic(-PI, PI)], Nuts::new()));
    check(Constrained::new([Periodic(0.0, 2.0 * PI)], Block::span::<0, 1>(Hmc::new())));
}
