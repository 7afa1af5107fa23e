//! Sinks and estimates, against batch answers and exact ones. `--nocapture` prints the figures.

mod batch;
mod spread;
mod streams;

mod discrete;
mod ess;
mod modes;
mod moments;
mod plumbing;
mod problems;
mod quantiles;
mod rhat;
