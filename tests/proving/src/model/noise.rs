//! How a reading scatters about what a model expects.

use crate::Random;
use chainless::{Float, math};
use rand::RngExt;
use rand_distr::{Distribution, Exp1, StandardNormal};

/// The distribution of one reading.
pub trait Noise<T> {
    /// Leaves out terms that no parameter can change, unless a [`Mixture`] may need them.
    fn log_density(&self, reading: T) -> T;
    fn draw(&self, random: &mut Random) -> f64;
}

fn standard_normal(random: &mut Random) -> f64 {
    random.sample(StandardNormal)
}

fn standard_exponential(random: &mut Random) -> f64 {
    random.sample(Exp1)
}

#[derive(Clone, Copy)]
enum Shape {
    Normal,
    Student(f64),
    Laplace,
}

/// Symmetric noise. Make it once for each evaluation, so that its logarithm is taken once, and move
/// it [`about`](Self::about) each expected reading. Normal ones can be mixed with each other.
#[derive(Clone, Copy)]
pub struct Scatter<T> {
    shape: Shape,
    centre: T,
    scale: T,
    ln_scale: T,
}

pub fn normal<T: Float>(sd: T) -> Scatter<T> {
    Scatter { shape: Shape::Normal, centre: T::ZERO, scale: sd, ln_scale: math::ln(sd) }
}

pub fn student<T: Float>(dof: f64, scale: T) -> Scatter<T> {
    Scatter { shape: Shape::Student(dof), ..normal(scale) }
}

pub fn laplace<T: Float>(scale: T) -> Scatter<T> {
    Scatter { shape: Shape::Laplace, ..normal(scale) }
}

impl<T: Float> Scatter<T> {
    pub fn about(self, centre: T) -> Self {
        Self { centre, ..self }
    }
}

impl<T: Float> Noise<T> for Scatter<T> {
    #[inline]
    fn log_density(&self, reading: T) -> T {
        let z = (reading - self.centre) / self.scale;
        let penalty = match self.shape {
            Shape::Normal => T::of(0.5) * z * z,
            Shape::Student(dof) => T::of(0.5 * (dof + 1.0)) * math::ln_1p(z * z / T::of(dof)),
            Shape::Laplace => z.abs(),
        };
        -penalty - self.ln_scale
    }

    fn draw(&self, random: &mut Random) -> f64 {
        let z = match self.shape {
            Shape::Normal => standard_normal(random),
            Shape::Student(dof) => rand_distr::StudentT::new(dof).unwrap().sample(random),
            Shape::Laplace => standard_exponential(random) - standard_exponential(random),
        };
        self.centre.to_f64() + self.scale.to_f64() * z
    }
}

/// The chance that a reading comes from the second of two sources.
#[derive(Clone, Copy)]
pub struct Chance<T> {
    ln_first: T,
    ln_second: T,
}

pub fn chance<T: Float>(of_second: T) -> Chance<T> {
    Chance { ln_first: math::ln_1p(-of_second), ln_second: math::ln(of_second) }
}

/// One of two sources, whose densities leave out the same constant.
pub struct Mixture<T, A, B>(pub A, pub B, pub Chance<T>);

impl<T: Float, A: Noise<T>, B: Noise<T>> Noise<T> for Mixture<T, A, B> {
    fn log_density(&self, reading: T) -> T {
        let Self(first, second, chance) = self;
        let first = chance.ln_first + first.log_density(reading);
        math::ln_add_exp(first, chance.ln_second + second.log_density(reading))
    }

    fn draw(&self, random: &mut Random) -> f64 {
        let second = random.random_bool(self.2.ln_second.to_f64().exp());
        if second { self.1.draw(random) } else { self.0.draw(random) }
    }
}

/// A Poisson count with this mean.
pub struct Count<T>(pub T);

impl<T: Float> Noise<T> for Count<T> {
    fn log_density(&self, count: T) -> T {
        // Measured from the best fit to this count, which keeps the sum small.
        count * math::ln(self.0 / count.at_least(T::ONE)) + (count - self.0)
    }

    fn draw(&self, random: &mut Random) -> f64 {
        rand_distr::Poisson::new(self.0.to_f64()).unwrap().sample(random)
    }
}

/// The successes in some trials, each with these log-odds.
pub struct Successes<T> {
    pub trials: u32,
    pub log_odds: T,
}

impl<T: Float> Noise<T> for Successes<T> {
    fn log_density(&self, successes: T) -> T {
        let failures = T::from_u32(self.trials) - successes;
        -successes * math::softplus(-self.log_odds) - failures * math::softplus(self.log_odds)
    }

    fn draw(&self, random: &mut Random) -> f64 {
        let chance = math::logistic(self.log_odds.to_f64());
        rand_distr::Binomial::new(self.trials.into(), chance).unwrap().sample(random) as f64
    }
}

/// A Weibull time to failure. A unit that outlives the test reads as the test's `end`.
pub struct Lifetime<T> {
    pub scale: T,
    pub shape: T,
    pub end: T,
}

impl<T: Float> Noise<T> for Lifetime<T> {
    fn log_density(&self, time: T) -> T {
        let ln_hazard = self.shape * math::ln(time / self.scale);
        let ln_survival = -math::exp(ln_hazard);
        if time < self.end { ln_survival + ln_hazard + math::ln(self.shape) } else { ln_survival }
    }

    fn draw(&self, random: &mut Random) -> f64 {
        let wear = standard_exponential(random).powf(1.0 / self.shape.to_f64());
        (self.scale.to_f64() * wear).min(self.end.to_f64())
    }
}

/// A normal reading, rounded to a whole number.
pub struct Rounded<T> {
    pub mean: T,
    pub sd: T,
}

impl<T: Float> Noise<T> for Rounded<T> {
    fn log_density(&self, code: T) -> T {
        // By symmetry, work in the lower tail, where the two probabilities do not round to 1.
        let edge = |side| (T::of(side) - (code - self.mean).abs()) / self.sd;
        let (near, far) = (math::ln_normal_cdf(edge(0.5)), math::ln_normal_cdf(edge(-0.5)));
        near + math::ln_1p(-math::exp(far - near))
    }

    fn draw(&self, random: &mut Random) -> f64 {
        (self.mean.to_f64() + self.sd.to_f64() * standard_normal(random)).round()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// If readings follow the density, its slope in any parameter averages zero.
    fn assert_unbiased_score<D: Noise<f64>>(name: &str, at: f64, noise: impl Fn(f64) -> D) {
        let random = &mut crate::stream(name);
        let score = |_| {
            let reading = noise(at).draw(random);
            noise(at + 1e-5).log_density(reading) - noise(at - 1e-5).log_density(reading)
        };
        let scores: Vec<f64> = (0..20_000).map(score).collect();
        let error = scores.iter().map(|score| score * score).sum::<f64>().sqrt();
        assert!(scores.iter().sum::<f64>().abs() < 4.0 * error, "{name}");
    }

    #[test]
    fn readings_follow_their_densities() {
        assert_unbiased_score("normal", 2.0, |x| normal(x).about(x));
        assert_unbiased_score("student", 2.0, |x| student(3.0, x).about(x));
        assert_unbiased_score("laplace", 2.0, |x| laplace(x).about(x));
        assert_unbiased_score("mixture", 0.2, |x| Mixture(normal(x), normal(3.0), chance(x)));
        assert_unbiased_score("count", 1.5, Count);
        assert_unbiased_score("successes", 0.7, |log_odds| Successes { trials: 5, log_odds });
        assert_unbiased_score("scale", 2.0, |scale| Lifetime { scale, shape: 1.5, end: 3.0 });
        assert_unbiased_score("shape", 1.5, |shape| Lifetime { scale: 2.0, shape, end: 3.0 });
        assert_unbiased_score("rounded", 0.3, |x| Rounded { mean: x, sd: x });
    }
}
