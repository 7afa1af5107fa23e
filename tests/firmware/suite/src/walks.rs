//! The flash of each walk in a program of its own.
//!
//! A case would overstate it, since a case holds its timing code and cannot inline what it shares
//! with the others.

use crate::chip::{Chip, Opt};
use crate::program::Image;
use crate::shell::{checkout, command, output, scratch};
use anyhow::{Result, ensure};

/// The bytes of one program of the `walks` package, on the M4F.
pub fn flash(program: &str) -> Result<f64> {
    let (target, profile) = (Chip::M4F.target(), Opt::Small.profile());
    let mut cargo = command(900, "cargo build --package walks --features bare-metal");
    cargo.args(["--bin", program, "--profile", profile, "--target", target]);
    output(cargo.current_dir(checkout("tests/firmware")))?;
    let image = Image::read(&scratch(target).join(profile).join(program))?;
    ensure!(image.ram > 0, "the linker dropped the chain");
    Ok(image.flash as f64)
}
