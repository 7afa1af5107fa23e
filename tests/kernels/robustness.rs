//! Undefined densities and broken generators.

use chainless::kernel::{
    Block, Events, FiniteState, Flip, GaussianWalk, IntegerWalk, Kernel, Metropolis, Point,
    RandomScan, Sweep,
};
use chainless::variate::generator;
use chainless::{Chain, Error, Problem, Summary};
use support::Stuck;

type Density = fn(&[f32; 1]) -> f32;

const WALK: Metropolis<GaussianWalk<f32>> = Metropolis::new(GaussianWalk::new(100.0));

#[test]
fn an_impossible_or_undefined_start_is_refused() {
    for (density, error) in [
        (f32::NEG_INFINITY, Error::StartOutsideSupport),
        (f32::NAN, Error::StartUndefined),
        (f32::INFINITY, Error::StartUndefined),
    ] {
        let target = |_: &[f32; 1]| density;
        let plain = Chain::with_kernel(target, [0.0], WALK, generator(1));
        let swept = Chain::with_kernel(target, [0.0], Sweep::new([WALK]), generator(1));
        assert_eq!([plain.err(), swept.err()], [Some(error); 2]);
    }
}

/// How many of 1,000 steps report `event`. The chain must stay within ±1.
fn count(event: Events, mut target: Density, mut kernel: impl Kernel<[f32; 1], Density>) -> usize {
    let (mut point, rng) = (Point::new([0.0]), &mut generator(1));
    let mut step = || {
        let outcome = kernel.step(&mut point, &mut target, rng);
        assert!(point.position()[0].abs() <= 1.0);
        outcome.events.contains(event)
    };
    (0..1_000).filter(|_| step()).count()
}

#[test]
fn undefined_proposals_are_rejected_and_reported() {
    let nan: Density = |x| if x[0].abs() <= 1.0 { 0.0 } else { f32::NAN };
    let infinite: Density = |x| {
        if x[0].abs() <= 1.0 { 0.0 } else { f32::INFINITY }
    };
    assert!(count(Events::NAN, nan, WALK) > 970);
    assert!(count(Events::NAN, nan, Sweep::new([WALK])) > 970);
    assert!(count(Events::INFINITE, infinite, WALK) > 970);
    assert_eq!(count(Events::NAN, infinite, WALK), 0);

    let ratio =
        |log_hastings: f32| Metropolis::from_fn(move |_: &[f32; 1], _| ([5.0], log_hastings));
    assert_eq!(count(Events::NAN, |_| 0.0, ratio(f32::NAN)), 1_000);
    assert_eq!(count(Events::NAN, |_| 0.0, ratio(f32::INFINITY)), 0);
}

fn verdict(target: Density, kernel: impl Kernel<[f32; 1], Density>) -> Option<Problem> {
    let mut chain = Chain::with_kernel(target, [0.0], kernel, generator(1)).unwrap();
    let mut summary = Summary::new();
    chain.sample(40_000, &mut summary);
    summary.estimate(0).err()
}

#[test]
fn an_infinite_or_flat_density_gets_no_estimate() {
    let walk = Metropolis::new(GaussianWalk::new(1.0));
    let spike: Density = |x| {
        if x[0] > 3.0 { f32::INFINITY } else { -x[0].abs() }
    };
    assert_eq!(verdict(|x| -x[0].abs(), walk), None);
    assert_eq!(verdict(spike, walk), Some(Problem::InfiniteDensity));
    assert!(verdict(|_| 0.0, walk).is_some());
    assert!(verdict(|_| 0.0, RandomScan::new(Sweep::new([walk]))).is_some());
}

#[test]
fn a_walk_with_moments_fits_in_160_bytes() {
    let chain = Chain::with_kernel(|x: &[f32; 2]| -x[0], [0.0; 2], WALK, generator(1)).unwrap();
    assert!(size_of_val(&chain) + size_of::<chainless::sink::Moments<f32, 2>>() <= 160);
}

#[test]
fn every_step_returns_with_a_stuck_generator() {
    type State = ([f32; 2], i8, bool, usize);
    for byte in [0, 0xff] {
        let kernel = (
            Block::new(
                |s: &mut State| &mut s.0,
                (WALK, RandomScan::weighted(Sweep::new([WALK; 2]), [1, 2])),
            ),
            Block::new(
                |s: &mut State| &mut s.1,
                RandomScan::new(
                    [1, u32::MAX].map(|reach| Metropolis::new(IntegerWalk::new(reach))),
                ),
            ),
            Block::new(|s: &mut State| &mut s.2, Metropolis::new(Flip)),
            Block::new(|s: &mut State| &mut s.3, FiniteState::new(&[[0.5_f32; 2]; 2])),
        );
        let start = ([0.0; 2], 0, false, 0);
        let mut chain = Chain::with_kernel(|_: &State| 0.0, start, kernel, Stuck(byte)).unwrap();
        chain.sample(300, |s: &State| assert!(s.0[0].is_finite() && s.3 < 2));
    }
}

#[test]
fn a_walk_in_from_a_far_start_is_not_taken_for_spread() {
    for (start, warm_up) in [(30.0, 0), (300.0, 0), (300.0, 2_000)] {
        let (normal, walk) = (|x: &[f32; 1]| -0.5 * x[0] * x[0], GaussianWalk::new(2.0));
        let mut chain =
            Chain::with_kernel(normal, [start], Metropolis::new(walk), generator(1)).unwrap();
        chain.warm_up(warm_up);
        let mut summary = Summary::new();
        chain.sample(20_000, &mut summary);
        let expected = if warm_up == 0 { Err(Problem::NotWarmedUp) } else { Ok(true) };
        assert_eq!(summary.estimate(0).map(|x| (x.sd - 1.0).abs() < 0.05), expected);
    }
}
