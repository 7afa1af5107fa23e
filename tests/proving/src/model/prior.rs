//! Priors. Each is stated twice: as a density for the library, and as a map from a standard normal
//! for truths and references. A test holds the two together.

use chainless::{Constraint, Float, math};
use std::f64::consts::{PI, SQRT_2, TAU};

#[derive(Clone, Copy, Debug)]
pub enum Prior {
    /// Flat between two bounds.
    Uniform(f64, f64),
    /// Flat in the logarithm, between two bounds.
    LogUniform(f64, f64),
    /// A mean and an sd.
    Normal(f64, f64),
    /// A median, and the sd of the logarithm.
    LogNormal(f64, f64),
    /// The positive half of a normal with this sd.
    HalfNormal(f64),
    /// A mean.
    Exponential(f64),
    /// Flat round the circle, in radians.
    Angle,
    /// Above the parameter before, by a log-normal gap with this median and sd of the logarithm.
    Gap(f64, f64),
    /// One of the model's first so many parameters, which are flat on a simplex.
    Share(u8),
    /// Normal, with the model's first parameter as its mean and the second as its sd.
    Member,
    /// Standard normal: a unit's deviation, which the model multiplies by the parameter at this index.
    Deviation(usize),
}

use Prior::*;

impl Prior {
    pub fn constraint(self) -> Constraint<f32> {
        match self {
            Uniform(low, high) | LogUniform(low, high) => {
                Constraint::Between(low as f32, high as f32)
            }
            Normal(..) | Member | Deviation(_) => Constraint::Free,
            LogNormal(..) | HalfNormal(_) | Exponential(_) => Constraint::Positive,
            Angle => Constraint::Periodic(-PI as f32, PI as f32),
            Gap(..) => Constraint::AbovePrevious,
            Share(count) => Constraint::Simplex(count.into()),
        }
    }

    /// For a unit in a hierarchy, the index of the parameter that sets the units' spread.
    pub fn spread(self) -> Option<usize> {
        match self {
            Member => Some(1),
            Deviation(spread) => Some(spread),
            _ => None,
        }
    }

    /// The log-density at `x` given the `earlier` parameters, up to a constant.
    pub fn log_density<T: Float>(self, x: T, earlier: &[T]) -> T {
        let normal = |offset: T, sd: T| T::of(-0.5) * (offset / sd) * (offset / sd);
        let log_normal = |x: T, median, spread| {
            let ln_ratio = math::ln(x / T::of(median));
            normal(ln_ratio, T::of(spread)) - ln_ratio
        };
        match self {
            Uniform(..) | Angle | Share(_) => T::ZERO,
            LogUniform(..) => -math::ln(x),
            Normal(mean, sd) => normal(x - T::of(mean), T::of(sd)),
            LogNormal(median, spread) => log_normal(x, median, spread),
            HalfNormal(sd) => normal(x, T::of(sd)),
            Exponential(mean) => -x / T::of(mean),
            Gap(median, spread) => log_normal(x - earlier[earlier.len() - 1], median, spread),
            Member => normal(x - earlier[0], earlier[1]) - math::ln(earlier[1]),
            Deviation(_) => normal(x, T::ONE),
        }
    }

    /// The value whose rank in the prior, given the `earlier` parameters, is that of `score` in a
    /// standard normal.
    pub fn value(self, score: f64, earlier: &[f64]) -> f64 {
        let below = |score: f64| 0.5 * libm::erfc(-score / SQRT_2);
        match self {
            Uniform(low, high) => low + (high - low) * below(score),
            LogUniform(low, high) => low * (high / low).powf(below(score)),
            Normal(mean, sd) => mean + sd * score,
            LogNormal(median, spread) => median * (spread * score).exp(),
            HalfNormal(sd) => sd * half_normal_quantile(below(score), below(-score)),
            Exponential(mean) => -mean * below(-score).ln(),
            Angle => TAU * below(score) - PI,
            Gap(median, spread) => earlier[earlier.len() - 1] + median * (spread * score).exp(),
            Share(count) => {
                // Break off a Beta(1, later) part of what is left; the last share takes it all.
                let left = 1.0 - earlier.iter().sum::<f64>();
                match usize::from(count) - earlier.len() - 1 {
                    0 => left,
                    later => left * (1.0 - below(-score).powf(1.0 / later as f64)),
                }
            }
            Member => earlier[0] + earlier[1] * score,
            Deviation(_) => score,
        }
    }
}

fn half_normal_quantile(below: f64, above: f64) -> f64 {
    use statrs::function::erf::{erf_inv, erfc_inv};
    SQRT_2 * if below < above { erf_inv(below) } else { erfc_inv(above) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A density times the map's slope must be the standard normal's, up to one constant.
    #[test]
    fn each_density_is_that_of_its_map() {
        let priors = [
            Uniform(-2.0, 5.0),
            LogUniform(0.1, 30.0),
            Normal(3.0, 0.2),
            LogNormal(4.0, 0.7),
            HalfNormal(2.0),
            Exponential(3.0),
            Angle,
            Gap(2.0, 0.5),
            Member,
            Deviation(0),
            Share(4),
        ];
        for prior in priors {
            let constant = |score: f64, earlier: &[f64]| {
                let at = |score| prior.value(score, earlier);
                let slope = (at(score + 1e-4) - at(score - 1e-4)) / 2e-4;
                prior.log_density(at(score), earlier) + slope.ln() + 0.5 * score * score
            };
            // A share's range shrinks with the earlier ones, so only their sum is held.
            let others = if let Share(_) = prior { [0.2, 0.4] } else { [-1.0, 2.0] };
            for score in [-3.0, -0.5, 1.0, 3.0] {
                let gap = constant(score, &others) - constant(0.0, &[0.5, 0.1]);
                assert!(gap.abs() < 1e-5, "{prior:?} at {score}: {gap}");
            }
        }
    }
}
