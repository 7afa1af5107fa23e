//! One parameter's posterior, reduced to what a judge needs.

use serde::{Deserialize, Serialize};
use std::f64::consts::{PI, TAU};

const INTERVALS: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marginal {
    pub mean: f64,
    pub sd: f64,
    /// At evenly spaced masses, from the least draw to the greatest.
    quantiles: Vec<f64>,
    /// Whether this is an angle, taken within half a turn of its circular mean.
    pub angle: bool,
}

impl Marginal {
    pub fn of(mut draws: Vec<f64>, angle: bool) -> Self {
        if angle {
            let sum = |part: fn(f64) -> f64| draws.iter().copied().map(part).sum::<f64>();
            let centre = sum(f64::sin).atan2(sum(f64::cos));
            draws.iter_mut().for_each(|draw| *draw += turns(*draw, centre));
        }
        draws.sort_unstable_by(f64::total_cmp);
        let count = draws.len() as f64;
        let mean = draws.iter().sum::<f64>() / count;
        let sd = (draws.iter().map(|draw| (draw - mean).powi(2)).sum::<f64>() / count).sqrt();
        let quantiles = (0..=INTERVALS).map(|i| draws[i * (draws.len() - 1) / INTERVALS]).collect();
        Self { mean, sd, quantiles, angle }
    }

    pub fn quantile(&self, mass: f64) -> f64 {
        self.quantiles[(mass * INTERVALS as f64).round() as usize]
    }

    pub fn mass_below(&self, x: f64) -> f64 {
        match self.quantiles.partition_point(|&quantile| quantile < x) {
            0 => 0.0,
            above if above > INTERVALS => 1.0,
            above => {
                let (low, high) = (self.quantiles[above - 1], self.quantiles[above]);
                (above as f64 - (high - x) / (high - low)) / INTERVALS as f64
            }
        }
    }

    /// What to add to `x` to compare it with this marginal: whole turns for an angle, or else zero.
    pub fn alignment(&self, x: f64) -> f64 {
        if self.angle { turns(x, self.mean) } else { 0.0 }
    }

    /// Whether this is an angle with over 1% of its mass on the far third of the circle. Its mean
    /// and quantiles then depend on where the circle is cut, so no one answer is the right one.
    pub fn fills_circle(&self) -> bool {
        let reach = 2.0 * PI / 3.0;
        self.angle && self.mass_below(self.mean + reach) - self.mass_below(self.mean - reach) < 0.99
    }
}

/// The whole turns that bring `angle` nearest to `centre`.
fn turns(angle: f64, centre: f64) -> f64 {
    TAU * ((centre - angle) / TAU).round()
}
