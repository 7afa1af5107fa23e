//! The host shim: parallel runs, their files and reports, and the model checks.

mod checks;
mod files;
#[cfg(unix)]
mod interruptions;
mod names;
mod planted_bugs;
mod report;
mod runs;
mod support;
