//! `examples/c-firmware`: its header, its calibration and its handling of mistakes.

use super::numbers;
use crate::program::Image;
use crate::proof::forbidden;
use crate::shell::{checkout, command, output, scratch};
use anyhow::{Context, Result, anyhow, ensure};
use cases::Forbidden;

/// The mean and sd of each of the calibration's parameters, by importance sampling.
const TRUTH: [(f32, f32); 4] =
    [(0.1692, 0.0406), (0.005158, 0.00069), (0.012151, 0.001597), (3.2195, 0.3261)];

pub fn check_header(record: bool) -> Result<()> {
    let library = checkout("examples/c-firmware/library");
    let config =
        cbindgen::Config::from_file(library.join("cbindgen.toml")).map_err(|e| anyhow!(e))?;
    let builder = cbindgen::Builder::new().with_config(config).with_src(library.join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate()?.write(&mut header);

    let path = library.join("chainless.h");
    // The C builds are reading it meanwhile, so it is written only if it must be.
    if std::fs::read(&path)? != header {
        ensure!(record, "chainless.h is out of date: run with --record");
        std::fs::write(&path, &header)?;
    }
    Ok(())
}

pub fn check_calibration(chip: &str) -> Result<()> {
    let report = build_and_run("examples/c-firmware", "calibrate", chip)?;
    let mut rows = report.lines().filter(|line| line.contains(" mcse "));
    for (true_mean, true_sd) in TRUTH {
        let row = rows.next().and_then(|line| numbers(line).try_into().ok());
        let [mean, sd, mcse]: [f32; 3] = row.with_context(|| format!("no estimate:\n{report}"))?;
        let is_right = (mean - true_mean).abs() < 4.0 * mcse && (sd / true_sd - 1.0).abs() < 0.05;
        ensure!(is_right && mcse < 0.03 * true_sd, "not the true posterior:\n{report}");
    }
    Ok(())
}

pub fn check_interface() -> Result<()> {
    let report = build_and_run("tests/firmware/c", "interface", "m0")?;
    ensure!(report.lines().any(|line| line == "0 failures"), "{report}");
    Ok(())
}

fn build_and_run(project: &str, program: &str, chip: &str) -> Result<String> {
    let build = scratch(&format!("{program}-{chip}"));
    let mut configure = command(120, "cmake -DCMAKE_COMPILE_WARNING_AS_ERROR=ON");
    configure.arg(format!("-DCHIP={chip}"));
    output(configure.arg("-S").arg(checkout(project)).arg("-B").arg(&build))?;
    let report = output(command(900, "cmake --build").arg(&build).args(["--target", "run"]))?;

    // C's printf brings its own doubles, so only the panic is the library's to answer for.
    let symbols = Image::read(&build.join(program))?.symbols;
    let can_panic = symbols.iter().any(|symbol| forbidden(symbol) == Some(Forbidden::Panic));
    ensure!(!can_panic, "the library can reach a panic");
    Ok(report)
}
