//! Drivers that read estimates: several [`Chains`], and running [`Until`] a goal is met.

mod chains;
mod goal;
mod until;

pub use chains::Chains;
pub use goal::{Decided, Goal, MaxMcse, MinEss};
pub use until::{Ending, Until};
