//! A model in `f32` against the same model in `f64`.

use std::array::from_fn;

use chainless::kernel::Kernel;
use chainless::sink::{Map, Moments};
use chainless::{Chain, Estimate, Float, Summary};

use super::Failure;
use super::significance::{self, Comparison};

/// Checks that `f32` is enough: both chains pass their diagnostics, and agree within MCSE on each
/// parameter's mean and spread.
///
/// Each chain gets 2,500 N steps of warm-up, on top of any that it has had, and then `draws` draws.
/// The false-alarm rate is about [`FALSE_ALARM_RATE`](super::FALSE_ALARM_RATE) or less, for runs
/// long enough to pass their diagnostics.
///
/// ```
/// use chainless::{Chain, Float};
/// use chainless_std::check;
///
/// fn log_density<T: Float>(&[level]: &[T; 1]) -> T {
///     -(level - T::of(20.0)).abs()
/// }
/// let single = Chain::new(log_density, [0.0], 1)?;
/// let double = Chain::new(log_density, [0.0], 2)?;
/// check::f32_matches_f64(["level"], single, double, 20_000)?;
/// # Ok::<(), check::Failure>(())
/// ```
pub fn f32_matches_f64<D32, K32, R32, D64, K64, R64, const N: usize>(
    names: [&str; N],
    mut single: Chain<D32, [f32; N], K32, R32>,
    mut double: Chain<D64, [f64; N], K64, R64>,
    draws: usize,
) -> Result<(), Failure>
where
    K32: Kernel<[f32; N], D32, R32>,
    K64: Kernel<[f64; N], D64, R64>,
{
    single.warm_up(2_500 * N);
    double.warm_up(2_500 * N);
    // Spread is the mean distance from a fixed centre, so that it has an MCSE like any other mean.
    let mut pilot = Moments::new();
    double.sample(1_000, &mut pilot);
    let centre = from_fn(|i| pilot.mean(i).unwrap_or(0.0));
    let doubles = summarise(&mut double, centre, draws);
    let singles = summarise(&mut single, centre, draws);

    let mut comparisons = Vec::new();
    for (i, name) in names.into_iter().enumerate() {
        for (which, what) in ["mean", "spread"].into_iter().enumerate() {
            let refused = |float, problem| Failure::of(name, format!("in {float}, {problem}"));
            let (double, single) = (doubles[which].estimate(i), singles[which].estimate(i));
            let double = double.map_err(|problem| refused("f64", problem))?;
            let single = single.map_err(|problem| refused("f32", problem))?;
            comparisons.push(compare(name, what, single, double));
        }
    }
    significance::judge(comparisons)
}

/// Summaries of the draws, and of their distances from `centre`.
fn summarise<D, K: Kernel<[T; N], D, R>, R, T: Float, const N: usize>(
    chain: &mut Chain<D, [T; N], K, R>,
    centre: [f64; N],
    draws: usize,
) -> Box<[Summary<T, N>; 2]> {
    let mut summaries: Box<[Summary<T, N>; 2]> = Box::default();
    let [values, distances] = &mut *summaries;
    let distance = |x: &[T; N]| from_fn(|i| T::of((x[i].to_f64() - centre[i]).abs()));
    chain.sample(draws, (values, Map::new(distance, distances)));
    summaries
}

fn compare(name: &str, what: &str, single: Estimate<f32>, double: Estimate<f64>) -> Comparison {
    let errors = (f64::from(single.mean) - double.mean) / double.mcse.hypot(single.mcse.into());
    let finding = format!(
        "the {what} is {} in f32 and {} in f64, which are {:.1} MCSEs apart",
        single.mean,
        double.mean as f32,
        errors.abs()
    );
    Comparison {
        p_value: significance::of_mean(errors, double.ess.min(single.ess.into())),
        failure: Failure::of(name, finding),
    }
}
