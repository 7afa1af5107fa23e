//! Simulation-based calibration: whether the error bars are honest.

use chainless::kernel::Kernel;
use chainless::{Chain, Error, Rng, variate};

use super::significance::{self, Comparison};
use super::{Failure, Simulation};

const TRIALS: u32 = 400;
/// Ranges of posterior quantiles. The one-sided catch a bias, and the central a wrong width.
const RANGES: [(f64, f64); 8] = [
    (0.0, 0.1),
    (0.0, 0.25),
    (0.0, 0.5),
    (0.0, 0.75),
    (0.0, 0.9),
    (0.05, 0.95),
    (0.15, 0.85),
    (0.25, 0.75),
];

/// Checks a whole model and its sampler: over 400 simulated data sets, each posterior interval
/// must hold the true value as often as it claims.
///
/// `start` makes a chain from a target and a seed, as the real program would. Each chain then gets
/// `warm_up` steps and `draws` draws. The false-alarm rate is about
/// [`FALSE_ALARM_RATE`](super::FALSE_ALARM_RATE) or less, if that many draws have an ESS of a few
/// hundred. Chains that mix badly fail, as they should.
///
/// ```
/// use chainless::{Chain, variate::standard_normal};
/// use chainless_std::check::{self, Simulation};
///
/// let simulate = |rng: &mut _| {
///     let level: f32 = standard_normal(rng);
///     let reading = level + standard_normal::<f32>(rng);
///     let log_density = move |&[x]: &[f32; 1]| -0.5 * (x * x + (x - reading) * (x - reading));
///     Ok(([level], log_density))
/// };
/// let simulation = Simulation::new(["level"], simulate, |&x, _| x).trials(100);
/// check::calibration(&simulation, |target, seed| Chain::new(target, [0.0], seed), 2_500, 500)?;
/// # Ok::<(), check::Failure>(())
/// ```
pub fn calibration<S, D, K: Kernel<S, D, R>, R, const N: usize>(
    simulation: &Simulation<S, D, N>,
    mut start: impl FnMut(D, u64) -> Result<Chain<D, S, K, R>, Error>,
    warm_up: usize,
    draws: usize,
) -> Result<(), Failure> {
    if draws < 100 {
        return Err(Failure::general("calibration needs at least 100 draws"));
    }
    let trials = simulation.trials_or(TRIALS)?;
    let mut places = Vec::new();
    for index in 0..trials {
        let (truth, target, mut rng) = simulation.trial(index)?;
        let truth = simulation.columns(&truth, &target)?;
        let mut chain = start(target, rng.next_u64())
            .map_err(|error| Failure::general(format!("a chain would not start: {error}")))?;
        chain.warm_up(warm_up);
        let (mut below, mut equal) = ([0.0; N], [0.0; N]);
        for _ in 0..draws {
            chain.sample(1, |_: &S| ());
            let draw = simulation.columns(chain.position(), chain.target())?;
            for i in 0..N {
                below[i] += f64::from(draw[i] < truth[i]);
                equal[i] += f64::from(draw[i] == truth[i]);
            }
        }
        // The truth takes a random place among its ties, which makes a discrete rank uniform too.
        let rank = |i: usize| below[i] + variate::unit::<f64>(&mut rng) * (equal[i] + 1.0);
        places.push(std::array::from_fn::<_, N, _>(rank).map(|r| r / (draws as f64 + 1.0)));
    }

    let compare = |i: usize, (low, high): (f64, f64)| {
        let is_inside = |place: &&[f64; N]| (low..high).contains(&place[i]);
        let hits = places.iter().filter(is_inside).count() as u64;
        let finding = format!(
            "the truth lay between the posterior's {:.0}% and {:.0}% points in {hits} of {trials} \
             trials, where about {:.0} are expected",
            100.0 * low,
            100.0 * high,
            (high - low) * f64::from(trials)
        );
        Comparison {
            p_value: significance::of_count(hits, trials.into(), high - low),
            failure: Failure::of(simulation.names[i], finding),
        }
    };
    let comparisons = (0..N).flat_map(|i| RANGES.map(|range| compare(i, range)));
    significance::judge(comparisons.collect())
}
