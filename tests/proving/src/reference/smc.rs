//! Tempered sequential Monte Carlo, for a standard normal prior times a likelihood.
//!
//! Particles start as draws from the prior, so they cover every mode that it does. Each stage raises
//! the likelihood's power as far as keeps half of them effective, resamples, and moves them by
//! Metropolis steps that leave that stage's distribution unchanged. A sweep offers each particle a
//! draw from a fitted mixture, which carries mass between modes; a step along the difference of two
//! others, which follows ridges; and any move that the problem supplies.
//!
//! A mixture that was fitted to a particle favours its place, and so drives it out of the tails.
//! Each half of the particles is therefore guided by the other half. At power 1 they settle: they
//! move until they have twice forgotten where they were, and have stopped sinking together, as they
//! do for long after tempering into a funnel. Then the guides are fixed, and the draws are taken.

use super::mixture::{Mixture, dot};
use crate::Random;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::{Exp1, StandardNormal};
use statrs::statistics::Statistics;

pub const MAX_SIZE: usize = 24;
/// Coordinates beyond a problem's size are zero.
pub type Point = [f64; MAX_SIZE];

// These were simply chosen. A renewal is an accepted draw from the mixture.
const RENEWALS_PER_STAGE: f64 = 1.5;
const MAX_SWEEPS_PER_STAGE: usize = 12;
/// Particles have forgotten a place once no coordinate is correlated with it by more than this.
const MEMORY: f64 = 0.15;
/// The most sds by which the mean log-likelihood may move over the later half of settling.
const DRIFT: f64 = 0.07;
const MAX_SETTLING_STAGES: usize = 150;
/// As many stages are kept as settling took, within these limits.
const KEPT_STAGES: [usize; 2] = [8, 40];
/// Difference steps are scaled log-uniformly, over this many e-folds below 1.
const STEP_RANGE: f64 = 4.0;

pub trait Problem {
    fn size(&self) -> usize;
    fn log_likelihood(&self, point: &Point) -> f64;
    /// A reversible move that suits this problem, and the logarithm of its Jacobian.
    fn propose(&self, from: &Point, random: &mut Random) -> Option<(Point, f64)>;
}

#[derive(Clone, Copy)]
pub struct Particle {
    pub point: Point,
    pub log_likelihood: f64,
}

/// What one half's proposals are made from.
struct Guide {
    points: Vec<Point>,
    mixture: Mixture,
}

struct Population<'a, P> {
    problem: &'a P,
    power: f64,
    particles: Vec<Particle>,
}

/// Draws from the posterior, and whether the particles settled first.
pub fn sample(problem: &impl Problem, count: usize, random: &mut Random) -> (Vec<Particle>, bool) {
    let size = problem.size();
    let mut population = Population { problem, power: 0.0, particles: Vec::new() };
    for _ in 0..count {
        let mut point = [0.0; MAX_SIZE];
        point[..size].fill_with(|| random.sample(StandardNormal));
        population.particles.push(population.weigh(point));
    }
    while population.power < 1.0 {
        population.cool(random);
        population.stir(&guides(size, &[population.points()], random), random);
    }

    // A larger covariance takes more points to fit, so its guides reach back over more stages.
    let mut history = vec![population.points()];
    let (mut forgotten, mut remembered) = (0, population.points());
    let (mut levels, mut settled) = (vec![population.level().0], false);
    while !settled && levels.len() <= MAX_SETTLING_STAGES {
        population.stir(&guides(size, &history, random), random);
        history.insert(0, population.points());
        history.truncate(2 + size / 3);
        if (0..size).all(|i| correlation(&remembered, &history[0], i) < MEMORY) {
            (forgotten, remembered) = (forgotten + 1, population.points());
        }
        let (level, sd) = population.level();
        settled = forgotten >= 2 && (level - levels[levels.len() / 2]).abs() <= DRIFT * sd;
        levels.push(level);
    }
    let (guides, mut draws) = (guides(size, &history, random), Vec::new());
    for _ in 0..(levels.len() - 1).clamp(KEPT_STAGES[0], KEPT_STAGES[1]) {
        population.stir(&guides, random);
        draws.extend(&population.particles);
    }
    (draws, settled)
}

/// For each half, a guide from the places where the other half has been.
fn guides(size: usize, history: &[Vec<Point>], random: &mut Random) -> [Guide; 2] {
    [1, 0].map(|other| {
        let halves = history.iter().map(|all| all.chunks(all.len().div_ceil(2)).nth(other));
        let points: Vec<Point> = halves.flatten().flatten().copied().collect();
        Guide { mixture: Mixture::fit(size, &points, random), points }
    })
}

fn correlation(before: &[Point], after: &[Point], i: usize) -> f64 {
    let centred = |points: &[Point]| -> Vec<f64> {
        let mean = points.iter().map(|point| point[i]).sum::<f64>() / points.len() as f64;
        points.iter().map(|point| point[i] - mean).collect()
    };
    let (a, b) = (centred(before), centred(after));
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}

impl<P: Problem> Population<'_, P> {
    fn points(&self) -> Vec<Point> {
        self.particles.iter().map(|particle| particle.point).collect()
    }

    /// The mean and sd of the log-likelihood.
    fn level(&self) -> (f64, f64) {
        let levels = || self.particles.iter().map(|particle| particle.log_likelihood);
        (levels().mean(), levels().std_dev())
    }

    fn weigh(&self, point: Point) -> Particle {
        // `max` turns NaN, which far tails can give, into no weight.
        let log_likelihood = self.problem.log_likelihood(&point).max(f64::NEG_INFINITY);
        Particle { point, log_likelihood }
    }

    fn log_density(&self, particle: &Particle) -> f64 {
        let scores = &particle.point[..self.problem.size()];
        self.power * particle.log_likelihood - 0.5 * dot(scores, scores)
    }

    /// Raises the power, and resamples systematically, which keeps a particle's copies together.
    fn cool(&mut self, random: &mut Random) {
        let levels = || self.particles.iter().map(|particle| particle.log_likelihood);
        let top = levels().fold(f64::NEG_INFINITY, f64::max);
        let possible = levels().filter(|level| level.is_finite()).count() as f64;
        assert!(top.is_finite(), "no draw from the prior explains the readings");
        let weights = |rise: f64| levels().map(move |level| (rise * (level - top)).exp());
        let keeps_half = |rise| {
            let (sum, squares) = weights(rise).fold((0.0, 0.0), |(s, q), w| (s + w, q + w * w));
            sum * sum / squares >= 0.5 * possible
        };
        let mut rise = 1.0 - self.power;
        while !keeps_half(rise) {
            rise *= 0.75;
        }
        let spacing = weights(rise).sum::<f64>() / self.particles.len() as f64;
        let (mut reach, mut survivors) = (random.random::<f64>() * spacing, Vec::new());
        for (particle, weight) in self.particles.iter().zip(weights(rise)) {
            reach += weight;
            while reach >= spacing {
                reach -= spacing;
                survivors.push(*particle);
            }
        }
        self.power = if rise == 1.0 - self.power { 1.0 } else { self.power + rise };
        self.particles = survivors;
    }

    /// Sweeps until the particles are mostly new.
    fn stir(&mut self, guides: &[Guide; 2], random: &mut Random) {
        let mut particles = std::mem::take(&mut self.particles);
        let (half, mut renewals) = (particles.len().div_ceil(2), 0.0);
        for _ in 0..MAX_SWEEPS_PER_STAGE {
            for (i, particle) in particles.iter_mut().enumerate() {
                let Guide { points, mixture } = &guides[i / half];
                let fresh = mixture.draw(random);
                let hastings = mixture.log_density(&particle.point) - mixture.log_density(&fresh);
                renewals += f64::from(self.offer(particle, (fresh, hastings), random));

                let [a, b] = [(); 2].map(|()| points.choose(random).unwrap());
                let scale = (-STEP_RANGE * random.random::<f64>()).exp();
                let near = std::array::from_fn(|i| particle.point[i] + scale * (a[i] - b[i]));
                self.offer(particle, (near, 0.0), random);

                if let Some(proposal) = self.problem.propose(&particle.point, random) {
                    self.offer(particle, proposal, random);
                }
            }
            if renewals >= RENEWALS_PER_STAGE * particles.len() as f64 {
                break;
            }
        }
        self.particles = particles;
    }

    fn offer(
        &self,
        particle: &mut Particle,
        (to, bias): (Point, f64),
        random: &mut Random,
    ) -> bool {
        let proposal = self.weigh(to);
        let ln_ratio = self.log_density(&proposal) - self.log_density(particle) + bias;
        let accepted = ln_ratio > -random.sample::<f64, _>(Exp1);
        if accepted {
            *particle = proposal;
        }
        accepted
    }
}
