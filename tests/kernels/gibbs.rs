//! Gibbs updates, and what happens when one fails.

use chainless::kernel::{Events, Gibbs, Kernel, Point, RandomScan};
use chainless::variate::{Gamma, Variate, generator, log_density, standard_normal};
use chainless::{Chain, DefaultRng, Error, Float, Problem, Summary};

use support::exact::{draw_level, draw_range, exact_linked, exact_meter};
use support::invariance::Failure;

in_both_widths!(
    both_scans_keep_the_target_with_no_density,
    conditionals_must_use_the_newest_values,
    zero_counts_leave_a_rate_positive,
);

fn both_scans_keep_the_target_with_no_density<T: Float>() {
    let (exact, both) = (exact_meter::<T>(), (Gibbs::new(draw_level), Gibbs::new(draw_range)));
    exact.check((), both).unwrap();
    exact.check((), RandomScan::new(both)).unwrap();
    exact.check((), RandomScan::weighted(both, [3, 1])).unwrap();
}

fn conditionals_must_use_the_newest_values<T: Float>() {
    // The ends are independent given the middle, so they are drawn as one block.
    fn ends<T: Float>(x: &mut [T; 3], _: &(), rng: &mut DefaultRng) -> Result<(), Error> {
        [x[0], x[2]] = [(); 2].map(|()| T::of(0.6) * x[1] + T::of(0.8) * standard_normal(rng));
        Ok(())
    }
    fn middle<T: Float>(x: &mut [T; 3], _: &(), rng: &mut DefaultRng) -> Result<(), Error> {
        let noise = T::of((0.64_f64 / 1.36).sqrt()) * standard_normal(rng);
        x[1] = T::of(0.6 / 1.36) * (x[0] + x[2]) + noise;
        Ok(())
    }
    let exact = exact_linked::<T>();
    exact.check((), (Gibbs::new(ends), Gibbs::new(middle))).unwrap();

    let from_old_values = Gibbs::from_fn(|x: &mut [T; 3], data: &(), rng| {
        let mut old = *x;
        ends(x, data, rng)?;
        middle(&mut old, data, rng)?;
        x[1] = old[1];
        Ok(())
    });
    let verdict = exact.check((), from_old_values);
    assert!(matches!(verdict, Err(Failure::NotInvariant { .. })));
}

/// A Poisson rate with a Gamma(0.01, 1) prior, given no counts in the time that is the data.
fn draw_rate<T: Float>([rate]: &mut [T; 1], &time: &T, rng: &mut DefaultRng) -> Result<(), Error> {
    *rate = Gamma::new(T::of(0.01), T::ONE + time)?.sample(rng);
    Ok(())
}

fn zero_counts_leave_a_rate_positive<T: Float>() {
    const DRAWS: usize = 100_000;
    let kernel = Gibbs::new(draw_rate);
    let mut chain = Chain::with_kernel(T::of(9.0), [T::ONE], kernel, generator(1)).unwrap();
    let mut sum = 0.0;
    chain.sample(DRAWS, |&[rate]: &[T; 1]| {
        assert!(rate > T::ZERO && log_density::poisson(0, rate).is_finite());
        sum += rate.to_f64();
    });
    let (mean, sd) = (0.001, 0.01);
    assert!((sum / DRAWS as f64 - mean).abs() < 5.0 * sd / (DRAWS as f64).sqrt());
    assert_eq!(log_density::poisson(0, T::ZERO), T::ZERO);
}

#[test]
fn a_step_reports_a_draw_or_a_failure() {
    let (mut kernel, mut point) = (Gibbs::new(draw_rate), Point::new([1.0_f32]));
    let mut step = |mut time| kernel.step(&mut point, &mut time, &mut generator(1)).events;
    assert_eq!([step(1.0), step(f32::NAN)], [Events::DRAWN, Events::FAILED]);
}

#[test]
fn a_failure_is_a_problem_and_keeps_its_error_until_the_data_change() {
    let kernel = Gibbs::new(draw_rate);
    let mut chain = Chain::with_kernel(f32::NAN, [1.0], kernel, generator(1)).unwrap();
    let mut summary = Summary::new();
    chain.sample(5_000, &mut summary);
    assert_eq!(summary.estimate(0), Err(Problem::FailedConditional));
    assert_eq!(chain.position(), &[1.0]);
    assert_eq!(chain.kernel().error(), Some(Gamma::new(0.01, f32::NAN).unwrap_err()));

    chain.update_target(|time| *time = 9.0);
    chain.warm_up(10);
    assert_ne!(chain.position(), &[1.0]);
    assert_eq!(chain.kernel().error(), None);
}
