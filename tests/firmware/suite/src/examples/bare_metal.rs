//! `examples/firmware` must stream the host's estimates, bit for bit.

#[path = "../../../../../examples/calibrate/model.rs"]
pub(super) mod model;

use super::{cargo_run, numbers};
use anyhow::{Result, ensure};
use chainless::{Chain, Summary};
use std::fmt::Write;

pub fn check(target: &str) -> Result<()> {
    let mut chain = Chain::constrained(model::CHWIRUT2, model::START, model::BOUNDS, 42)?;
    chain.warm_up(10_000);
    let mut summary = Summary::new();
    let mut host = String::new();
    for _ in 0..4 {
        chain.sample(10_000, &mut summary);
        writeln!(host, "after {} draws", summary.count())?;
        for (i, name) in model::NAMES.into_iter().enumerate() {
            writeln!(host, "{name}: {:?}", summary.estimate(i)?)?;
        }
    }

    // Both sides print enough digits to tell any two floats apart.
    let bits = |text| Vec::from_iter(numbers(text).into_iter().map(f32::to_bits));
    let device = cargo_run("examples/firmware", target, &[])?;
    ensure!(bits(&device) == bits(&host), "the device printed\n{device}\nand the host\n{host}");
    Ok(())
}
