//! The firmware suite. Run it through `tests/firmware.sh`; `docs/budgets.md` describes it.

mod budgets;
mod ceilings;
mod checks;
mod chip;
mod comparisons;
mod examples;
mod figures;
mod program;
mod proof;
mod shell;
mod walks;

use anyhow::{Result, ensure};
use checks::{Checks, in_parallel};
use chip::Opt;
use figures::Figures;
use std::process::ExitCode;

fn main() -> Result<ExitCode> {
    let (flags, names): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    ensure!(
        flags.iter().all(|flag| flag == "--record"),
        "usage: tests/firmware.sh [--record] [NAME...]"
    );
    let record = !flags.is_empty();
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|part| name.contains(part));

    let has_cases = cases::all().any(|case| is_wanted(case.name));
    let examples = Vec::from_iter(examples::CHECKS.iter().filter(|(name, _)| is_wanted(name)));
    ensure!(has_cases || !examples.is_empty(), "no case or example has such a name");

    let checks = Checks::default();
    if has_cases {
        in_parallel(&Opt::ALL, |&opt| program::build_libraries(opt))
            .into_iter()
            .collect::<Result<()>>()?;
        let cases = cases::all()
            .filter(|case| is_wanted(case.name) || case.kind == cases::Kind::Instrument);
        let figures = Figures::measure(&Vec::from_iter(cases), &checks);
        budgets::judge(&figures, record, &checks)?;
        println!();
    }
    in_parallel(&examples, |(name, check)| {
        checks.note(name, check(record)).inspect(|()| println!("ok {name}"))
    });
    Ok(checks.report())
}
