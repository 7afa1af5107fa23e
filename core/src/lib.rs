//! Bayesian inference that fits in firmware.
//!
//! Data flows one way: [`target`] → [`kernel`] → [`chain`] → [`sink`] → [`estimate`].
#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

#[macro_use]
mod tuples;

mod error;
mod float;
pub mod math;
pub mod matrix;
pub mod variate;

pub mod snapshot;

pub mod target;

pub mod kernel;

pub mod chain;

pub mod sink;

pub mod estimate;

pub mod run;

pub use chain::{Chain, Sink};
pub use error::{Error, Problem, SnapshotError};
pub use estimate::{Estimate, Summary};
pub use float::Float;
pub use kernel::constrained::Constraint;
pub use rand_core::{self, Rng};
pub use snapshot::Snapshot;
pub use target::Target;
pub use variate::DefaultRng;
