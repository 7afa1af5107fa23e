//! Variates, their log-densities, seeds and maths.

#[macro_use]
#[path = "../kernels/widths.rs"]
mod widths;

mod continuous;
mod densities;
mod discrete;
mod extremes;
mod fit;
mod math;
mod seeds;
