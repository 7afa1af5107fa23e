//! Metropolis–Hastings, finite-state and Gibbs kernels, and the ways to combine them.

#[macro_use]
mod widths;

mod cache;
mod combinators;
mod examples;
mod finite;
mod gibbs;
mod long_runs;
mod metropolis;
mod robustness;
mod slice;
mod wrapped;
