//! The example programs, built and run as their users would.

mod bare_metal;
mod c;
mod embassy;
pub mod least;
mod uplink;

use crate::chip::Chip::{M0, M4F};
use crate::shell::{checkout, command, output};
use anyhow::Result;

/// A name, and a check that is told whether to record.
pub type Check = (&'static str, fn(bool) -> Result<()>);

pub const CHECKS: &[Check] = &[
    ("example_m0", |_| bare_metal::check(M0.target())),
    ("example_m4f", |_| bare_metal::check(M4F.target())),
    ("example_embassy", |_| embassy::check()),
    ("example_uplink", |_| uplink::check()),
    ("c_header", c::check_header),
    ("c_hard_float", |_| c::check_calibration("m4-hard")),
    ("c_soft_float", |_| c::check_calibration("m4-soft")),
    ("c_interface", |_| c::check_interface()),
];

/// What `cargo run --release` prints in an example's folder.
fn cargo_run(folder: &str, target: &str, options: &[&str]) -> Result<String> {
    let mut cargo = command(900, "cargo run --release --target");
    output(cargo.arg(target).args(options).current_dir(checkout(folder)))
}

/// The words of `text` that are numbers.
fn numbers(text: &str) -> Vec<f32> {
    let words = text.split([' ', ',', '\n']);
    words.filter_map(|word| word.parse().ok()).collect()
}
