use super::*;
use crate::model::{Reading, vocabulary::*};
use statrs::distribution::{self, ContinuousCDF};

fn data(truth: &[f64], values: &[f32]) -> Data {
    let reading = |(i, &value)| Reading { inputs: [i as f32, 0.0, 0.0], value };
    Data { truth: truth.to_vec(), readings: values.iter().enumerate().map(reading).collect() }
}

fn plan() -> Plan<1> {
    Plan::repeated(1, |i, _| [i])
}

/// Four standard errors of 5,000 independent draws, which is about what a first attempt is worth.
fn assert_matches(marginal: &Marginal, mean: f64, sd: f64, cdf: impl Fn(f64) -> f64) {
    let allowance = 4.0 / 5_000_f64.sqrt();
    assert!((marginal.mean - mean).abs() < allowance * sd, "{} for {mean}", marginal.mean);
    assert!((marginal.sd / sd - 1.0).abs() < allowance, "{} for {sd}", marginal.sd);
    for mass in [0.05_f64, 0.5, 0.95] {
        let gap = cdf(marginal.quantile(mass)) - mass;
        assert!(gap.abs() < allowance * (mass * (1.0 - mass)).sqrt(), "{gap} at {mass}");
    }
}

fn assert_normal(marginal: &Marginal, mean: f64, sd: f64) {
    assert_matches(marginal, mean, sd, |x| distribution::Normal::new(mean, sd).unwrap().cdf(x));
}

fn level(prior_sd: f64, noise: f64) -> Model<f64> {
    Model::new([("level", Normal(0.0, prior_sd), 0.0)], plan(), move |[level]| {
        move |_| normal(noise).about(level)
    })
}

#[test]
fn counts_give_a_gamma() {
    let model =
        Model::new([("rate", Exponential(10.0), 1.0)], plan(), |[rate]| move |_| Count(rate));
    let reference = Reference::new(&model, &data(&[1.0], &[0.0, 2.0, 1.0]));
    let exact = distribution::Gamma::new(4.0, 3.1).unwrap();
    assert!(reference.confirmed);
    assert_matches(&reference.marginals[0], 4.0 / 3.1, 2.0 / 3.1, |x| exact.cdf(x));
}

#[test]
fn a_known_sum_of_twelve_leaves_a_thin_normal() {
    let model =
        Model::new(group(&[], 12, ("part", Normal(0.0, 1.0), 0.0)), plan(), |x: [f64; 12]| {
            move |_| normal(1e-3).about(x.iter().sum())
        });
    let reference = Reference::new(&model, &data(&[0.5; 12], &[6.0]));
    assert!(reference.confirmed);
    for marginal in &reference.marginals {
        assert_normal(marginal, 0.5, (11.0_f64 / 12.0).sqrt());
    }
}

#[test]
fn narrow_modes_get_their_shares() {
    let model = Model::new([("x", Normal(0.5, 1.0), 0.0)], plan(), |[x]: [f64; 1]| {
        move |_| normal(1e-3).about(x.abs())
    });
    let reference = Reference::new(&model, &data(&[2.0], &[2.0]));
    // The prior is e² times as high at 2 as at −2.
    let upper = logistic(2.0);
    let mode = |centre, x| distribution::Normal::new(centre, 1e-3).unwrap().cdf(x);
    let cdf = |x| upper * mode(2.0, x) + (1.0 - upper) * mode(-2.0, x);
    let sd = 4.0 * (upper * (1.0 - upper)).sqrt();
    assert!(reference.confirmed);
    assert_matches(&reference.marginals[0], 4.0 * upper - 2.0, sd, cdf);
}

#[test]
fn a_known_product_leaves_a_thin_curve() {
    let gain = ("gain", LogNormal(1.0, 0.4), 1.0);
    let model =
        Model::new([gain, gain], plan(), |[a, b]: [f64; 2]| move |_| normal(0.003).about(a * b));
    let reference = Reference::new(&model, &data(&[1.0, 1.0], &[1.0]));
    let variance = 0.08_f64;
    let exact = distribution::LogNormal::new(0.0, variance.sqrt()).unwrap();
    let mean = (variance / 2.0).exp();
    assert!(reference.confirmed);
    assert_matches(&reference.marginals[0], mean, mean * variance.exp_m1().sqrt(), |x| {
        exact.cdf(x)
    });
}

#[test]
fn an_angle_is_joined_across_its_bounds() {
    let model = Model::new([("phase", Angle, 0.0)], plan(), |[phase]: [f64; 1]| {
        move |_| normal(0.1).about(phase.rem_euclid(TAU))
    });
    let reference = Reference::new(&model, &data(&[3.1], &[3.1]));
    assert!(reference.confirmed && !reference.marginals[0].fills_circle());
    assert_normal(&reference.marginals[0], 3.1, 0.1);
}

#[test]
fn runs_that_both_miss_the_truth_are_not_confirmed() {
    let needle = Model::new([("x", Normal(0.0, 1.0), 0.0)], plan(), |[x]: [f64; 1]| {
        move |_| normal(0.1).about(f64::from((x - 0.3).abs() < 1e-12))
    });
    assert!(!Reference::new(&needle, &data(&[0.3], &[1.0])).confirmed);
}

#[test]
fn the_cache_is_read_only_for_the_same_model_and_data() {
    let folder = tempfile::tempdir().unwrap();
    let cases =
        [(1.0, 1.0, 2.0), (1.0, 1.0, 2.0), (3.0, 1.0, 2.0), (1.0, 0.5, 2.0), (1.0, 1.0, 1.0)];
    for (prior_sd, noise, value) in cases {
        let data = data(&[1.0], &[value as f32]);
        let reference = Reference::cached(&level(prior_sd, noise), &data, folder.path()).unwrap();
        let variance = 1.0 / (prior_sd.powi(-2) + noise.powi(-2));
        assert_normal(&reference.marginals[0], variance * value / (noise * noise), variance.sqrt());
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
}

/// Checks a scale in a tuning model against its exact density, summed on a grid from 0 to `top`.
fn assert_scale(name: &str, set: usize, index: usize, top: f64, density: fn(&[f64], f64) -> f64) {
    let subject = crate::tuning::subjects().into_iter().find(|s| s.name == name).unwrap();
    let data = &subject.data(set)[0];
    let values: Vec<f64> = data.readings.iter().map(|reading| reading.value.into()).collect();
    let grid: Vec<_> = grid(top, 2_000).map(|scale| (scale, density(&values, scale))).collect();
    let sum = |f: &dyn Fn(f64) -> f64| grid.iter().map(|&(x, weight)| weight * f(x)).sum::<f64>();
    let expect = |f: &dyn Fn(f64) -> f64| sum(f) / sum(&|_| 1.0);
    let mean = expect(&|x| x);
    let sd = expect(&|x| square(x - mean)).sqrt();
    let reference = Reference::new(&subject.double, data);
    assert!(reference.confirmed);
    assert_matches(&reference.marginals[index], mean, sd, |edge| expect(&|x| f64::from(x < edge)));
}

fn grid(top: f64, points: u32) -> impl Iterator<Item = f64> {
    (0..points).map(move |i| top * (f64::from(i) + 0.5) / f64::from(points))
}

/// The log-likelihood of units with one variance, about a mean with a normal prior.
fn ln_units(units: &[f64], variance: f64, (prior_mean, prior_sd): (f64, f64)) -> f64 {
    let count = units.len() as f64;
    let mean = units.iter().sum::<f64>() / count;
    let squares: f64 = units.iter().map(|unit| square(unit - mean)).sum();
    let of_mean = normal((square(prior_sd) + variance / count).sqrt()).about(prior_mean);
    of_mean.log_density(mean) - 0.5 * (squares / variance + (count - 1.0) * variance.ln())
}

#[test]
fn a_funnel_keeps_its_neck() {
    assert_scale("batch_offsets", 0, 1, 8.0, |y, spread| {
        let units: Vec<f64> = (0..10).map(|i| (y[i] + y[10 + i]) / 2.0).collect();
        (ln_units(&units, square(spread) + 0.5, (0.0, 5.0)) - square(spread / 2.0) / 2.0).exp()
    });
}

/// The density of `pixel_gains` with every gain integrated out.
fn pixel_scales(y: &[f64], spread: f64, sigma: f64) -> f64 {
    // Each pixel's two readings give one estimate of its gain, and one of pure noise.
    let units: Vec<f64> = (0..21).map(|i| (0.5 * y[i] + y[21 + i]) / 1.25).collect();
    let gains = ln_units(&units, square(spread) + square(sigma) / 1.25, (1.0, 0.2));
    let noise = normal(sigma * 1.25_f64.sqrt());
    let pure: f64 = (0..21).map(|i| noise.log_density(y[i] - 0.5 * y[21 + i])).sum();
    let priors =
        HalfNormal(0.05).log_density(spread, &[]) + LogNormal(0.04, 0.4).log_density(sigma, &[]);
    (gains + pure + priors).exp()
}

#[test]
fn a_hierarchy_of_twenty_four_keeps_its_spread() {
    assert_scale("pixel_gains", 0, 1, 0.3, |y, spread| {
        grid(0.15, 150).map(|sigma| pixel_scales(y, spread, sigma)).sum()
    });
}

#[test]
#[ignore = "takes half a minute"]
fn particles_sink_all_the_way_into_a_deep_funnel() {
    assert_scale("pixel_gains", 4, 2, 0.15, |y, sigma| {
        grid(0.3, 150).map(|spread| pixel_scales(y, spread, sigma)).sum()
    });
}
