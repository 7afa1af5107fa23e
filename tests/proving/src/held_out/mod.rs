//! The models that the docs' figures come from. They were written without sight of the kernels.
//! Never tune on them: run them with `--totals`, and study faults on the other half.

mod calibrations;
mod cells;
mod decays;
mod hierarchies;
mod lifetimes;
mod lines;
mod outliers;
mod products;
mod ranging;
mod thresholds;
mod tones;

use crate::model::{Subject, subjects};

pub fn subjects() -> Vec<Subject> {
    subjects! {
        decays: isotope, soakage;
        cells: resting_cell, solar_cell;
        tones: mains_hum, rotor;
        lines: absorption, triplet;
        ranging: phase_ranger, microphones, signal_strength;
        thresholds: dithered_adc, packet_loss;
        lifetimes: oven_test, infant_mortality;
        outliers: clock_drift, second_return;
        products: heated_block, lamps_and_diodes;
        hierarchies: node_retries, pack_fade;
        calibrations: thermistor, eccentric_encoder;
    }
}
