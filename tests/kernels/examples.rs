//! The examples' models against their true answers.

#[path = "../../examples/change_point/model.rs"]
mod change_point;
#[path = "../../examples/histogram/model.rs"]
mod histogram;
#[path = "../../examples/pumps/model.rs"]
mod pumps;

use chainless::sink::{Counts, Map};
use chainless::variate::{generator, log_density};
use chainless::{Chain, Float, Summary};

use support::invariance::Mean;

in_both_widths!(pumps_matches_quadrature);

fn assert_mean<T: Float, const N: usize>(summary: &Summary<T, N>, index: usize, exact: f64) {
    let estimate = summary.estimate(index).unwrap();
    let z = (estimate.mean.to_f64() - exact) / estimate.mcse.to_f64();
    assert!(z.abs() < 4.0, "parameter {index} should be {exact}: {estimate}");
}

fn pumps_matches_quadrature<T: Float>() {
    let (log, kernel) = (pumps::log::<T>(), pumps::kernel());
    let mut chain = Chain::with_kernel(log, pumps::start(), kernel, generator(1)).unwrap();
    chain.warm_up(100);
    let mut summary = Summary::new();
    chain.sample(200_000, &mut summary);
    for (index, exact) in pumps::EXACT_MEANS.into_iter().enumerate() {
        assert_mean(&summary, index, exact);
    }
    let beta = summary.estimate(pumps::PUMPS).unwrap();
    assert!((beta.sd.to_f64() - 0.713).abs() < 0.007, "{beta}");
}

#[test]
fn change_point_matches_the_exact_sum() {
    use change_point::{SECONDS, START, State, TRUTH};
    let clicks = change_point::simulate(&TRUTH, &mut generator(1)).unwrap();
    let exact = change_point::exact(&clicks);
    let mut chain =
        Chain::with_kernel(clicks, START, change_point::kernel(), generator(2)).unwrap();
    chain.warm_up(100);
    let (mut rates, mut shares) = (Summary::new(), [Mean::default(); SECONDS]);
    for _ in 0..100 {
        let mut batch = [0.0; SECONDS];
        chain.sample(1_000, |state: &State| {
            rates.push(&[state.before, state.after]);
            batch[state.change] += 0.001;
        });
        (0..SECONDS).for_each(|k| shares[k].push(batch[k] - exact.change[k]));
    }
    assert_mean(&rates, 0, exact.rates[0]);
    assert_mean(&rates, 1, exact.rates[1]);
    let likely: Vec<_> = (0..SECONDS).filter(|&k| exact.change[k] > 0.005).collect();
    assert!(likely.len() > 3);
    assert!(likely.iter().all(|&k| shares[k].z(&Mean::default()).abs() < 4.5));
}

#[test]
fn a_change_point_beyond_doubt_is_not_called_stuck() {
    use change_point::{SECONDS, START, State, TRUTH};
    let clicks =
        change_point::simulate(&State { after: 400.0, ..TRUTH }, &mut generator(1)).unwrap();
    let mut chain =
        Chain::with_kernel(clicks, START, change_point::kernel(), generator(2)).unwrap();
    chain.warm_up(100);
    let mut changes = Counts::<f32, SECONDS>::new();
    chain.sample(5_000, Map::new(|state: &State| (state.change, state.after), &mut changes));
    assert_eq!(changes.counts()[TRUTH.change], 5_000);
    assert_eq!(changes.mode(), Ok(TRUTH.change));
}

#[test]
fn the_exact_change_point_sum_matches_quadrature_of_the_stated_model() {
    let clicks = change_point::simulate(&change_point::TRUTH, &mut generator(1)).unwrap();
    let evidence = |counts: &[u32]| -> f64 {
        let joint = |rate: f64| {
            let likelihood: f64 = counts.iter().map(|&n| log_density::poisson(n, rate)).sum();
            (log_density::gamma(rate, 1.0, 0.1) + likelihood).exp()
        };
        (1..2_000).map(|i| joint(f64::from(i) / 100.0)).sum()
    };
    let weight = |k: usize| evidence(&clicks[..k]) * evidence(&clicks[k..]);
    let exact = change_point::exact(&clicks).change;
    for k in [10, 35, 50] {
        assert!((weight(k) / weight(30) * exact[30] / exact[k] - 1.0).abs() < 1e-4);
    }
}

#[test]
fn the_histogram_is_redrawn_within_its_total_variation() {
    let weights = histogram::simulate(&mut generator(1));
    for seed in [1, 2, 42] {
        let (start, kernel) = (histogram::START, histogram::kernel());
        let mut chain = Chain::with_kernel(&weights, start, kernel, generator(seed)).unwrap();
        let mut visits = [0.0; histogram::BINS];
        chain.sample(1_000_000, |&bin: &usize| visits[bin] += 1.0);
        let distance = histogram::total_variation(&weights, &visits);
        assert!(distance < 0.015, "{distance}");
    }
    let flat = histogram::total_variation(&weights, &[1.0; histogram::BINS]);
    assert!(flat > 0.3, "{flat}");
}
