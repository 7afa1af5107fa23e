//! What a model is: priors, a plan for taking readings, and the noise of each reading.

pub mod noise;
pub mod prior;

use crate::{Random, stream};
use chainless::Float;
use noise::Noise;
use prior::Prior;
use rand::RngExt;
use rand_distr::StandardNormal;

/// All that a file of models needs.
pub(crate) mod vocabulary {
    pub(crate) use super::{Model, Plan, group, noise::*, prior::Prior::*, square};
    pub(crate) use chainless::{Float, math::*};
    pub(crate) use rand::RngExt;
    pub(crate) use std::f64::consts::TAU;
}

/// How many times new data arrives after the first readings.
pub const UPDATES: usize = 3;
/// In odd-numbered data sets, this update and later ones come from a new truth.
const NEW_TRUTH_AT: usize = 2;
const MAX_INPUTS: usize = 3;

/// A name, a prior and a start.
pub type Parameter = (&'static str, Prior, f64);

/// The `leading` parameters, and then `count` that are alike.
pub fn group(leading: &[Parameter], count: usize, member: Parameter) -> Vec<Parameter> {
    leading.iter().copied().chain(std::iter::repeat_n(member, count)).collect()
}

pub fn square<T: Float>(x: T) -> T {
    x * x
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading<T> {
    pub inputs: [T; MAX_INPUTS],
    pub value: T,
}

impl<T: Float> Reading<T> {
    pub fn to<U: Float>(self) -> Reading<U> {
        let convert = |x: T| U::of(x.to_f64());
        Reading { inputs: self.inputs.map(convert), value: convert(self.value) }
    }
}

/// What an update does to the readings.
#[derive(Clone, Copy)]
enum Update {
    /// Adds this many. A new truth starts the record again.
    Grow(usize),
    /// Adds this many and drops as many. The window holds some of each truth for a while.
    Slide(usize),
    /// Replaces them all.
    Repeat,
}

type Inputs<const K: usize> = Box<dyn Fn(f64, &mut Random) -> [f64; K] + Sync>;

/// How many readings there are at first, how more arrive, and the inputs of each by its number.
pub struct Plan<const K: usize>(usize, Update, Inputs<K>);

impl<const K: usize> Plan<K> {
    pub fn growing(
        readings: usize,
        by: usize,
        inputs: impl Fn(f64, &mut Random) -> [f64; K] + Sync + 'static,
    ) -> Self {
        Self(readings, Update::Grow(by), Box::new(inputs))
    }

    pub fn sliding(
        readings: usize,
        by: usize,
        inputs: impl Fn(f64, &mut Random) -> [f64; K] + Sync + 'static,
    ) -> Self {
        Self(readings, Update::Slide(by), Box::new(inputs))
    }

    pub fn repeated(
        readings: usize,
        inputs: impl Fn(f64, &mut Random) -> [f64; K] + Sync + 'static,
    ) -> Self {
        Self(readings, Update::Repeat, Box::new(inputs))
    }
}

type Likelihood<T> = Box<dyn Fn(&[T], &[Reading<T>]) -> T + Sync>;
type Simulator<T> = Box<dyn Fn(&[T], usize, &mut Random) -> Vec<Reading<f32>> + Sync>;

pub struct Model<T> {
    pub parameters: Vec<Parameter>,
    readings: usize,
    update: Update,
    likelihood: Likelihood<T>,
    simulator: Simulator<T>,
}

impl<T: Float> Model<T> {
    /// Given the parameters, `sensor` returns a closure from each reading's inputs to its noise.
    /// That closure sees the readings in order, so it may carry a state.
    pub fn new<const N: usize, const K: usize, S: FnMut([T; K]) -> D, D: Noise<T>>(
        parameters: impl Into<Vec<Parameter>>,
        Plan(readings, update, inputs): Plan<K>,
        sensor: impl Fn([T; N]) -> S + Copy + Sync + 'static,
    ) -> Self {
        let sensor = move |x: &[T]| sensor(x.try_into().expect("one value for each parameter"));
        let likelihood = move |x: &[T], readings: &[Reading<T>]| {
            let mut noise = sensor(x);
            let term =
                |r: &Reading<T>| noise(*r.inputs.first_chunk().unwrap()).log_density(r.value);
            readings.iter().map(term).sum()
        };
        let simulator = move |truth: &[T], count: usize, random: &mut Random| {
            let mut noise = sensor(truth);
            let read = |i| {
                let given = inputs(i as f64, random).map(|input| input as f32);
                let value = noise(given.map(|input| T::of(input.into()))).draw(random) as f32;
                Reading { inputs: std::array::from_fn(|k| *given.get(k).unwrap_or(&0.0)), value }
            };
            (0..count).map(read).collect()
        };
        let (likelihood, simulator): (Likelihood<T>, Simulator<T>) =
            (Box::new(likelihood), Box::new(simulator));
        Self { parameters: parameters.into(), readings, update, likelihood, simulator }
    }

    pub fn log_likelihood(&self, x: &[T], readings: &[Reading<T>]) -> T {
        (self.likelihood)(x, readings)
    }

    pub fn log_density(&self, x: &[T], readings: &[Reading<T>]) -> T {
        let term = |(i, (_, prior, _)): (usize, &Parameter)| prior.log_density(x[i], &x[..i]);
        self.parameters.iter().enumerate().map(term).sum::<T>() + self.log_likelihood(x, readings)
    }
}

/// The readings that a chain has at one time, and the truth behind the newest of them.
pub struct Data {
    pub truth: Vec<f64>,
    pub readings: Vec<Reading<f32>>,
}

impl Model<f64> {
    /// Fills `x` with the parameters that have these standard normal scores in the prior.
    pub fn place(&self, scores: &[f64], x: &mut [f64]) {
        for (i, (_, prior, _)) in self.parameters.iter().enumerate() {
            x[i] = prior.value(scores[i], &x[..i]);
        }
    }

    pub fn draw_from_prior(&self, random: &mut Random) -> Vec<f64> {
        let scores: Vec<f64> =
            self.parameters.iter().map(|_| random.sample(StandardNormal)).collect();
        let mut x = vec![0.0; scores.len()];
        self.place(&scores, &mut x);
        x
    }

    /// The first data, and the data after each update.
    fn simulate(&self, truth_changes: bool, random: &mut Random) -> Vec<Data> {
        let (first, step) = match self.update {
            Update::Grow(step) | Update::Slide(step) => (self.readings, step),
            Update::Repeat => (self.readings, 0),
        };
        let (mut truth, mut record, mut sequence) = (Vec::new(), Vec::new(), Vec::new());
        let mut began = 0;
        for update in 0..=UPDATES {
            if update == 0 || (truth_changes && update == NEW_TRUTH_AT) {
                truth = self.draw_from_prior(random);
                let fresh = (self.simulator)(&truth, first + UPDATES * step, random);
                let held = match self.update {
                    Update::Slide(_) if update > 0 => first + (update - 1) * step,
                    _ => 0,
                };
                record.truncate(held);
                record.extend(&fresh[held..]);
                began = update;
            }
            let readings = match self.update {
                Update::Grow(_) => record[..first + (update - began) * step].to_vec(),
                Update::Slide(_) => record[update * step..][..first].to_vec(),
                Update::Repeat => (self.simulator)(&truth, first, random),
            };
            sequence.push(Data { truth: truth.clone(), readings });
        }
        sequence
    }
}

/// One model in both float types.
pub struct Subject {
    pub name: &'static str,
    pub single: Model<f32>,
    pub double: Model<f64>,
}

impl Subject {
    /// Data set number `set`: the first data, and the data after each update.
    pub fn data(&self, set: usize) -> Vec<Data> {
        self.double.simulate(set % 2 == 1, &mut stream(&format!("{} {set}", self.name)))
    }
}

/// Lists models by their modules and names.
macro_rules! subjects {
    ($($module:ident: $($name:ident),+;)+) => {
        vec![$($(Subject {
            name: stringify!($name),
            single: $module::$name(),
            double: $module::$name(),
        },)+)+]
    };
}
pub(crate) use subjects;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{held_out, tuning};

    fn all() -> impl Iterator<Item = Subject> {
        tuning::subjects().into_iter().chain(held_out::subjects())
    }

    #[test]
    fn both_float_types_give_one_density() {
        for subject in all() {
            for Data { truth, readings } in subject.data(0) {
                let narrow: Vec<f32> = truth.iter().map(|&x| x as f32).collect();
                let wide: Vec<f64> = narrow.iter().map(|&x| x.into()).collect();
                let widened: Vec<_> = readings.iter().map(|reading| reading.to()).collect();
                let single = f64::from(subject.single.log_density(&narrow, &readings));
                let double = subject.double.log_density(&wide, &widened);
                assert!((single - double).abs() < 0.02, "{}: {single}, {double}", subject.name);
            }
        }
    }

    #[test]
    fn every_model_can_be_started() {
        for subject in all() {
            let data = subject.data(0);
            assert!(crate::trial::start(&subject, &data[0], 0).is_ok(), "{}", subject.name);
        }
    }

    #[test]
    fn updates_change_the_readings_and_in_odd_sets_the_truth() {
        for subject in all() {
            for set in 0..2 {
                let data = subject.data(set);
                assert!(data.windows(2).all(|pair| pair[0].readings != pair[1].readings));
                assert_eq!(data[0].truth != data[UPDATES].truth, set == 1, "{}", subject.name);
            }
        }
    }
}
