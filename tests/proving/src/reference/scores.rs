//! A model's posterior over its parameters' normal scores, in which every prior is standard normal.

use super::smc::{MAX_SIZE, Point, Problem};
use crate::Random;
use crate::model::{Data, Model, Reading, prior::Prior};
use rand::RngExt;

/// The farthest that one move takes a spread's score, which was simply chosen.
const SPREAD_STEP: f64 = 0.8;

pub struct Scores<'a> {
    model: &'a Model<f64>,
    pub readings: Vec<Reading<f64>>,
}

impl<'a> Scores<'a> {
    pub fn new(model: &'a Model<f64>, data: &Data) -> Self {
        Self { model, readings: data.readings.iter().map(|reading| reading.to()).collect() }
    }

    pub fn parameters(&self, point: &Point) -> Point {
        let mut x = [0.0; MAX_SIZE];
        self.model.place(point, &mut x);
        x
    }
}

impl Problem for Scores<'_> {
    fn size(&self) -> usize {
        self.model.parameters.len()
    }

    fn log_likelihood(&self, point: &Point) -> f64 {
        self.model.log_likelihood(&self.parameters(point)[..self.size()], &self.readings)
    }

    /// In a hierarchy, changes the spread and leaves each unit where it is. Strong data pins the
    /// units, which makes this the direction of a thin curved ridge that other moves barely travel.
    fn propose(&self, from: &Point, random: &mut Random) -> Option<(Point, f64)> {
        let priors = || self.model.parameters.iter().map(|&(_, prior, _)| prior);
        let spread = priors().find_map(Prior::spread)?;
        let mut to = *from;
        to[spread] += random.random_range(-SPREAD_STEP..SPREAD_STEP);
        let ratio = self.parameters(from)[spread] / self.parameters(&to)[spread];
        let mut units = 0.0;
        for (score, _) in to.iter_mut().zip(priors()).filter(|(_, p)| p.spread() == Some(spread)) {
            *score *= ratio;
            units += 1.0;
        }
        Some((to, units * ratio.ln()))
    }
}
