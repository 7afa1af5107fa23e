//! Targets, settings and generators that break samplers.

use crate::targets::Gauss;
use crate::{Family, assert_moments, summarise};
use chainless::kernel::{Hmc, Nuts};
use chainless::sink::Acceptance;
use chainless::target::WithGradient;
use chainless::variate::generator;
use chainless::{Chain, Error, Float, Problem, Summary};
use std::cell::Cell;
use support::Stuck;

for_each_kernel!(
    a_flat_density_is_refused_within_the_cap,
    a_bad_start_is_an_error,
    nan_is_rejected_and_counted,
    infinity_is_rejected_and_refused,
    a_chain_stranded_by_new_data_finds_its_way_back,
);

#[test]
fn nuts_never_reaches_depth_10_on_a_wide_standard_normal() {
    for hundredths in 10..=50 {
        let kernel = Nuts::diagonal().with_step_size(hundredths as f32 / 100.0);
        let start = chainless::variate::standard_normals::<f32, 200>(&mut generator(0));
        let target = Gauss::new([1.0; 200], 0.0);
        let mut chain = Chain::with_kernel(target, start, kernel, generator(hundredths)).unwrap();
        for _ in 0..100 {
            let before = chain.target().evaluations;
            chain.sample(1, |_: &[f32; 200]| ());
            // Depth 10 begins at 512. A whole orbit is at most 63 steps.
            let steps = chain.target().evaluations - before;
            assert!(steps < 128, "{steps} steps of 0.{hundredths}");
        }
    }
}

fn a_flat_density_is_refused_within_the_cap<F: Family, T: Float>() {
    for flat_axes in [1, 2] {
        let count = Cell::new(0);
        let target = WithGradient(|&[_, y]: &[T; 2]| {
            count.set(count.get() + 1);
            let y = if flat_axes == 2 { T::ZERO } else { y };
            (T::of(-0.5) * y * y, [T::ZERO, -y])
        });
        let mut chain = F::chain(target, [0.0; 2], 1);
        count.set(0);
        let mut summary = Summary::new();
        for step in 0..1_200 {
            match step {
                ..1_000 => chain.warm_up(1),
                _ => chain.sample(1, &mut summary),
            }
            assert!(count.replace(0) <= F::CAP);
        }
        assert_eq!(summary.estimate(1).err(), Some(Problem::Improper));
    }
}

fn a_bad_start_is_an_error<F: Family, T: Float>() {
    let error = |start: T, log_density: T, slope: T| {
        let target = WithGradient(move |_: &[T; 1]| (log_density, [slope]));
        Chain::with_kernel(target, [start], F::kernel(), generator(1)).err()
    };
    let zero = T::ZERO;
    assert_eq!(error(T::NAN, zero, zero), Some(Error::StartOutOfRange { index: 0 }));
    assert_eq!(error(zero, T::NEG_INFINITY, T::NAN), Some(Error::StartOutsideSupport));
    assert_eq!(error(zero, T::NAN, zero), Some(Error::StartUndefined));
    assert_eq!(error(zero, T::INFINITY, zero), Some(Error::StartUndefined));
    assert!(error(zero, zero, T::NAN).unwrap().to_string().contains("gradient"));
}

#[test]
fn a_bad_setting_is_an_error() {
    let error = |kernel: Nuts<f32, 1>| {
        let chain = Chain::with_kernel(Gauss::new([1.0], 0.0), [0.0], kernel, generator(1));
        chain.err().unwrap().to_string()
    };
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(error(Nuts::new().with_step_size(bad)).contains("step size"));
        assert!(error(Nuts::new().with_acceptance(bad)).contains("acceptance"));
    }
    assert!(error(Nuts::new().with_acceptance(1.0)).contains("acceptance"));
}

/// A unit normal, with another log-density beyond ±2.
fn walled<T: Float>(beyond: T) -> WithGradient<impl Fn(&[T; 1]) -> (T, [T; 1])> {
    WithGradient(move |&[x]: &[T; 1]| {
        let inside = x.abs() < T::of(2.0);
        (if inside { T::of(-0.5) * x * x } else { beyond }, [-x])
    })
}

fn nan_is_rejected_and_counted<F: Family, T: Float>() {
    let mut chain = F::chain(walled(T::NAN), [0.0], 1);
    chain.warm_up(1_000);
    let (mut acceptance, mut summary) = (Acceptance::new(), Summary::new());
    let inside = |x: &[T; 1]| assert!(x[0].abs() < T::of(2.0));
    chain.sample(20_000, (&mut acceptance, &mut summary, inside));
    assert!(acceptance.nan_steps() > 100);
    assert!((summary.provisional(0).sd.to_f64() - 0.8796).abs() < 0.025);
}

fn infinity_is_rejected_and_refused<F: Family, T: Float>() {
    let mut chain = F::chain(walled(T::INFINITY), [0.0], 1);
    let summary = summarise(&mut chain, 1_000);
    assert!(summary.quantile(0, T::ONE).unwrap() < T::of(2.0));
    assert_eq!(summary.estimate(0).err(), Some(Problem::InfiniteDensity));
}

fn a_chain_stranded_by_new_data_finds_its_way_back<F: Family, T: Float>() {
    let centre = Cell::new(T::ZERO);
    let target = WithGradient(|&[x]: &[T; 1]| match x - centre.get() {
        offset if offset.abs() < T::of(20.0) => (T::of(-0.5) * offset * offset, [-offset]),
        _ => (T::NEG_INFINITY, [T::NAN]),
    });
    let mut chain = F::chain(target, [0.0], 1);
    chain.warm_up(1_000);
    chain.update_target(|_| centre.set(T::of(50.0)));
    let mut summary = Summary::new();
    chain.sample(200, &mut summary);
    assert_eq!(summary.estimate(0).err(), Some(Problem::OutsideSupport));
    assert_moments(&summarise(&mut chain, 4_000), &[(50.0, 1.0)]);
}

#[test]
fn every_call_returns_with_a_stuck_generator() {
    for byte in [0, 0xff] {
        let kernels = (Nuts::new(), Hmc::diagonal().with_step_size(0.5));
        let target = Gauss::new([1.0; 2], 0.5);
        let mut chain = Chain::with_kernel(target, [1.0_f32; 2], kernels, Stuck(byte)).unwrap();
        chain.warm_up(300);
        chain.sample(300, |x: &[f32; 2]| assert!(x.iter().all(|x| x.is_finite())));
    }
}
