//! Why an estimate is refused.

use core::fmt;

/// Why the draws cannot support an estimate. `Display` says what to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[repr(u8)]
pub enum Problem {
    /// There are too few draws to judge.
    TooFewDraws = 1,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("too few draws: sample for longer")
    }
}

impl core::error::Error for Problem {}
