//! Eleven nonlinear regressions from NIST's Statistical Reference Datasets, as plain densities.
//!
//! The folder holds a `NAME.csv` of `x,y` for each, and a `reference.csv` with each parameter's start,
//! bounds and posterior quantiles. The prior is flat within the bounds. The noise is normal with an
//! unknown sd, flat in its logarithm and integrated out, so that m residuals whose squares sum to S
//! have the log-density −(m/2) ln S. It can be sampled instead, as a last parameter.

use crate::model::square;
use crate::sampler;
use crate::table::{self, Tally};
use crate::trial::Mode;
use anyhow::{Context, Result, ensure};
use chainless::Constraint::{Between, Positive};
use chainless::math::{atan, exp, ln, powf};
use serde::{Deserialize, de::DeserializeOwned};
use std::{f32::consts::PI, ops::Range, path::Path};

type Curve = fn(&[f32], f32) -> f32;

/// These must always be answered.
const MILD: [(&str, Curve); 6] = [
    ("Chwirut2", |b, x| exp(-b[0] * x) / (b[1] + b[2] * x)),
    ("Misra1b", |b, x| b[0] * (1.0 - 1.0 / square(1.0 + b[1] * x / 2.0))),
    ("Gauss1", |b, x| {
        let peak = |b: &[f32]| b[0] * exp(-square((x - b[1]) / b[2]));
        b[0] * exp(-b[1] * x) + peak(&b[2..]) + peak(&b[5..])
    }),
    ("Kirby2", |b, x| polynomial(&b[..3], x) / (1.0 + x * polynomial(&b[3..], x))),
    ("Roszman1", |b, x| b[0] - b[1] * x - atan(b[2] / (x - b[3])) / PI),
    ("BoxBOD", |b, x| b[0] * (1.0 - exp(-b[1] * x))),
];

const CURVED: [(&str, Curve); 5] = [
    ("Lanczos3", |b, x| b.chunks(2).map(|b| b[0] * exp(-b[1] * x)).sum()),
    ("MGH09", |b, x| b[0] * (x * x + b[1] * x) / (x * x + b[2] * x + b[3])),
    ("MGH10", |b, x| b[0] * exp(b[1] / (x + b[2]))),
    ("Thurber", |b, x| polynomial(&b[..4], x) / (1.0 + x * polynomial(&b[4..], x))),
    ("Bennett5", |b, x| b[0] * powf(b[1] + x, -1.0 / b[2])),
];

fn polynomial(coefficients: &[f32], x: f32) -> f32 {
    coefficients.iter().rfold(0.0, |sum, coefficient| sum * x + coefficient)
}

#[derive(Deserialize)]
struct Row {
    problem: String,
    parameter: String,
    /// These three are blank for the noise.
    start: Option<f32>,
    low: Option<f32>,
    high: Option<f32>,
    q05: f32,
    median: f32,
    q95: f32,
}

impl Row {
    /// The median must be within a tenth of the reference's 90% interval, and the interval from 0.72
    /// to 1.6 times as wide.
    fn fault(&self, [q05, median, q95]: [f32; 3]) -> Option<String> {
        let width = self.q95 - self.q05;
        let (error, ratio) = ((median - self.median) / width, (q95 - q05) / width);
        let right = error.abs() <= 0.1 && (0.72..=1.6).contains(&ratio);
        let name = &self.parameter;
        (!right).then(|| format!("WRONG {name}: median {error:+.2} intervals, width ×{ratio:.2}"))
    }
}

fn read<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<Vec<T>> {
    let path = folder.join(format!("{name}.csv"));
    let rows = csv::Reader::from_path(&path).and_then(|file| file.into_deserialize().collect());
    rows.with_context(|| format!("cannot read {}", path.display()))
}

/// Prints a row for each wanted problem. Returns whether every mild run was answered, with at most one
/// wrong answer for each 220 runs.
pub fn run(
    folder: &Path,
    wanted: impl Fn(&str) -> bool,
    seeds: Range<u64>,
    sample_noise: bool,
    verbose: bool,
) -> Result<bool> {
    let reference: Vec<Row> = read(folder, "reference")?;
    let (mut total, mut mild_answered) = (Tally::default(), true);
    table::print_heading();
    for (name, curve) in MILD.into_iter().chain(CURVED).filter(|(name, _)| wanted(name)) {
        let readings: Vec<(f32, f32)> = read(folder, name)?;
        let count = readings.len() as f32;
        let squares =
            |b: &[f32]| readings.iter().map(|&(x, y)| square(y - curve(b, x))).sum::<f32>();
        let density = |x: &[f32]| match x {
            &[ref b @ .., sigma] if sample_noise => {
                -0.5 * squares(b) / square(sigma) - (count + 1.0) * ln(sigma)
            }
            b => -0.5 * count * ln(squares(b)),
        };
        // The last row is the noise's, and is judged only if there is an estimate to go with it.
        let rows: Vec<_> = reference.iter().filter(|row| row.problem == name).collect();
        let declare = |row: &&Row| Some((row.start?, Between(row.low?, row.high?)));
        let mut parameters: Vec<_> = rows.iter().map_while(declare).collect();
        ensure!(rows.len() == parameters.len() + 1, "reference.csv lacks rows for {name}");
        if sample_noise {
            let start: Vec<f32> = parameters.iter().map(|&(start, _)| start).collect();
            parameters.push(((squares(&start) / count).sqrt(), Positive));
        }

        let mut tally = Tally::default();
        for seed in seeds.clone() {
            let outcome = sampler::constrained(Box::new(density), &parameters, seed)?.until();
            let claims = outcome.estimates.iter().map(|e| e.map(|e| [e.q05, e.median, e.q95]));
            let faults: Vec<_> = rows.iter().zip(claims).filter_map(|(r, c)| r.fault(c?)).collect();
            tally.count(&outcome);
            tally.wrong += usize::from(!faults.is_empty());
            for remark in outcome.refusal.iter().chain(&faults).filter(|_| verbose) {
                println!("    {name} seed {seed}: {remark}");
            }
        }
        table::print_row(name, Mode::Until, &tally);
        mild_answered &= tally.answered == tally.runs || MILD.iter().all(|mild| mild.0 != name);
        total.add(&tally);
    }
    ensure!(total.runs > 0, "no problem or no seed was selected");
    table::print_row("total", Mode::Until, &total);
    Ok(mild_answered && total.wrong * 220 <= total.runs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shifted_narrow_or_wide_interval_is_wrong() {
        let text = "problem,parameter,start,low,high,q05,median,q95\nA,b1,,,,0,5,10";
        let row: Row =
            csv::Reader::from_reader(text.as_bytes()).deserialize().next().unwrap().unwrap();
        assert_eq!(row.fault([1.0, 5.9, 8.3]), None);
        for claim in [[0.0, 6.1, 10.0], [1.5, 5.0, 8.5], [-3.5, 5.0, 13.0], [0.0, f32::NAN, 10.0]] {
            assert!(row.fault(claim).is_some(), "{claim:?}");
        }
    }
}
