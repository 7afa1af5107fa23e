//! Answers computed from stored draws, in `f64`.

use statrs::distribution::{ContinuousCDF, Normal};
use statrs::statistics::Statistics;

pub fn widen(draws: &[f32]) -> Vec<f64> {
    draws.iter().map(|&x| x.into()).collect()
}

pub fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_by(f64::total_cmp);
    values
}

pub fn percentile(sorted: &[f64], p: f64) -> f64 {
    sorted[((sorted.len() - 1) as f64 * p).round() as usize]
}

/// How many values lie below `x`, and how many at or below it.
pub fn ranks(sorted: &[f64], x: f64) -> [f64; 2] {
    [sorted.partition_point(|&v| v < x), sorted.partition_point(|&v| v <= x)].map(|n| n as f64)
}

/// Rank-normalised and folded split R-hat, of chains of one even length.
pub fn rhat(chains: &[Vec<f32>]) -> f64 {
    let (draws, half) = (widen(&chains.concat()), chains[0].len() / 2);
    let order = sorted(draws.clone());
    let median = 0.5 * (order[order.len() / 2 - 1] + order[order.len() / 2]);
    let folded = draws.iter().map(|x| (x - median).abs()).collect();
    ranked_rhat(draws, half).max(ranked_rhat(folded, half))
}

fn ranked_rhat(draws: Vec<f64>, half: usize) -> f64 {
    let order = sorted(draws.clone());
    let score = |&x: &f64| {
        let [below, up_to] = ranks(&order, x);
        let rank = 0.5 * (below + up_to + 1.0);
        Normal::standard().inverse_cdf((rank - 0.375) / (order.len() as f64 + 0.25))
    };
    let scores: Vec<f64> = draws.iter().map(score).collect();
    let within = scores.chunks(half).map(|group| group.variance()).mean();
    let between = scores.chunks(half).map(|group| group.mean()).variance();
    (1.0 - 1.0 / half as f64 + between / within).sqrt()
}
