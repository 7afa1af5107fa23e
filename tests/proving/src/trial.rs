//! Runs the library on one data set of one model, and judges what it says.

use crate::judge::{Claim, judge};
use crate::model::{Data, Parameter, Subject};
use crate::reference::Reference;
use crate::sampler::{self, Density, Outcome, Started};
use crate::table::Tally;
use anyhow::Result;
use clap::ValueEnum;
use std::{fmt, path::Path};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Mode {
    /// From cold, under `Until::new(MinEss(400.0))`
    Until,
    /// From cold, with 2,500 N steps of warm-up and 20,000 draws
    Fixed,
    /// A chain that is kept through each update, under a new `Until`
    Kept,
    /// A chain that is saved before each update, and restored over the new data
    Restored,
    /// From cold under `Until`, on the data after each update
    Afresh,
}

impl Mode {
    pub fn follows_updates(self) -> bool {
        !matches!(self, Self::Until | Self::Fixed)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

fn density<'a>(subject: &'a Subject, data: &'a Data) -> Density<'a> {
    Box::new(|x| subject.single.log_density(x, &data.readings))
}

pub(crate) fn start<'a>(subject: &'a Subject, data: &'a Data, seed: u64) -> Started<'a> {
    let declare = |&(_, prior, start): &Parameter| (start as f32, prior.constraint());
    let parameters: Vec<_> = subject.single.parameters.iter().map(declare).collect();
    sampler::constrained(density(subject, data), &parameters, seed)
}

/// One data set of one model, with a reference for each update that is wanted.
pub struct Trial<'a> {
    subject: &'a Subject,
    set: usize,
    data: Vec<Data>,
    references: Vec<Reference>,
}

impl<'a> Trial<'a> {
    pub fn new(subject: &'a Subject, set: usize, updates: bool, cache: &Path) -> Result<Self> {
        let mut data = subject.data(set);
        if !updates {
            data.truncate(1);
        }
        let references = data.iter().map(|data| Reference::cached(&subject.double, data, cache));
        let references = references.collect::<Result<_>>()?;
        Ok(Self { subject, set, data, references })
    }

    /// A line for each reference that cannot be used, or not in full.
    pub fn doubts(&self) -> Vec<String> {
        let mut doubts = Vec::new();
        for (update, reference) in self.references.iter().enumerate() {
            let place = format!("{} set {} update {update}", self.subject.name, self.set);
            if !reference.confirmed {
                doubts.push(format!("{place}: not confirmed, so no answer is judged"));
                continue;
            }
            for (i, (name, ..)) in self.subject.double.parameters.iter().enumerate() {
                if reference.marginals[i].fills_circle() {
                    doubts.push(format!("{place}: {name} fills the circle, and is not judged"));
                } else if !reference.sd_confirmed[i] {
                    doubts.push(format!("{place}: the sd of {name} is not confirmed, or judged"));
                }
            }
        }
        doubts
    }

    /// Counts the runs of one seed, and returns a line for each refusal and fault.
    pub fn run(&self, mode: Mode, seed: u64) -> Result<(Tally, Vec<String>)> {
        let (mut tally, mut lines) = (Tally::default(), Vec::new());
        for (update, outcome) in self.outcomes(mode, seed)? {
            let place = format!("{} {mode} set {} seed {seed}", self.subject.name, self.set);
            let remarks = self.assess(&outcome, &self.references[update], &mut tally);
            lines.extend(remarks.iter().map(|remark| format!("{place} update {update}: {remark}")));
        }
        Ok((tally, lines))
    }

    /// Each run that is to be judged, with the number of its update.
    fn outcomes(&self, mode: Mode, seed: u64) -> Result<Vec<(usize, Outcome)>> {
        // No two runs share random numbers, so each is new evidence.
        let cold = |update: usize| {
            let label = format!("{} {mode} {} {seed} {update}", self.subject.name, self.set);
            start(self.subject, &self.data[update], crate::hash(label.bytes()))
        };
        let mut chain = cold(0)?;
        match mode {
            Mode::Until => return Ok(vec![(0, chain.until())]),
            Mode::Fixed => return Ok(vec![(0, chain.fixed())]),
            Mode::Kept | Mode::Restored => drop(chain.until()),
            Mode::Afresh => {}
        }
        let mut outcomes = Vec::new();
        for (update, data) in self.data.iter().enumerate().skip(1) {
            match mode {
                Mode::Kept => chain.update(density(self.subject, data)),
                Mode::Restored => {
                    let snapshot = chain.save()?;
                    chain = cold(update)?;
                    chain.restore(&snapshot)?;
                }
                _ => chain = cold(update)?,
            }
            outcomes.push((update, chain.until()));
        }
        Ok(outcomes)
    }

    fn assess(&self, outcome: &Outcome, reference: &Reference, tally: &mut Tally) -> Vec<String> {
        tally.count(outcome);
        let answered = outcome.refusal.is_none();
        let refusal = |name| format!("refused as {name} after {} evaluations", outcome.evaluations);
        let mut remarks: Vec<_> = outcome.refusal.iter().map(refusal).collect();
        let claims: Vec<_> = outcome.estimates.iter().map(|e| e.map(Claim::from)).collect();
        let Some(verdict) = judge(&claims, reference) else {
            tally.unjudged += usize::from(answered);
            return remarks;
        };
        tally.wrong += usize::from(answered && !verdict.wrong.is_empty());
        tally.wrong_in_part += usize::from(!answered && !verdict.wrong.is_empty());
        tally.sd_off += usize::from(answered && !verdict.sd_off.is_empty());
        for (i, claim) in claims.iter().enumerate() {
            let fault = match (verdict.wrong.contains(&i), verdict.sd_off.contains(&i)) {
                (true, _) => "WRONG",
                (false, true) => "sd off",
                (false, false) => continue,
            };
            let (name, truth) = (self.subject.double.parameters[i].0, &reference.marginals[i]);
            remarks.extend(claim.map(|c| format!("{fault} {i} {name}: {}", c.against(truth))));
        }
        remarks
    }
}
