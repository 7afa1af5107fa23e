//! Pearson's χ² test against an exact distribution function, with bins that reach into both tails.

use chainless::variate::{Variate, generator};
use chainless::{DefaultRng, Float};
use statrs::distribution::{ChiSquared, ContinuousCDF};

pub const DRAWS: u32 = 1_000_000;

/// The chance that a correct sampler fails one test. There are under 200 of them.
pub const FALSE_ALARM: f64 = 1e-6;

/// The values that draws can take. Bins end half-way between two of them.
#[derive(Clone, Copy)]
pub enum Grid {
    Whole,
    Single,
    Double,
}

impl Grid {
    pub fn of<T>() -> Self {
        if size_of::<T>() == 4 { Self::Single } else { Self::Double }
    }

    fn edge_near(self, x: f64) -> f64 {
        match self {
            Self::Whole => x.floor() + 0.5,
            Self::Single => f64::midpoint((x as f32).into(), (x as f32).next_up().into()),
            Self::Double => x,
        }
    }
}

fn quantile(cdf: &impl Fn(f64) -> f64, p: f64) -> f64 {
    // Bisecting the exponent as well reaches quantiles of any size.
    let value = |t: f64| t.sinh() * 1e-30;
    let (mut low, mut high) = (-150.0, 150.0);
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        *if cdf(value(middle)) < p { &mut low } else { &mut high } = middle;
    }
    value(high)
}

/// The bins are percentiles, and tails that halve until about 50 draws are expected in them.
pub fn p_value(
    draws: u32,
    grid: Grid,
    cdf: impl Fn(f64) -> f64,
    mut draw: impl FnMut(&mut DefaultRng) -> f64,
) -> f64 {
    let total = f64::from(draws);
    let tails = (1..).map(|k| 0.01 / 2_f64.powi(k)).take_while(|p| p * total > 50.0);
    let percentiles = (1..100).map(|k| f64::from(k) / 100.0);
    let levels = tails.flat_map(|p| [p, 1.0 - p]).chain(percentiles);
    let mut edges: Vec<f64> = levels.map(|p| grid.edge_near(quantile(&cdf, p))).collect();
    edges.sort_by(f64::total_cmp);
    edges.dedup();
    edges.retain(|&edge| cdf(edge).min(1.0 - cdf(edge)) * total > 20.0);

    let mut counts = vec![0.0; edges.len() + 1];
    let mut rng = generator(2);
    for _ in 0..draws {
        let x = draw(&mut rng);
        assert!(!x.is_nan());
        counts[edges.partition_point(|&edge| edge < x)] += 1.0;
    }
    let below: Vec<f64> =
        [0.0].into_iter().chain(edges.into_iter().map(cdf)).chain([1.0]).collect();
    let probabilities: Vec<f64> = below.windows(2).map(|pair| pair[1] - pair[0]).collect();
    pearson(&counts, &probabilities)
}

pub fn pearson(counts: &[f64], probabilities: &[f64]) -> f64 {
    let total: f64 = counts.iter().sum();
    let terms = counts
        .iter()
        .zip(probabilities)
        .map(|(count, p)| (count - p * total).powi(2) / (p * total));
    ChiSquared::new(counts.len() as f64 - 1.0).unwrap().sf(terms.sum())
}

#[track_caller]
pub fn assert_fits(grid: Grid, cdf: impl Fn(f64) -> f64, draw: impl FnMut(&mut DefaultRng) -> f64) {
    let p = p_value(DRAWS, grid, cdf, draw);
    assert!(p > FALSE_ALARM, "p = {p:e}");
}

/// Checks the fit, and that it fails if one draw in 10 is the larger of two.
#[track_caller]
pub fn check(grid: Grid, cdf: impl Fn(f64) -> f64, draw: impl Fn(&mut DefaultRng) -> f64) {
    assert_fits(grid, &cdf, &draw);
    let mut count = 0;
    let biased = |rng: &mut DefaultRng| {
        count += 1;
        if count % 10 == 0 { draw(rng).max(draw(rng)) } else { draw(rng) }
    };
    assert!(p_value(DRAWS / 5, grid, cdf, biased) < FALSE_ALARM, "a planted bias went unseen");
}

#[track_caller]
pub fn check_variate<T: Float>(
    variate: Result<impl Variate<Value = T>, chainless::Error>,
    cdf: impl Fn(f64) -> f64,
) {
    let variate = variate.unwrap();
    check(Grid::of::<T>(), cdf, |rng| variate.sample(rng).to_f64());
}
