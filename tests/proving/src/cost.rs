//! The evaluations that a cold and a kept `Until` take on calibrate and the posteriordb models.
//!
//! These models have fixed data, so an update is imitated by moving the whole posterior, as far as
//! a tenth more readings typically would: by √0.1 of a draw's offset from the mean.

use crate::sampler::{self, Density};
use crate::table::{self, Table, Tally};
use crate::trial::Mode;
use anyhow::{Result, ensure};
use chainless::Float;
use std::ops::Range;
use support::posteriors::{self, Model, Visitor, posteriordb};

const MODES: [Mode; 2] = [Mode::Until, Mode::Kept];

struct Meter<W> {
    wanted: W,
    seeds: Range<u64>,
    table: Table,
}

impl<W: Fn(&str) -> bool> Visitor for Meter<W> {
    fn visit<T: Float, const N: usize>(&mut self, model: Model<T, N>) {
        if !(self.wanted)(model.name) {
            return;
        }
        let moved = |shift: [f32; N]| -> Density {
            let log_density = &model.log_density;
            Box::new(move |x| {
                log_density(&std::array::from_fn(|i| T::of((x[i] - shift[i]).into()))).to_f64()
                    as f32
            })
        };
        let start = model.start.map(|x| x.to_f64() as f32);
        let mut tallies = MODES.map(|_| Tally::default());
        let mut draw = sampler::draws(moved([0.0; N]), start).expect("a possible start");
        for seed in self.seeds.clone() {
            let mut chain = sampler::unconstrained(moved([0.0; N]), start, seed).unwrap();
            tallies[0].count(&chain.until());
            // The difference of two draws has twice the posterior's covariance.
            let (a, b) = (draw(), draw());
            chain.update(moved(std::array::from_fn(|i| 0.05_f32.sqrt() * (a[i] - b[i]))));
            tallies[1].count(&chain.until());
        }
        for (mode, tally) in MODES.into_iter().zip(tallies) {
            table::print_row(model.name, mode, &tally);
            self.table.0.push((model.name, mode, tally));
        }
    }
}

/// Prints the costs of each wanted model. Returns whether a kept chain took at most half of a cold
/// one's evaluations, in geometric mean.
pub fn run(wanted: impl Fn(&str) -> bool, seeds: Range<u64>) -> Result<bool> {
    let mut meter = Meter { wanted, seeds, table: Table::default() };
    table::print_heading();
    meter.visit(posteriors::calibrate::<f32>());
    posteriordb::visit::<f32>(&mut meter);
    let [cold, kept] = MODES.map(|mode| meter.table.total(mode));
    ensure!(cold.runs > 0, "no model or no seed was selected");
    table::print_row("total", Mode::Until, &cold);
    table::print_row("total", Mode::Kept, &kept);
    let ratio = kept.evaluations() / cold.evaluations();
    println!(
        "A kept chain takes {ratio:.2} of a cold one's evaluations. Answers are not judged here."
    );
    Ok(ratio <= 0.5)
}
