//! Densities that rounding has spoiled are refused by name, and ones that only look so are answered.

use crate::draw;
use chainless::Constraint::{self, Between, Free, Positive};
use chainless::kernel::{Auto, Block, Doubts};
use chainless::math::{self, exp, ln};
use chainless::variate::{generator, standard_normal, unit};
use chainless::{Chain, Estimate, Problem};
use support::posteriors::square;

const SEEDS: u64 = 20;

/// A model, and how it is run.
struct Case<F, const N: usize> {
    log_density: F,
    start: [f32; N],
    bounds: [Constraint<f32>; N],
    seeds: u64,
    draws: usize,
}

fn case<F: Fn(&[f32; N]) -> f32, const N: usize>(start: [f32; N], log_density: F) -> Case<F, N> {
    Case { log_density, start, bounds: [Free; N], seeds: SEEDS, draws: 10_000 }
}

impl<F: Fn(&[f32; N]) -> f32, const N: usize> Case<F, N> {
    fn within(self, bounds: [Constraint<f32>; N]) -> Self {
        Self { bounds, ..self }
    }

    /// For a density that is slow to evaluate.
    fn briefly(self, seeds: u64, draws: usize) -> Self {
        Self { seeds, draws, ..self }
    }

    /// Each seed's doubts, and its estimate of the first parameter.
    fn runs(&self) -> impl Iterator<Item = (Doubts, Result<Estimate<f32>, Problem>)> {
        (0..self.seeds).map(|seed| {
            let mut chain =
                Chain::constrained(&self.log_density, self.start, self.bounds, seed).unwrap();
            chain.warm_up(2_500 * N);
            (chain.status().doubts, draw(&mut chain, self.draws).estimate(0))
        })
    }

    /// No seed is answered. The checks sample the density, so a few may be refused for a symptom.
    #[track_caller]
    fn is_refused_as(&self, problem: Problem) {
        let others: Vec<_> = self.runs().filter(|(_, found)| *found != Err(problem)).collect();
        let are_refused = others.iter().all(|(_, found)| found.is_err());
        assert!(are_refused && others.len() as u64 <= self.seeds / 5, "{others:?}");
    }

    /// Every seed gives the mean within 4.5 MCSE, and the sd within 10%.
    #[track_caller]
    fn gives(&self, (mean, sd): (f64, f64)) {
        let is_right = |found: Estimate<f32>| {
            let slack = 4.5 * found.mcse + f32::EPSILON * found.mean.abs();
            (f64::from(found.mean) - mean).abs() < slack.into()
                && (f64::from(found.sd) / sd - 1.0).abs() < 0.1
        };
        let others: Vec<_> = self.runs().filter(|(_, found)| !found.is_ok_and(is_right)).collect();
        assert!(others.is_empty(), "{} are not {mean} ± {sd}: {:?}", others.len(), others[0]);
    }

    #[track_caller]
    fn is_not_blamed(&self) {
        let blame = Doubts::ROUGH_DENSITY | Doubts::NAN_MASS;
        let blamed: Vec<_> = self.runs().filter(|(doubts, _)| doubts.intersects(blame)).collect();
        assert!(blamed.is_empty(), "{} of {}: {:?}", blamed.len(), self.seeds, blamed[0]);
    }
}

/// The mean and sd of a density on an interval, by the midpoint rule.
fn moments(low: f32, high: f32, log_density: impl Fn(&[f32; 1]) -> f32) -> (f64, f64) {
    let places = (0..20_000).map(|i| low + (high - low) * (i as f32 + 0.5) / 20_000.0);
    let points: Vec<_> = places.map(|x| (f64::from(x), f64::from(log_density(&[x])))).collect();
    let top = points.iter().map(|point| point.1).fold(f64::MIN, f64::max);
    let total = |f: &dyn Fn(f64) -> f64| points.iter().map(|(x, y)| f(*x) * (y - top).exp()).sum();
    let mass: f64 = total(&|_| 1.0);
    let mean = total(&|x| x) / mass;
    (mean, (total(&|x| (x - mean).powi(2)) / mass).sqrt())
}

/// Checks a healthy density, all of whose mass is between `low` and `high`.
#[track_caller]
fn is_answered(start: f32, [low, high]: [f32; 2], log_density: impl Fn(&[f32; 1]) -> f32) {
    case([start], &log_density).gives(moments(low, high, &log_density));
}

/// Whole readings of a level, with noise of sd 2.
fn readings(count: usize, level: f32) -> Vec<f32> {
    let rng = &mut generator(7);
    (0..count).map(|_| math::round(level + 2.0 * standard_normal::<f32>(rng))).collect()
}

fn with_unknown_noise(squares: f32, count: usize, noise: f32) -> f32 {
    -0.5 * squares / (noise * noise) - (count + 1) as f32 * ln(noise)
}

fn plain_sum(readings: &[f32]) -> impl Fn(&[f32; 2]) -> f32 {
    |&[level, noise]| {
        let squares = readings.iter().map(|y| square(y - level)).sum();
        with_unknown_noise(squares, readings.len(), noise)
    }
}

/// The exact mean and sd of the level, for many readings.
fn level_of(readings: &[f32]) -> (f64, f64) {
    let (values, count) = (|| readings.iter().map(|&y| f64::from(y)), readings.len() as f64);
    let mean = values().sum::<f64>() / count;
    (mean, values().map(|y| (y - mean).powi(2)).sum::<f64>().sqrt() / count)
}

const LEVEL_BOUNDS: [Constraint<f32>; 2] = [Between(-1.0, 1023.0), Between(0.01, 10.0)];

#[test]
fn a_compensated_sum_of_100_000_readings_is_right() {
    let readings = readings(100_000, 512.3);
    let log_density = |&[level, noise]: &[f32; 2]| {
        let squares = math::sum(readings.iter().map(|y| square(y - level)));
        with_unknown_noise(squares, readings.len(), noise)
    };
    let case = case([500.0, 1.0], log_density).within(LEVEL_BOUNDS);
    case.briefly(1, 3_000).gives(level_of(&readings));
}

#[test]
fn a_plain_sum_of_100_000_readings_is_refused() {
    for (level, bounds) in
        [(512.3, LEVEL_BOUNDS), (512.3, [Free, Positive]), (0.3, [Free, Positive])]
    {
        let readings = readings(100_000, level);
        let case = case([level.round(), 1.0], plain_sum(&readings)).within(bounds);
        case.briefly(2, 100).is_refused_as(Problem::CoarseDensity);
    }
}

#[test]
fn a_plain_sum_of_10_000_readings_is_fine_enough() {
    let readings = readings(10_000, 512.3);
    let case = case([500.0, 1.0], plain_sum(&readings)).within(LEVEL_BOUNDS);
    case.briefly(5, 3_000).gives(level_of(&readings));
}

/// The Poisson log-likelihood of a count, less its peak.
fn poisson(count: f32, rate: f32) -> f32 {
    (count * ln(rate) - rate) - (count * ln(count) - count)
}

#[test]
fn a_difference_of_huge_terms_is_refused_though_it_is_small() {
    for count in [3e6, 1e7, 1e9] {
        for bounds in [Free, Positive, Between(0.0, 2.0 * count)] {
            let case = case([0.9 * count], |&[rate]| poisson(count, rate)).within([bounds]);
            case.is_refused_as(Problem::CoarseDensity);
        }
    }
}

#[test]
fn noise_is_refused_in_an_offset_and_among_smooth_parameters() {
    let offset = |&[x]: &[f32; 1]| poisson(1e7, 1e7 + x) - 0.5 * square(x / 1e5);
    case([0.0], offset).is_refused_as(Problem::CoarseDensity);
    let crowd = |x: &[f32; 6]| poisson(1e7, x[0]) - 0.5 * x[1..].iter().map(|x| x * x).sum::<f32>();
    case([1e7, 0.0, 0.0, 0.0, 0.0, 0.0], crowd).is_refused_as(Problem::CoarseDensity);
}

#[test]
fn a_square_that_was_multiplied_out_is_refused() {
    let expanded = |&[x]: &[f32; 1]| -50.0 * (x * x - 2.0 * 1000.3 * x + 1000.3 * 1000.3);
    case([1000.0], expanded).is_refused_as(Problem::CoarseDensity);
}

#[test]
fn a_huge_constant_that_is_taken_off_again_is_refused() {
    for constant in [3e7, 1e8, 1e10] {
        let terraced = |&[x]: &[f32; 1]| (constant - 0.5 * x * x) - constant;
        case([0.5], terraced).is_refused_as(Problem::CoarseDensity);
    }
}

#[test]
fn a_block_is_checked_too() {
    let joint = |&[rate, x]: &[f32; 2]| poisson(1e7, rate) - 0.5 * x * x;
    let kernel = (Block::span::<0, 1>(Auto::new()), Block::span::<1, 1>(Auto::new()));
    let mut chain = Chain::with_kernel(joint, [1e7, 0.0], kernel.clone(), generator(1)).unwrap();
    chain.warm_up(5_000);
    assert_eq!(draw(&mut chain, 1_000).estimate(0), Err(Problem::CoarseDensity));

    let smooth = |&[a, b]: &[f32; 2]| -0.5 * (a * a + square(b - a));
    let mut chain = Chain::with_kernel(smooth, [0.0; 2], kernel, generator(1)).unwrap();
    chain.warm_up(5_000);
    crate::assert_means(&draw(&mut chain, 20_000), [0.0; 2]);
}

#[test]
fn a_large_density_that_is_fine_enough_is_answered() {
    for constant in [-3e4, 2e5, -9e5] {
        case([0.5], |&[x]| constant - 0.5 * x * x).gives((0.0, 1.0));
        case([0.5], |&[x]| constant - x.abs()).gives((0.0, 2_f64.sqrt()));
    }
    case([9e3], |&[rate]| poisson(1e4, rate)).gives((10_001.0, 100.0));
    case([1e6], |&[x]| -0.5 * square((x - 1e6) / 2.0)).gives((1e6, 2.0));
}

#[test]
fn smooth_modes_are_not_teeth_however_large_the_density() {
    let pair =
        |&[x]: &[f32; 1]| -1e5 + math::ln_add_exp(-0.5 * square(x - 6.0), -0.5 * square(x + 6.0));
    case([5.0], pair).briefly(SEEDS, 0).is_not_blamed();
    let tone = |&[frequency]: &[f32; 1]| {
        let misfit = |t: f32| square(math::sin(frequency * t) - math::sin(0.6 * t));
        -3e4 - 10.0 * (0..48).map(|t| misfit(t as f32)).sum::<f32>()
    };
    case([0.6], tone).within([Between(0.0, 3.0)]).briefly(SEEDS, 0).is_not_blamed();
}

#[test]
fn intended_steps_are_answered() {
    let pulse = |t: f32| exp(-square(t / 4.0));
    for noise in [0.3, 1.0] {
        is_answered(5.0, [-5.0, 15.0], |&[delay]| {
            let misfit = |t: f32| square((pulse(t - math::round(delay)) - pulse(t - 5.2)) / noise);
            let prior = if (delay - 5.0).abs() < 10.0 { 0.0 } else { f32::NEG_INFINITY };
            prior - 0.5 * (-20..30).map(|t| misfit(t as f32)).sum::<f32>()
        });
    }
    for width in [0.02, 0.1, 1.0] {
        is_answered(0.0, [-8.0, 8.0], |&[x]| -0.5 * square(width * math::round(x / width)));
    }
    is_answered(0.0, [-8.0, 8.0], |&[x]| -2.0 * square(math::round(x)));
    is_answered(0.0, [-30.0, 30.0], |&[x]| -math::floor(x.abs()));
}

#[test]
fn a_change_point_between_readings_is_not_blamed() {
    for (seed, jump) in [(1, 2.0), (2, 1.0), (3, 0.7), (4, 0.5)] {
        let rng = &mut generator(seed);
        let mut level = |i| standard_normal::<f32>(rng) + if i < 80 { 0.0 } else { jump };
        let readings: Vec<_> = (0..200).map(&mut level).collect();
        let log_density = |&[at, after]: &[f32; 2]| {
            let misfit =
                |(y, i): (&f32, u8)| square(y - if f32::from(i) < at { 0.0 } else { after });
            -0.5 * readings.iter().zip(0..).map(misfit).sum::<f32>()
        };
        let case = case([100.0, 1.0], log_density).within([Between(0.0, 200.0), Between(0.0, 5.0)]);
        case.briefly(SEEDS, 0).is_not_blamed();
    }
}

#[test]
fn flats_kinks_and_walls_are_answered() {
    let wall = f32::NEG_INFINITY;
    is_answered(0.5, [0.0, 1.0], |&[x]| if 0.0 < x && x < 1.0 { 0.0 } else { wall });
    case([0.5], |_| 0.0).within([Between(0.0, 1.0)]).gives((0.5, 12_f64.sqrt().recip()));
    for levels in [[0.0, -2.0, 0.0, -1.0], [-0.3, 0.9, -1.2, 0.4], [0.0, -2.0, -2.0, -2.0]] {
        let level = |x: f32| levels.get(x as usize).copied().filter(|_| x > 0.0);
        is_answered(0.5, [0.0, 4.0], |&[x]| level(x).unwrap_or(wall));
    }
    is_answered(1.0, [0.0, 30.0], |&[x]| if x > 0.0 { -x } else { wall });
    let rng = &mut generator(3);
    let readings: [f32; 25] = std::array::from_fn(|_| 4.0 * unit::<f32>(rng));
    is_answered(1.0, [-2.0, 6.0], |&[x]| -readings.iter().map(|y| (y - x).abs()).sum::<f32>());
    let kinks = |x: &[f32; 12]| -2e4 - x.iter().map(|x| x.abs()).sum::<f32>();
    case([0.5; 12], kinks).briefly(SEEDS, 0).is_not_blamed();
    case([0.5], |&[x]| -ln(1.0 + x * x)).briefly(SEEDS, 0).is_not_blamed();
}

#[test]
fn a_probability_that_rounds_to_1_is_refused_as_nan() {
    let threshold = |&[k, c]: &[f32; 2]| {
        let term = |i: u8| {
            let q = 1.0 / (1.0 + exp(-k * (f32::from(i) - c)));
            let y = f32::from(i == 9 || i > 10);
            y * ln(q) + (1.0 - y) * ln(1.0 - q)
        };
        (0..20).map(term).sum()
    };
    let bounds = [Between(0.0, 10.0), Between(0.0, 20.0)];
    case([0.5, 10.0], threshold).within(bounds).is_refused_as(Problem::NanDensity);
}

/// A standard normal that is NaN where its first coordinate is above the `edge`.
fn cut<const N: usize>(edge: f32) -> impl Fn(&[f32; N]) -> f32 {
    move |x| 0.0 * math::sqrt(edge - x[0]) - 0.5 * x.iter().map(|x| x * x).sum::<f32>()
}

#[test]
fn nan_that_hides_a_twentieth_or_more_is_refused() {
    for edge in [-1.0, 0.0, 1.0, 1.6] {
        case([-2.0], cut(edge)).is_refused_as(Problem::NanDensity);
        case([-2.0; 4], cut(edge)).briefly(SEEDS, 200).is_refused_as(Problem::NanDensity);
    }
    case([-2.0; 10], cut(1.0)).briefly(10, 200).is_refused_as(Problem::NanDensity);
}

#[test]
fn nan_that_hides_nothing_is_answered() {
    case([0.0], cut(3.7)).gives((0.0, 1.0));
    case([0.0; 4], cut(3.7)).gives((0.0, 1.0));
    for shape in [1.2_f32, 2.0, 5.0] {
        let gamma = |&[x]: &[f32; 1]| (shape - 1.0) * ln(x) - x;
        case([1.0], gamma).gives((shape.into(), shape.sqrt().into()));
    }
    is_answered(0.5, [0.0, 1.0], |&[p]| 9.0 * ln(p) + ln(1.0 - p));
    is_answered(0.0, [-1.0, 1.0], |&[x]| 0.5 * ln(1.0 - x * x));
    is_answered(1.0, [0.0, 30.0], |&[noise]| with_unknown_noise(0.1, 1, noise) - noise);
}
