//! The host-side companion to [`chainless`].
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod table;

pub use table::Table;
