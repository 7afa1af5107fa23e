//! NUTS, HMC and gradients, against exact answers.

/// Makes a test for each kernel and metric, in both float types, of each function that is generic
/// over a [`Family`](crate::Family) and a float.
macro_rules! for_each_kernel {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[test]
            fn nuts_dense_f64() {
                super::$test::<crate::DenseNuts, f64>();
            }
            #[test]
            fn nuts_diagonal_f32() {
                super::$test::<crate::DiagonalNuts, f32>();
            }
            #[test]
            fn hmc_dense_f32() {
                super::$test::<crate::DenseHmc, f32>();
            }
            #[test]
            fn hmc_diagonal_f64() {
                super::$test::<crate::DiagonalHmc, f64>();
            }
        }
    )+};
}

#[path = "../../examples/eight_schools/model.rs"]
mod schools;

mod constraints;
mod exactness;
mod gradient_check;
mod hard_cases;
mod posteriors;
mod targets;
mod warm_up;

use chainless::kernel::{Hmc, Kernel, Nuts};
use chainless::target::Gradient;
use chainless::variate::generator;
use chainless::{Chain, Float, Summary};

/// A kind of kernel, for any float, dimension and target.
trait Family {
    /// The most evaluations in a step.
    const CAP: u64;

    fn kernel<T: Float, const N: usize, D>() -> impl Kernel<[T; N], D>
    where
        D: Gradient<[T; N], Float = T>;

    fn chain<T: Float, const N: usize, D: Gradient<[T; N], Float = T>>(
        target: D,
        start: [f64; N],
        seed: u64,
    ) -> Chain<D, [T; N], impl Kernel<[T; N], D>> {
        Chain::with_kernel(target, start.map(T::of), Self::kernel(), generator(seed)).unwrap()
    }
}

macro_rules! family {
    ($($name:ident: $kernel:expr, $cap:literal;)+) => {$(
        struct $name;

        impl Family for $name {
            const CAP: u64 = $cap;

            fn kernel<T: Float, const N: usize, D>() -> impl Kernel<[T; N], D>
            where
                D: Gradient<[T; N], Float = T>,
            {
                $kernel
            }
        }
    )+};
}

family! {
    DenseNuts: Nuts::new(), 1024;
    DiagonalNuts: Nuts::diagonal(), 1024;
    DenseHmc: Hmc::new(), 257;
    DiagonalHmc: Hmc::diagonal(), 257;
}

/// Warms up for the advised 1,000 steps, and summarises `draws` draws.
fn summarise<D, T: Float, const N: usize>(
    chain: &mut Chain<D, [T; N], impl Kernel<[T; N], D>>,
    draws: usize,
) -> Summary<T, N> {
    chain.warm_up(1_000);
    let mut summary = Summary::new();
    chain.sample(draws, &mut summary);
    summary
}

/// The first estimates are given, with means within 4.5 MCSE of the truth and sds within 12%.
#[track_caller]
fn assert_moments<T: Float, const N: usize>(summary: &Summary<T, N>, truth: &[(f64, f64)]) {
    for (i, &(mean, sd)) in truth.iter().enumerate() {
        let estimate = summary.estimate(i).unwrap();
        assert!(
            (estimate.mean.to_f64() - mean).abs() < 4.5 * estimate.mcse.to_f64()
                && (estimate.sd.to_f64() / sd - 1.0).abs() < 0.12,
            "parameter {i} should be {mean} ± {sd}: {estimate:?}"
        );
    }
}
