//! The posterior in `f64`, by a method that shares no code with the library's kernels.
//!
//! Two independent runs must mix, must agree, and must reach likelihoods as high as the truth's, which they
//! are not told. If they fail, both are made again with more particles.

mod marginal;
mod mixture;
mod scores;
mod smc;

pub use marginal::Marginal;

use crate::model::{Data, Model, prior::Prior};
use crate::{hash, stream};
use anyhow::{Context, Result};
use scores::Scores;
use serde::{Deserialize, Serialize};
use smc::Particle;
use std::{fs, path::Path};

/// Part of every cache key. Raise it when the method changes.
const METHOD: u32 = 2;
/// The particles in each attempt, which were simply chosen.
const PARTICLES: [usize; 3] = [1_200, 4_000, 12_000];
// How far two runs may differ: about a third of what the judge allows. Their pool errs by about half
// as much again.
const MEAN_GAP: f64 = 0.07;
const MASS_GAP: f64 = 0.017;
const SD_GAP: f64 = 0.07;
/// The truth is a draw from the posterior, so it all but never beats thousands of others by this
/// much in log-likelihood, unless they missed its mode.
const TRUTH_LEAD: f64 = 3.0;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    pub marginals: Vec<Marginal>,
    /// Whether the runs mixed, agreed on every mean and tail, and found the truth's mode.
    pub confirmed: bool,
    /// Whether they agreed on each sd, which a sliver of mass far away can leave in doubt.
    pub sd_confirmed: Vec<bool>,
    pub particles: usize,
}

impl Reference {
    /// Reads the reference from the `cache` folder, or makes it and leaves it there.
    pub fn cached(model: &Model<f64>, data: &Data, cache: &Path) -> Result<Self> {
        let path = cache.join(format!("{:016x}.json", fingerprint(model, data)));
        // A file that was cut short does not parse, and is made again.
        if let Some(found) = fs::read(&path).ok().and_then(|b| serde_json::from_slice(&b).ok()) {
            return Ok(found);
        }
        let reference = Self::new(model, data);
        let text = serde_json::to_vec(&reference)?;
        fs::create_dir_all(cache)
            .and_then(|()| fs::write(&path, text))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(reference)
    }

    pub fn new(model: &Model<f64>, data: &Data) -> Self {
        let mut reference = Self::attempt(model, data, PARTICLES[0]);
        for &particles in &PARTICLES[1..] {
            if !reference.confirmed || reference.sd_confirmed.contains(&false) {
                reference = Self::attempt(model, data, particles);
            }
        }
        reference
    }

    fn attempt(model: &Model<f64>, data: &Data, particles: usize) -> Self {
        let scores = Scores::new(model, data);
        let random = &mut stream(&format!("{:?} {particles}", data.readings));
        let runs = [(); 2].map(|()| smc::sample(&scores, particles, random));

        let at_truth = model.log_likelihood(&data.truth, &scores.readings);
        let rivals_truth = |draw: &Particle| draw.log_likelihood > at_truth - TRUTH_LEAD;
        let confirmed = runs.iter().all(|(run, mixed)| *mixed && run.iter().any(rivals_truth));
        let runs = runs.map(|(run, _)| {
            run.iter().map(|draw| scores.parameters(&draw.point)).collect::<Vec<_>>()
        });
        let mut reference = Self { marginals: vec![], confirmed, sd_confirmed: vec![], particles };
        for (i, (_, prior, _)) in model.parameters.iter().enumerate() {
            let marginal = |runs: &[Vec<smc::Point>]| {
                let draws = runs.iter().flatten().map(|x| x[i]).collect();
                Marginal::of(draws, matches!(prior, Prior::Angle))
            };
            let [first, second, both] = [&runs[..1], &runs[1..], &runs].map(marginal);
            let exempt = both.fills_circle();
            reference.confirmed &= exempt || agree(&first, &second);
            reference.sd_confirmed.push(exempt || (first.sd - second.sd).abs() < SD_GAP * both.sd);
            reference.marginals.push(both);
        }
        reference
    }
}

fn agree(a: &Marginal, b: &Marginal) -> bool {
    let shift = a.alignment(b.mean);
    let tail_agrees = |mass| (a.mass_below(b.quantile(mass) + shift) - mass).abs() < MASS_GAP;
    (a.mean - b.mean - shift).abs() < MEAN_GAP * a.sd.min(b.sd)
        && [0.05, 0.1, 0.9, 0.95].into_iter().all(tail_agrees)
}

/// A hash of the data and of what the model does: its draws from the prior, and its likelihood at
/// them and at the truth. Rounding to `f32` keeps a last-bit change in a logarithm from mattering.
fn fingerprint(model: &Model<f64>, data: &Data) -> u64 {
    let (readings, random) = (Scores::new(model, data).readings, &mut stream("fingerprint"));
    let probes = (0..32).map(|_| model.draw_from_prior(random)).chain([data.truth.clone()]);
    let behaviour = probes.flat_map(|x| [vec![model.log_likelihood(&x, &readings)], x].concat());
    let behaviour: Vec<f32> = behaviour.map(|x| x as f32).collect();
    let priors: Vec<Prior> = model.parameters.iter().map(|&(_, prior, _)| prior).collect();
    hash(format!("{METHOD} {priors:?} {:?} {behaviour:?}", data.readings).bytes())
}

#[cfg(test)]
mod tests;
