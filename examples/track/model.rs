//! A sensor whose offset drifts, seen through a window of its latest readings.

use chainless::Constraint::{self, Free, Positive};
use chainless::{Target, math};

pub const WINDOW: usize = 32;
pub const NAMES: [&str; 3] = ["offset", "drift", "noise"];
pub const START: [f32; 3] = [0.0, 0.0, 1.0];
pub const CONSTRAINTS: [Constraint<f32>; 3] = [Free, Free, Positive];

/// The latest readings, newest first. Over so short a time the offset moves in a straight line.
#[derive(Clone)]
pub struct Window(pub [f32; WINDOW]);

impl Window {
    /// Adds a reading and drops the oldest.
    pub fn push(&mut self, mut reading: f32) {
        self.0.iter_mut().for_each(|slot| core::mem::swap(slot, &mut reading));
    }
}

impl Target<[f32; 3]> for Window {
    type Float = f32;

    /// `offset` is that of the newest reading, and `drift` its change from one reading to the next.
    fn log_density(&mut self, &[offset, drift, noise]: &[f32; 3]) -> f32 {
        let (mut expected, mut squares) = (offset, 0.0);
        for reading in self.0 {
            squares += (reading - expected) * (reading - expected);
            expected -= drift;
        }
        // The priors on offset, drift and ln noise are flat.
        -0.5 * squares / (noise * noise) - (WINDOW + 1) as f32 * math::ln(noise)
    }
}
