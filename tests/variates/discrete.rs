//! Goodness of fit of the discrete variates.

use crate::fit::{self, FALSE_ALARM, Grid, check};
use crate::seeds::script;
use chainless::Float;
use chainless::variate::*;
use statrs::distribution::{self as exact, ContinuousCDF, DiscreteCDF};

in_both_widths!(coins, rare_chances, poisson, binomial, categorical, long_lists);

fn cdf(distribution: impl DiscreteCDF<u64, f64>) -> impl Fn(f64) -> f64 {
    move |x| {
        if x < 0.0 { 0.0 } else { distribution.cdf(x as u64) }
    }
}

/// The normal limit with its correction for skew, whose error is about 1 / variance.
fn large_count_cdf(mean: f64, variance: f64, third_moment: f64) -> impl Fn(f64) -> f64 {
    move |x| {
        let z = ((x.floor() + 0.5 - mean) / variance.sqrt()).clamp(-9.0, 9.0);
        exact::Normal::standard().cdf(z - third_moment / variance.powf(1.5) * (z * z - 1.0) / 6.0)
    }
}

fn weights_cdf(weights: &[f64]) -> impl Fn(f64) -> f64 {
    |x| weights.iter().take((x.floor() + 1.0) as usize).sum::<f64>() / weights.iter().sum::<f64>()
}

fn coins<T: Float>() {
    for p in [0.01, 0.25, 0.3, 0.9] {
        let coin = Bernoulli::new(T::of(p)).unwrap();
        check(Grid::Whole, weights_cdf(&[1.0 - p, p]), |rng| coin.sample(rng).into());
        check(Grid::Whole, weights_cdf(&[1.0 - p, p]), |rng| log_chance(rng, T::of(p.ln())).into());
    }
}

/// No run could count these, so find the 64-bit uniform at which the answer changes.
fn rare_chances<T: Float>() {
    for log in [-0.001_f64, -0.7, -4.0, -20.0, -30.0] {
        let (mut yes, mut no) = (0, u64::MAX);
        while no - yes > 1 {
            let middle = yes.midpoint(no);
            let mut rng = script(&[(middle >> 32) as u32, middle as u32]);
            *if log_chance(&mut rng, T::of(log)) { &mut yes } else { &mut no } = middle;
        }
        assert!((no as f64 / 2_f64.powi(64) / log.exp() - 1.0).abs() < 2e-6, "{log}");
    }
    for word in (0..=u32::MAX).step_by(0x0101_0101) {
        let chance = |log| log_chance(&mut script(&[word]), log);
        assert!([T::ZERO, -T::ZERO, T::ONE, T::INFINITY].into_iter().all(chance));
        assert!(![T::NAN, -T::NAN, T::NEG_INFINITY, -T::MAX].into_iter().any(chance));
    }
}

fn poisson<T: Float>() {
    let draws = |mean| {
        let poisson = Poisson::new(T::of(mean)).unwrap();
        move |rng: &mut DefaultRng| poisson.sample(rng).into()
    };
    for mean in [0.125, 3.0, 9.875, 10.0, 37.5, 1_000.0] {
        check(Grid::Whole, cdf(exact::Poisson::new(mean).unwrap()), draws(mean));
    }
    for mean in [1e5, if size_of::<T>() == 4 { 1e7 } else { 1e9 }] {
        check(Grid::Whole, large_count_cdf(mean, mean, mean), draws(mean));
    }
}

fn binomial<T: Float>() {
    let draws = |trials, p| {
        let binomial = Binomial::new(trials, T::of(p)).unwrap();
        move |rng: &mut DefaultRng| binomial.sample(rng).into()
    };
    for (trials, p) in [
        (1, 0.5),
        (19, 0.5),
        (20, 0.5),
        (12, 0.875),
        (300, 0.75),
        (1_000_000, 3e-6),
        (1_000_000, 2e-5),
    ] {
        check(Grid::Whole, cdf(exact::Binomial::new(p, trials.into()).unwrap()), draws(trials, p));
    }
    let trials = if size_of::<T>() == 4 { 10_000_000 } else { 1_000_000_000 };
    let (mean, p) = (f64::from(trials) * 0.375, 0.375);
    let variance = mean * (1.0 - p);
    check(
        Grid::Whole,
        large_count_cdf(mean, variance, variance * (1.0 - 2.0 * p)),
        draws(trials, p),
    );
}

fn categorical<T: Float>() {
    let weights = [0.0, 0.001, 5.0, 0.0, 1.0, 2.5, 0.002, 0.0];
    let table = weights.map(T::of);
    let categorical = Categorical::new(&table).unwrap();
    let possible = |index: usize| {
        assert!(weights[index] > 0.0);
        index as f64
    };
    check(Grid::Whole, weights_cdf(&weights), |rng| possible(categorical.sample(rng)));
    // Whole numbers survive the offset. The 17 moves the reference while a choice stands.
    let logs = [f64::NEG_INFINITY, 0.0, 15.0, f64::NEG_INFINITY, 14.0, 17.0, 9.0];
    for offset in [-1e7, 1e7] {
        check(Grid::Whole, weights_cdf(&logs.map(f64::exp)), |rng| {
            categorical_ln(rng, logs.len(), |i| T::of(logs[i] + offset)).unwrap() as f64
        });
    }
}

/// Each small weight is lost when added to the first in `f32`, yet they hold 0.5% of the mass.
fn long_lists<T: Float>() {
    const LEN: usize = 100_001;
    let table: Vec<T> = (0..LEN).map(|i| T::of(if i == 0 { 1.0 } else { 5e-8 })).collect();
    let first = Categorical::new(&table).unwrap().log_density(&0).to_f64();
    assert!((first + 1.005_f64.ln()).abs() < 1e-6);

    // The first choice lasts until the total passes 1 / U, here 1.0025, and the next for ever.
    let word = (2_f64.powi(32) / 1.0025) as u32;
    let words = if size_of::<T>() == 4 { [word, 0, 0, 0] } else { [0, word, 0, 0] };
    let chosen =
        categorical_ln(&mut script(&words), LEN, |i| chainless::math::ln(table[i])).unwrap();
    assert!(chosen.abs_diff(50_000) < 10, "{chosen}");

    let rising: Vec<f64> = (0..200).map(|i| (f64::from(i) / 8.0).exp()).collect();
    let p = fit::p_value(50_000, Grid::Whole, weights_cdf(&rising), |rng| {
        let mut calls = 0;
        let chosen = categorical_ln(rng, rising.len(), |i| {
            assert_eq!(i, calls);
            calls += 1;
            T::of(i as f64 / 8.0)
        });
        assert_eq!(calls, rising.len());
        chosen.unwrap() as f64
    });
    assert!(p > FALSE_ALARM, "p = {p:e}");
}

#[test]
fn indices_are_exactly_uniform() {
    check(Grid::Whole, weights_cdf(&[1.0; 7]), |rng| below(rng, 7).into());
    // Without rejection, multiples of 3 would come up twice as often as the rest.
    check(Grid::Whole, weights_cdf(&[1.0; 3]), |rng| (below(rng, 3 << 30) % 3).into());
    assert_eq!([0, 1].map(|bound| below(&mut generator(1), bound)), [0, 0]);
}
