//! Sampling a histogram with two humps, by finite-state Metropolis–Hastings.
//!
//! The weights are the counts of 5,000 rounded draws each from N(0, 10²) and N(60, 10²). The
//! proposal matrix has random rows, and knows nothing of the weights.

use chainless::kernel::{FiniteState, Kernel};
use chainless::variate::standard_normal;
use chainless::{Rng, math};

/// One state for each whole number from [`LOWEST`] up.
pub const BINS: usize = 160;
pub const LOWEST: i32 = -50;
/// The bin of 0, in the middle of the first hump.
pub const START: usize = -LOWEST as usize;

pub type Histogram = [f32; BINS];

pub fn simulate(rng: &mut impl Rng) -> Histogram {
    let mut counts = [0.0; BINS];
    for mean in [0.0, 60.0] {
        for _ in 0..5_000 {
            let value = mean + 10.0 * standard_normal::<f32>(rng);
            let bin = math::floor(value + 0.5) - LOWEST as f32;
            // A draw beyond five sd goes in the end bin.
            counts[(bin as usize).min(BINS - 1)] += 1.0;
        }
    }
    counts
}

/// The matrix would take 100 KiB as a table, so this works each entry out when it is needed.
pub fn kernel<R: Rng>() -> impl for<'a> Kernel<usize, &'a Histogram, R> {
    let row_scales: [f32; BINS] =
        core::array::from_fn(|from| 1.0 / (0..BINS).map(|to| noise(from, to)).sum::<f32>());
    FiniteState::from_fn(BINS, move |from, to| {
        noise(from, to) * row_scales.get(from).unwrap_or(&0.0)
    })
}

/// A fixed number from 1 to 256 for each pair of states, with no pattern.
fn noise(from: usize, to: usize) -> f32 {
    let scramble = |x: u32| (x ^ (x >> 15)).wrapping_mul(0x9e37_79b1);
    let pair = (from as u32) << 16 | to as u32;
    ((scramble(scramble(pair)) >> 24) + 1) as f32
}

/// The most by which the two histograms disagree about the probability of any set of states.
pub fn total_variation(weights: &Histogram, visits: &Histogram) -> f32 {
    let (all_weight, all_visits): (f32, f32) = (weights.iter().sum(), visits.iter().sum());
    let gaps = weights.iter().zip(visits).map(|(b, n)| b / all_weight - n / all_visits);
    0.5 * gaps.map(f32::abs).sum::<f32>()
}
