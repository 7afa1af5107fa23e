//! Moments, covariances and autocorrelations against batch answers.

use crate::batch::widen;
use crate::streams::{ar, property_config};
use chainless::sink::{Autocorrelation, Covariance, Moments};
use chainless::variate;
use proptest::prelude::*;
use statrs::statistics::Statistics;

/// Checks the variance to 1e-6, and the mean to 1e-5 sd and its rounding, at each power of ten.
fn check_accuracy(mean: f32, sd: f32, draws: u64) {
    let mut rng = variate::generator(1);
    let mut moments = Moments::new();
    let (mut sum, mut squares, mut done) = (0.0, 0.0, 0);
    for count in (1..).map(|power| 10_u64.pow(power)).take_while(|&count| count <= draws) {
        for _ in done..count {
            let x = mean + sd * 12_f32.sqrt() * (variate::unit::<f32>(&mut rng) - 0.5);
            moments.push(&[x]);
            let offset = f64::from(x) - f64::from(mean);
            sum += offset;
            squares += offset * offset;
        }
        done = count;
        let n = count as f64;
        let variance_error =
            f64::from(moments.variance(0).unwrap()) * (n - 1.0) / (squares - sum * sum / n) - 1.0;
        let mean_error = f64::from(moments.mean(0).unwrap()) - (f64::from(mean) + sum / n);
        let allowed = 1e-5 * sd + 0.5 * f32::EPSILON * mean.abs();
        assert!(variance_error.abs() < 1e-6, "{mean} ± {sd} at {count}: {variance_error:e}");
        assert!(mean_error.abs() < allowed.into(), "{mean} ± {sd} at {count}: {mean_error:e}");
    }
}

#[test]
fn moments_are_accurate_at_any_offset_and_scale() {
    for (mean, sd) in [(0.0, 1.0), (100.0, 20.0), (1e4, 0.1), (0.0, 1e-15), (-1e15, 1e15)] {
        check_accuracy(mean, sd, 10_000_000);
    }
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn moments_are_accurate_over_a_billion_draws() {
    check_accuracy(0.0, 1.0, 1_000_000_000);
    check_accuracy(1e4, 0.1, 1_000_000_000);
}

#[test]
fn moments_that_are_undefined_or_overflow_are_none() {
    let mut moments = Moments::new();
    assert_eq!((moments.mean(0), moments.variance(0)), (None, None));
    moments.push(&[1e30_f32]);
    assert_eq!((moments.mean(0), moments.variance(0)), (Some(1e30), None));
    moments.push(&[-1e30]);
    assert_eq!((moments.mean(0), moments.sd(0), moments.mean(1)), (Some(0.0), None, None));
}

#[test]
fn autocorrelations_are_the_powers_of_rho() {
    let mut lags = Autocorrelation::<f32, 2, 10>::new();
    for (x, y) in ar(0.8, 1).zip(ar(-0.5, 2)).take(500_000) {
        lags.push(&[1e4 + x, 1e-9 * y]);
    }
    for (i, rho) in [0.8_f32, -0.5].into_iter().enumerate() {
        for lag in 0..=10 {
            // Bartlett's standard error is at most 0.003 here.
            assert!((lags.at(i, lag).unwrap() - rho.powi(lag as i32)).abs() < 0.012);
        }
    }
    assert_eq!((lags.at(2, 0), lags.at(0, 11)), (None, None));
}

proptest! {
    #![proptest_config(property_config())]

    #[test]
    fn covariances_match_the_stored_draws(seed: u64, count in 2..700_usize, offset in -1e4_f32..1e4) {
        let pairs = ar(0.5, seed).zip(ar(0.9, !seed));
        let draws: Vec<_> = pairs.map(|(x, y)| [offset + x, 1e6 * (x + y), y - offset]).take(count).collect();
        let mut sink = Covariance::new();
        draws.iter().for_each(|draw| sink.push(draw));
        let column = |i: usize| widen(&draws.iter().map(|draw| draw[i]).collect::<Vec<_>>());
        for (i, j) in [(0, 0), (0, 1), (1, 0), (2, 0), (1, 2)] {
            let (exact, scale) = (column(i).covariance(column(j)), column(i).std_dev() * column(j).std_dev());
            prop_assert!((f64::from(sink.covariance(i, j).unwrap()) - exact).abs() < 1e-5 * scale);
            prop_assert!((f64::from(sink.correlation(i, j).unwrap()) - exact / scale).abs() < 1e-5);
        }
        prop_assert_eq!(sink.covariance(0, 3), None);
    }
}
