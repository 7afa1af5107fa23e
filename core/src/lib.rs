//! Bayesian inference that fits in firmware.
//!
//! Give a [`Chain`] the logarithm of a density, and read [`Estimate`]s from a [`Summary`] as they
//! form. Nothing is allocated, and the draws are not stored. If they cannot support an estimate, you
//! get a [`Problem`] that says what to try.
//!
//! ```
//! use chainless::{Chain, Summary};
//!
//! let log_density = |x: &[f32; 2]| -0.5 * (x[0] * x[0] + x[1] * x[1]);
//! let mut chain = Chain::new(log_density, [0.0, 0.0], 42)?; // start, u64 seed
//! chain.warm_up(4_000);
//! let mut summary = Summary::new();
//! chain.sample(20_000, &mut summary);
//! let x0 = summary.estimate(0)?;
//! assert!(x0.mean.abs() < 4.0 * x0.mcse);
//! # Ok::<(), chainless::Error>(())
//! ```
//!
//! Data flows one way: [`target`] → [`kernel`] → [`chain`] → [`sink`] → [`estimate`]. The drivers in
//! [`run`] sit on top. Write models with [`math`] and [`variate`], and keep them across a reset with
//! [`snapshot`]. The feature `defmt` implements `defmt::Format` for estimates, errors and sinks.
#![no_std]
#![deny(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

#[macro_use]
mod tuples;

mod error;
mod float;
pub mod math;
pub mod matrix;
pub mod variate;
mod vector;

pub mod snapshot;

pub mod target;

pub mod kernel;

pub mod chain;

pub mod sink;

pub mod estimate;

pub mod run;

pub use chain::{Chain, Sink};
pub use error::{Error, Problem, Refusal, Remedy, SnapshotError};
pub use estimate::{Estimate, Summary};
pub use float::Float;
pub use kernel::Constraint;
pub use rand_core::{self, Rng};
pub use snapshot::Snapshot;
pub use target::Target;
pub use variate::DefaultRng;
