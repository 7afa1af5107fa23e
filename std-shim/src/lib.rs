//! The host-side companion to [`chainless`]: try a model on a laptop before it goes into firmware.
//!
//! A `Run` samples chains in parallel and streams their draws to `StanCsv` files. Its [`Results`]
//! print as a [`Table`], and become JSON or an HTML report. An `Output` is the folder for all of
//! these, and `check` holds tests for your own models. All sampling and estimating is the core's.
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

#[cfg(feature = "check")]
pub mod check;
mod error;
#[cfg(feature = "report")]
mod output;
mod results;
#[cfg(feature = "run")]
mod run;
#[cfg(feature = "report")]
pub mod snapshot;

pub use error::Error;
#[cfg(feature = "report")]
pub use output::{Output, replace_file};
pub use results::{Results, Table};
#[cfg(feature = "run")]
pub use run::{Run, StanCsv};
