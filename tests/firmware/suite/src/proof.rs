//! Proof by the linker: it drops whatever a program cannot reach, so what is absent cannot run.
//!
//! An allocator needs no check. The cases define none, so a use of `alloc` would not compile.

use crate::program::{Image, Program};
use anyhow::{Result, bail, ensure};
use cases::{Forbidden, Kind};

pub fn forbidden(symbol: &str) -> Option<Forbidden> {
    // Arm's helpers are named like `__aeabi_dmul` and `__aeabi_f2d`, and the generic ones like
    // `__muldf3`. None of the three chips has `f64` instructions.
    let is_double = match symbol.strip_prefix("__aeabi_") {
        Some(helper) => {
            helper.starts_with('d') || helper.starts_with("cd") || helper.ends_with("2d")
        }
        None => symbol.starts_with("__") && symbol.contains("df"),
    };
    if symbol.contains("a_panic_is_reachable") {
        Some(Forbidden::Panic)
    } else if symbol.contains("flt2dec") {
        Some(Forbidden::FloatFormatting)
    } else {
        is_double.then_some(Forbidden::DoubleArithmetic)
    }
}

/// Fails if the program links what its kind may not, or if a control goes uncaught.
pub fn check(program: &Program, image: &Image) -> Result<()> {
    let mut found = image.symbols.iter().filter_map(|symbol| Some((forbidden(symbol)?, symbol)));
    let offence = match program.case.kind {
        Kind::Single | Kind::Compact | Kind::Instrument => found.next(),
        Kind::Job | Kind::LongJob | Kind::Race => found.next(),
        Kind::Double => found.find(|&(what, _)| what != Forbidden::DoubleArithmetic),
        Kind::Baseline => None,
        Kind::Control(planted) => {
            ensure!(found.any(|(what, _)| what == planted), "the proof missed {planted:?}");
            None
        }
    };
    match offence {
        Some((what, symbol)) => bail!("{what:?}: it reaches {symbol}{}", program.path_to(symbol)?),
        None => Ok(()),
    }
}
