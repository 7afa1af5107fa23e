//! `examples/embassy` must follow its sensor while interrupts bring new readings.

use super::{cargo_run, numbers};
use crate::chip::Chip;
use anyhow::{Result, ensure};

pub fn check() -> Result<()> {
    let report = cargo_run("examples/embassy", Chip::M4F.target(), &[])?;
    let mut followed = 0;
    for line in report.lines() {
        // A refusal has fewer numbers. It is a fair answer, but not a usual one.
        if let [_time, mean, sd, truth] = numbers(line)[..] {
            ensure!(sd < 0.07 && (mean - truth).abs() < 4.0 * sd, "it lost the sensor:\n{report}");
            followed += 1;
        }
    }
    let is_enough = followed >= 10 && 10 * followed >= 9 * report.lines().count();
    ensure!(is_enough, "too few estimates:\n{report}");
    Ok(())
}
