//! The `uplink` firmware's snapshot must resume on the host, and `chainless` must read its log.

use super::bare_metal::model::{BOUNDS, CHWIRUT2, NAMES, START};
use super::{cargo_run, numbers};
use crate::chip::Chip;
use crate::shell::{checkout, command, output, scratch};
use anyhow::{Context, Result, ensure};
use chainless::chain::Resumed;
use chainless::{Chain, Summary};
use std::fs::{self, File};
use std::path::Path;

pub fn check() -> Result<()> {
    let installed = scratch("installed");
    let mut install = command(900, "cargo install --quiet --locked --debug --force --path");
    output(install.arg(checkout("std-shim")).arg("--root").arg(&installed))?;

    for chip in [Chip::M0, Chip::M4F] {
        let log = cargo_run("examples/firmware", chip.target(), &["--example", "uplink"])?;
        let summary = resume(&log)?;
        let frames = String::from_iter(
            log.split_inclusive('\n').filter(|line| !line.starts_with("summary")),
        );
        for log in [frames, log] {
            read(&installed, &log, &summary)?;
        }
    }
    Ok(())
}

/// Finishes the run from the device's snapshot, and holds it to one that was never interrupted.
fn resume(log: &str) -> Result<Summary<f32, 4>> {
    let listed = log.lines().find_map(|line| line.strip_prefix("chain [")?.strip_suffix(']'));
    let snapshot =
        Vec::from_iter(numbers(listed.context("no snapshot")?).iter().map(|&byte| byte as u8));
    let mut resumed = Chain::constrained(CHWIRUT2, START, BOUNDS, 0)?;
    ensure!(resumed.restore(&snapshot)? == Resumed::AsSaved);
    resumed.warm_up(5_630);
    let mut straight = Chain::constrained(CHWIRUT2, START, BOUNDS, 42)?;
    straight.warm_up(10_000);

    let [resumed, straight] = [resumed, straight].map(|mut chain| {
        let mut summary = Summary::new();
        chain.sample(10_000, &mut summary);
        (chain.save(&mut [0; 2_048]).map(<[u8]>::to_vec), summary)
    });
    ensure!(resumed.0.is_ok() && resumed == straight, "the resumed run differs");
    Ok(resumed.1)
}

/// Gives a log to the installed command, which must report the estimates of `summary` exactly.
fn read(installed: &Path, log: &str, summary: &Summary<f32, 4>) -> Result<()> {
    fs::write(installed.join("log"), log)?;
    let mut chainless = command(60, "bin/chainless --out results --overwrite --names");
    chainless.arg(NAMES.join(",")).current_dir(installed);
    output(chainless.stdin(File::open(installed.join("log"))?))?;

    let json = fs::read_to_string(installed.join("results/summary.json"))?;
    for estimate in summary.estimates() {
        let estimate = estimate?;
        for (field, value) in
            [("mean", estimate.mean), ("sd", estimate.sd), ("mcse", estimate.mcse)]
        {
            let is_it = |line: &str| line.contains(field) && numbers(line) == [value];
            ensure!(json.lines().any(is_it), "no {field} of {value} in\n{json}");
        }
    }
    let report = fs::read_to_string(installed.join("results/report.html"))?;
    ensure!(report.contains("The checks passed"), "the report is\n{report}");
    Ok(())
}
