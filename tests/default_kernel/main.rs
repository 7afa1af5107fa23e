//! The self-tuning kernels, constraints and drivers, against exact answers.

mod accuracy;
mod constraints;
mod drivers;
mod efficiency;
mod hard_cases;
mod lean;
mod modes;
mod new_data;
mod ridges;
mod rounding;
mod sensors;
mod tally;
mod traps;

use chainless::kernel::Kernel;
use chainless::{Chain, Estimate, Float, Problem, Summary};

/// Warms up for the advised 2,500 N steps, and summarises `draws` draws.
fn summarise<D, T: Float, K: Kernel<[T; N], D>, const N: usize>(
    chain: &mut Chain<D, [T; N], K>,
    draws: usize,
) -> Summary<T, N> {
    chain.warm_up(2_500 * N);
    draw(chain, draws)
}

fn draw<D, T: Float, K: Kernel<[T; N], D>, const N: usize>(
    chain: &mut Chain<D, [T; N], K>,
    draws: usize,
) -> Summary<T, N> {
    let mut summary = Summary::new();
    chain.sample(draws, &mut summary);
    summary
}

fn errors_off<T: Float>(estimate: Estimate<T>, truth: f64) -> f64 {
    (estimate.mean.to_f64() - truth).abs() / estimate.mcse.to_f64()
}

/// Every estimate is given, and is within 4 MCSE of its true mean.
#[track_caller]
fn assert_means<T: Float, const N: usize>(summary: &Summary<T, N>, means: [f64; N]) {
    for (i, mean) in means.into_iter().enumerate() {
        let estimate = summary.estimate(i).unwrap();
        assert!(errors_off(estimate, mean) < 4.0, "parameter {i} should be {mean}: {estimate:?}");
    }
}

#[track_caller]
fn refusal<T: Float, const N: usize>(summary: &Summary<T, N>) -> Problem {
    summary.estimate(0).expect_err("the estimate should be refused")
}
