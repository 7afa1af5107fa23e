//! The kernels leave their target unchanged, alone and beside other updates.

use crate::Family;
use crate::targets::Gauss;
use chainless::kernel::{Block, Gibbs, Hmc, Kernel, Nuts, Point};
use chainless::target::{Gradient, WithGradient};
use chainless::variate::{self, generator};
use chainless::{Chain, DefaultRng, Float, Target, math};
use rand_distr::{Distribution, Exp1, StandardNormal};
use std::collections::HashSet;
use support::invariance::{Exact, Failure};

for_each_kernel!(keeps_a_skewed_target, evaluates_no_place_twice);

fn normal(rng: &mut DefaultRng) -> f64 {
    StandardNormal.sample(rng)
}

/// a is the logarithm of an exponential draw, and b is within sd ½ of it.
fn skewed<T: Float>(&[a, b]: &[T; 2]) -> (T, [T; 2]) {
    let (rate, pull) = (math::exp(a), T::of(4.0) * (b - a));
    let log_density = a - rate - T::of(0.5) * pull * (b - a);
    (log_density, [T::ONE - rate + pull, -pull])
}

fn exact_skewed<T: Float>() -> Exact<[T; 2], 7> {
    Exact {
        draw: |rng| {
            let a = f64::ln(Exp1.sample(rng));
            [a, a + 0.5 * normal(rng)].map(T::of)
        },
        features: |x| {
            let [a, b] = x.map(T::to_f64);
            let tails = [a < -3.0, a > 1.0].map(f64::from);
            [a, b, a * a, b * b, (a - b).powi(2), tails[0], tails[1]]
        },
    }
}

fn keeps_a_skewed_target<F: Family, T: Float>() {
    assert_eq!(exact_skewed::<T>().check(WithGradient(skewed), F::kernel()), Ok(()));
}

#[test]
fn coarse_steps_and_tight_limits_keep_the_target() {
    let (exact, target) = (exact_skewed::<f32>(), WithGradient(skewed));
    let shallow = Nuts::<f32, 2, 2, [f32; 2]>::untuned();
    assert_eq!(exact.check(target, shallow), Ok(()));
    assert_eq!(exact.check(target, Nuts::new().with_acceptance(0.5)), Ok(()));
    assert_eq!(exact.check(target, Nuts::diagonal().with_acceptance(0.99)), Ok(()));
    assert_eq!(exact.check(target, Hmc::<f32, 2, 1>::untuned()), Ok(()));
    assert_eq!(exact.check(target, Hmc::new().with_acceptance(0.5)), Ok(()));
}

#[test]
fn a_wrong_gradient_costs_speed_but_not_exactness() {
    let target = WithGradient(|x: &[f64; 2]| {
        let (log_density, [by_a, by_b]) = skewed(x);
        (log_density, [0.9 * by_a, by_b + 0.1])
    });
    assert_eq!(exact_skewed().check(target, Nuts::new()), Ok(()));
    assert_eq!(exact_skewed().check(target, Hmc::new()), Ok(()));
}

#[test]
fn a_density_that_is_five_percent_off_fails_the_check() {
    let target = WithGradient(|x: &[f64; 2]| {
        let (log_density, gradient) = skewed(x);
        (0.95 * log_density, gradient)
    });
    let verdict = exact_skewed().check(target, Nuts::new());
    assert!(matches!(verdict, Err(Failure::NotInvariant { .. })));
}

/// A fair switch that moves two levels by 1 and halves their noise.
#[derive(Clone, Copy)]
struct Switched {
    on: bool,
    levels: [f32; 2],
}

fn switched(&Switched { on, levels }: &Switched) -> (f32, Switched) {
    let (mean, precision) = if on { (1.0, 4.0) } else { (0.0, 1.0) };
    let squares: f32 = levels.iter().map(|x| (x - mean) * (x - mean)).sum();
    let levels = levels.map(|x| precision * (mean - x));
    let log_density = math::ln(precision) - 0.5 * precision * squares;
    (log_density, Switched { on, levels })
}

#[test]
fn blocks_beside_a_discrete_gibbs_update_keep_the_target() {
    let exact = Exact {
        draw: |rng| {
            let on = normal(rng) > 0.0;
            let level = |z: f64| if on { 1.0 + 0.5 * z } else { z } as f32;
            let levels = [normal(rng), normal(rng)].map(level);
            Switched { on, levels }
        },
        features: |state: &Switched| {
            let (on, [a, b]) = (f64::from(state.on), state.levels.map(f64::from));
            [on, a, b * b, a * b, on * a, on * b * b]
        },
    };
    let flip = Gibbs::from_fn(|state: &mut Switched, _, rng: &mut DefaultRng| {
        let weight = |i| switched(&Switched { on: i == 1, ..*state }).0;
        state.on = variate::categorical_ln(rng, 2, weight)? == 1;
        Ok(())
    });
    let levels: fn(&mut Switched) -> &mut [f32; 2] = |state| &mut state.levels;
    let target = WithGradient(switched);
    assert_eq!(exact.check(target, (flip, Block::new(levels, Nuts::new()))), Ok(()));
    assert_eq!(exact.check(target, (Block::new(levels, Hmc::diagonal()), flip)), Ok(()));
}

#[test]
fn two_hamiltonian_blocks_keep_the_target() {
    let kernel = (Block::span::<0, 1>(Nuts::new()), Block::span::<1, 1>(Hmc::new()));
    assert_eq!(exact_skewed::<f32>().check(WithGradient(skewed), kernel), Ok(()));
}

fn evaluates_no_place_twice<F: Family, T: Float>() {
    struct Recorded<T>(Vec<[T; 3]>);

    impl<T: Float> Target<[T; 3]> for Recorded<T> {
        type Float = T;

        fn log_density(&mut self, x: &[T; 3]) -> T {
            Gauss::new([1.0; 3], 0.5).log_density(x)
        }
    }

    impl<T: Float> Gradient<[T; 3]> for Recorded<T> {
        fn log_density_and_gradient(&mut self, x: &[T; 3]) -> (T, [T; 3]) {
            self.0.push(*x);
            Gauss::new([1.0; 3], 0.5).log_density_and_gradient(x)
        }
    }

    let mut chain = F::chain(Recorded::<T>(Vec::new()), [1.0; 3], 1);
    chain.warm_up(200);
    chain.sample(200, |_: &[T; 3]| ());
    let places = &chain.target().0;
    let distinct: HashSet<_> = places.iter().map(|x| x.map(|x| x.to_f64().to_bits())).collect();
    assert!(places.len() > 400);
    assert_eq!(distinct.len(), places.len());
}

#[test]
fn a_step_after_another_kernel_is_the_step_of_a_fresh_kernel() {
    let target = &mut WithGradient(skewed::<f32>);
    let step_from = |start, target: &mut _| {
        let (mut kernel, mut point) = (Nuts::new().with_step_size(0.3), Point::new(start));
        Kernel::<_, _>::start(&mut kernel, &mut point, target).unwrap();
        kernel.step(&mut point, target, &mut generator(1));
        *point.edit() = [0.5, 0.25];
        kernel.step(&mut point, target, &mut generator(2));
        *point.position()
    };
    assert_eq!(step_from([-3.0, -2.0], target), step_from([1.0, 1.0], target));
    assert_ne!(step_from([1.0, 1.0], target), [0.5, 0.25]);
}

#[test]
fn short_calls_give_the_bits_of_one_long_call() {
    let run = |calls, steps| {
        let target = WithGradient(skewed::<f32>);
        let mut chain = Chain::with_kernel(target, [0.0; 2], Nuts::new(), generator(1)).unwrap();
        (0..calls).for_each(|_| chain.warm_up(steps));
        (0..calls).for_each(|_| chain.sample(steps, |_: &[f32; 2]| ()));
        *chain.position()
    };
    assert_eq!(run(1, 300), run(300, 1));
}

/// Tempered transitions put the point back after a rejected trip, and need each move to be reversible.
#[test]
fn hmc_carries_no_momentum_past_another_kernels_move() {
    use chainless::kernel::{Hmc, Kernel, Point};
    let mut target = chainless::target::WithGradient(|&[x]: &[f32; 1]| (-0.5 * x * x, [-x]));
    let (mut hmc, mut point) = (Hmc::new().with_step_size(0.2), Point::new([0.0]));
    let rng = &mut chainless::variate::generator(1);
    Kernel::<_, _>::start(&mut hmc, &mut point, &mut target).unwrap();
    let (mut products, mut last) = (support::invariance::Mean::default(), 0.0);
    for _ in 0..20_000 {
        *point.edit() = [0.0];
        hmc.step(&mut point, &mut target, rng);
        let jump = f64::from(point.position()[0]);
        products.push(jump * std::mem::replace(&mut last, jump));
    }
    assert!(products.z(&Default::default()).abs() < 4.0);
}
