//! The models on which the library's rules and constants may be tuned.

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
        decays: cooling, afterglow;
        cells: pulsed_cell, discharge;
        tones: tone, ring_down;
        lines: resonance, doublet;
        ranging: tag, bearings;
        thresholds: comparator, laser_knee;
        lifetimes: fault_rate, wear_out;
        outliers: tank_level, glitchy_line;
        products: two_gains, saturation;
        hierarchies: batch_offsets, pixel_gains;
        calibrations: gas_blend, accelerometer;
    }
}
