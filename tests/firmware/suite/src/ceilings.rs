//! The sizes that the project promises to stay under on the Cortex-M4F. Recording cannot raise them.

use crate::chip::{Chip::M4F, Opt::Small};
use crate::figures::Figures;

pub struct Ceiling {
    pub name: &'static str,
    pub most: f64,
    /// `None` if its case did not run.
    pub bytes: Option<f64>,
}

pub fn all(figures: &Figures) -> [Ceiling; 5] {
    let default = figures.cost("default_with_summary", M4F, Small);
    [
        ("Default chain and `Summary`, N = 4: flash", 32, figures.default_flash),
        ("Default chain and `Summary`, N = 4: statics", 8, default.map(|cost| cost.ram)),
        ("Default chain and `Summary`, N = 4: stack", 2, default.map(|cost| cost.stack)),
        ("`AdaptiveWalk` and `Moments`, N = 4: flash", 10, figures.adaptive_flash),
        ("`GaussianWalk` and `Moments`, N = 2: flash", 5, figures.fixed_flash),
    ]
    .map(|(name, kib, bytes)| Ceiling { name, most: f64::from(kib * 1024), bytes })
}
