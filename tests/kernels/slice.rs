//! Slice sampling.

use std::cell::Cell;

use chainless::Constraint::{Between, Positive};
use chainless::kernel::{Block, Constrained, Events, Gibbs, Kernel, Outcome, Point, Slice};
use chainless::variate::generator;
use chainless::{Chain, DefaultRng, Error, Float, Problem, Summary, Target, math};

use support::exact::{
    Meter, decay, draw_range, exact_decay, exact_linked, exact_meter, linked, meter,
};
use support::invariance::{Exact, Failure};

in_both_widths!(it_is_invariant, it_is_invariant_beside_gibbs);

fn it_is_invariant<T: Float>() {
    assert_eq!(exact_linked().check(linked::<T>, Slice::new()), Ok(()));
    assert_eq!(exact_linked().check(linked::<T>, Slice::diagonal()), Ok(()));
    assert_eq!(exact_decay().check(decay::<T>, Block::scalar(Slice::new())), Ok(()));
}

fn it_is_invariant_beside_gibbs<T: Float>() {
    let level = Block::new(|s: &mut Meter<T>| &mut s.level, Block::scalar(Slice::new()));
    assert_eq!(exact_meter().check(meter::<T>, (level, Gibbs::new(draw_range))), Ok(()));
}

/// A kernel that keeps the width that a start of this size gives it, which is 0.4 times as much.
struct Untuned(f32, Slice<f32, 1>);

impl<D: Target<[f32; 1], Float = f32>> Kernel<[f32; 1], D> for Untuned {
    support::only_steps!([f32; 1], once started);

    fn start(&mut self, _: &mut Point<[f32; 1]>, target: &mut D) -> Result<(), Error> {
        Kernel::<_, _>::start(&mut self.1, &mut Point::new([self.0]), target)
    }

    fn step(
        &mut self,
        point: &mut Point<[f32; 1]>,
        target: &mut D,
        rng: &mut DefaultRng,
    ) -> Outcome {
        self.1.step(point, target, rng)
    }
}

#[test]
fn it_stays_exact_when_either_cap_is_reached() {
    let exact: Exact<f32, 3> = exact_decay();
    let kernel = |start| Block::scalar(Untuned(start, Slice::new()));
    assert_eq!(exact.check(decay::<f32>, kernel(0.1)), Ok(()));
    assert_eq!(exact.check(decay::<f32>, kernel(1e5)), Ok(()));
    let wrong = exact.check(|x: &f32| 1.1 * decay(x), kernel(0.1));
    assert!(matches!(wrong, Err(Failure::NotInvariant { .. })));
}

fn summarise<D, K: Kernel<[f32; N], D>, const N: usize>(
    chain: &mut Chain<D, [f32; N], K>,
    warm_up: usize,
) -> Summary<f32, N> {
    chain.warm_up(warm_up);
    let mut summary = Summary::new();
    chain.sample(4_000, &mut summary);
    summary
}

#[test]
fn widths_are_learnt_from_poor_starts_at_any_scale() {
    for (scales, start) in [([1e-10, 1.0, 1e10], 1.0), ([1.0; 3], 1e8), ([1e10; 3], 1e-10)] {
        let calls = Cell::new(0);
        let target = |x: &[f32; 3]| {
            calls.set(calls.get() + 1);
            linked(&[0, 1, 2].map(|i| x[i] / scales[i]))
        };
        let mut chain = Chain::with_kernel(target, [start; 3], Slice::new(), generator(1)).unwrap();
        chain.warm_up(500);
        calls.set(0);
        let summary = summarise(&mut chain, 0);
        assert!(calls.get() < 4_000 * 3 * 11 / 2, "{}", calls.get());
        for (i, (scale, width)) in scales.into_iter().zip(chain.kernel().widths()).enumerate() {
            let x = summary.estimate(i).unwrap();
            assert!(
                x.mean.abs() < 4.0 * x.mcse && (x.sd / scale - 1.0).abs() < 0.06 && x.ess > 2_500.0
            );
            assert!((2.0..6.0).contains(&(width / scale)));
        }
    }
}

#[test]
fn it_works_inside_constraints() {
    let target = |&[p, t]: &[f32; 2]| -0.5 * math::ln(p * (1.0 - p)) - 2.0 * t;
    let kernel = Constrained::new([Between(0.0, 1.0), Positive], Slice::diagonal());
    let summary =
        summarise(&mut Chain::with_kernel(target, [0.9, 30.0], kernel, generator(1)).unwrap(), 500);
    for x in [0, 1].map(|i| summary.estimate(i).unwrap()) {
        assert!((x.mean - 0.5).abs() < 4.0 * x.mcse);
    }
}

#[test]
fn any_length_of_warm_up_is_right_or_refused() {
    let mut answers = 0;
    for steps in 0..=200 {
        let mut chain = Chain::with_kernel(
            |x: &[f32; 1]| -(x[0] - 1e3).abs(),
            [0.0],
            Slice::new(),
            generator(steps),
        )
        .unwrap();
        match summarise(&mut chain, steps as usize).estimate(0) {
            Ok(x) => answers += u32::from((x.mean - 1e3).abs() < 5.0 * x.mcse),
            Err(problem) => assert_eq!((problem, steps < 40), (Problem::NotWarmedUp, true)),
        }
        assert!(steps < 40 || answers + 40 > steps as u32);
    }
}

#[test]
fn new_data_are_followed() {
    struct Normal(f32, f32);
    impl Target<[f32; 2]> for Normal {
        type Float = f32;
        fn log_density(&mut self, &[x, y]: &[f32; 2]) -> f32 {
            -0.5 * (math::powi((x - self.0) / self.1, 2) + y * y)
        }
    }
    let mut chain =
        Chain::with_kernel(Normal(0.0, 1.0), [0.0; 2], Slice::new(), generator(1)).unwrap();
    for (mean, sd) in [(0.0, 1.0), (0.0, 1e-4), (1e4, 1.0), (1e4, 1e4)] {
        chain.update_target(|target| *target = Normal(mean, sd));
        let x = summarise(&mut chain, 500).estimate(0).unwrap();
        assert!((x.mean - mean).abs() < 4.0 * x.mcse && x.ess > 2_500.0, "{x:?}");
        assert!(
            (1.0..12.0).contains(&(chain.kernel().widths()[0] / sd)),
            "{sd} {:?}",
            chain.kernel().widths()
        );
    }
}

#[test]
fn steps_stay_within_the_cap_and_bad_densities_are_refused() {
    type Density = fn(&[f32; 2]) -> f32;
    let cases: [(Density, _); 3] = [
        (|_| 0.0, Problem::Improper),
        (
            |x| {
                if x[0] > 2.0 { f32::INFINITY } else { -x[0].abs() - x[1].abs() }
            },
            Problem::InfiniteDensity,
        ),
        (|x| if *x == [0.0; 2] { 0.0 } else { f32::NAN }, Problem::Constant),
    ];
    for (density, problem) in cases {
        let calls = Cell::new(0);
        let target = |x: &[f32; 2]| {
            calls.set(calls.get() + 1);
            density(x)
        };
        let mut chain = Chain::with_kernel(target, [0.0; 2], Slice::new(), generator(1)).unwrap();
        let mut summary = Summary::new();
        for _ in 0..500 {
            chain.warm_up(1);
            assert!(calls.replace(0) <= 64);
        }
        for _ in 0..500 {
            chain.sample(1, &mut summary);
            assert!(calls.replace(0) <= 64);
        }
        assert_eq!(summary.estimate(0), Err(problem));
    }
}

#[test]
fn an_undefined_density_is_outside_the_slice() {
    let mut target = |x: &[f32; 1]| if x[0].abs() <= 1.0 { 0.0 } else { f32::NAN };
    let (mut kernel, mut point, rng) =
        (Untuned(0.0, Slice::new()), Point::new([0.0]), &mut generator(1));
    kernel.start(&mut point, &mut target).unwrap();
    let mut events = Events::empty();
    for _ in 0..200 {
        events |= kernel.step(&mut point, &mut target, rng).events;
        assert!(point.position()[0].abs() <= 1.0);
    }
    assert!(events.contains(Events::NAN));
}
