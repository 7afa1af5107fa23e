//! The flash that the default chain and `Summary` add to firmware that is built as a user's is.

use super::cargo_run;
use crate::chip::Chip;
use crate::program::Image;
use crate::shell::scratch;
use anyhow::Result;

/// The bytes by which `least` exceeds `empty` on the M4F. Both must also run and succeed.
pub fn flash() -> Result<f64> {
    let target = Chip::M4F.target();
    let flash_of = |example| -> Result<f64> {
        cargo_run("examples/firmware", target, &["--example", example])?;
        Ok(Image::read(&scratch(target).join("release/examples").join(example))?.flash as f64)
    };
    Ok(flash_of("least")? - flash_of("empty")?)
}
