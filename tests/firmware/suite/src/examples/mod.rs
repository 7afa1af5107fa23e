//! The example programs, run as their users would run them.

mod bare_metal;

use crate::shell::{checkout, command, output};
use anyhow::Result;

/// A name, and a check that goes by it.
pub type Check = (&'static str, fn() -> Result<()>);

pub const CHECKS: &[Check] = &[
    ("example_m0", || bare_metal::check("thumbv6m-none-eabi")),
    ("example_m4f", || bare_metal::check("thumbv7em-none-eabihf")),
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
