//! Estimates, and the diagnostics that guard them.
