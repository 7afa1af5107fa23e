//! The example programs, built and run as their users would.

mod bare_metal;
mod c;
mod embassy;
mod uplink;

use crate::shell::{checkout, command, output};
use anyhow::Result;

/// A name, and a check that is told whether to record.
pub type Check = (&'static str, fn(bool) -> Result<()>);

pub const CHECKS: &[Check] = &[
    ("example_m0", |_| bare_metal::check("thumbv6m-none-eabi")),
    ("example_m4f", |_| bare_metal::check("thumbv7em-none-eabihf")),
    ("example_embassy", |_| embassy::check()),
    ("example_uplink", |_| uplink::check()),
    ("c_header", c::check_header),
    ("c_hard_float", |_| c::check_calibration("m4-hard")),
    ("c_soft_float", |_| c::check_calibration("m4-soft")),
    ("c_interface", |_| c::check_interface()),
];

/// What `cargo run --release` prints in an example's folder.
fn cargo_run(folder: &str, target: &str) -> Result<String> {
    let mut cargo = command(900, "cargo run --release --target");
    output(cargo.arg(target).current_dir(checkout(folder)))
}

/// The words of `text` that are numbers.
fn numbers(text: &str) -> Vec<f32> {
    let words = text.split([' ', ',', '\n']);
    words.filter_map(|word| word.parse().ok()).collect()
}
