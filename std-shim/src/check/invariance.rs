//! An exact test that a kernel leaves the posterior unchanged.

use chainless::kernel::{Events, Kernel, Point};

use super::significance::{self, Comparison};
use super::{Failure, Simulation};

const TRIALS: u32 = 20_000;
const STEPS: usize = 10;
const PILOT_TRIALS: usize = 100;
/// The percentiles of the pilot at which crossings are counted.
const PERCENTILES: [usize; 9] = [2, 10, 20, 35, 50, 65, 80, 90, 97];

/// A value of one column, and how many trials ended on the other side of it from where they began.
struct Level {
    value: f64,
    rises: u64,
    falls: u64,
}

/// Checks that a kernel, Gibbs conditional or custom proposal agrees with the joint distribution.
///
/// A simulated state is an exact draw from the posterior of its own simulated data. If the kernel
/// is right it is still one 10 steps later, so each column crosses any level upwards as often as
/// downwards. That is tested at nine levels over 20,000 trials. Nothing needs to converge or be
/// reversible, so the false-alarm rate is at most [`FALSE_ALARM_RATE`](super::FALSE_ALARM_RATE),
/// exactly. The kernel is not tuned: check an adaptive one by [`calibration`](super::calibration).
///
/// ```
/// use chainless::kernel::Gibbs;
/// use chainless::variate::standard_normal;
/// use chainless_std::check::{self, Simulation};
///
/// let simulate = |rng: &mut _| {
///     let level: f32 = standard_normal(rng);
///     Ok((level, level + standard_normal::<f32>(rng)))
/// };
/// let simulation = Simulation::new(["level"], simulate, |&level, _| [level]);
/// let conditional = |sd: f32| {
///     Gibbs::from_fn(move |level: &mut f32, reading: &f32, rng| {
///         *level = reading / 2.0 + sd * standard_normal::<f32>(rng);
///         Ok(())
///     })
/// };
/// check::invariance(&simulation, conditional(0.5_f32.sqrt()))?;
/// // A variance where an sd belongs.
/// assert!(check::invariance(&simulation, conditional(0.5)).is_err());
/// # Ok::<(), check::Failure>(())
/// ```
pub fn invariance<S, D, const N: usize>(
    simulation: &Simulation<S, D, N>,
    mut kernel: impl Kernel<S, D>,
) -> Result<(), Failure> {
    let mut levels = levels(simulation)?;
    let mut has_moved = false;
    for index in 0..simulation.trials_or(TRIALS)? {
        let (before, after) = trial(simulation, index, &mut kernel)?;
        has_moved |= before != after;
        for (i, levels) in levels.iter_mut().enumerate() {
            for level in levels {
                let (was_above, is_above) = (before[i] > level.value, after[i] > level.value);
                level.rises += u64::from(is_above && !was_above);
                level.falls += u64::from(was_above && !is_above);
            }
        }
    }
    if !has_moved {
        return Err(Failure::general("the kernel never changed any column"));
    }

    let compare = |name, &Level { value, rises, falls }| {
        let finding = format!(
            "the kernel took it above {value:.3e} in {rises} trials and back in {falls}, which \
             should be alike: check Hastings terms, Jacobians and the conditionals' parameters"
        );
        Comparison {
            p_value: significance::of_count(rises, rises + falls, 0.5),
            failure: Failure::of(name, finding),
        }
    };
    let columns = simulation.names.iter().zip(&levels);
    let comparisons =
        columns.flat_map(|(name, levels)| levels.iter().map(move |l| compare(name, l)));
    significance::judge(comparisons.collect())
}

/// Each column's levels. They come from trials of their own, which keeps the test exact.
fn levels<S, D, const N: usize>(
    simulation: &Simulation<S, D, N>,
) -> Result<[[Level; PERCENTILES.len()]; N], Failure> {
    let mut pilot = Vec::new();
    for index in (0..=u32::MAX).rev().take(PILOT_TRIALS) {
        let (state, target, _) = simulation.trial(index)?;
        pilot.push(simulation.columns(&state, &target)?);
    }
    Ok(std::array::from_fn(|i| {
        pilot.sort_by(|a, b| a[i].total_cmp(&b[i]));
        PERCENTILES.map(|percentile| Level {
            value: pilot[percentile * PILOT_TRIALS / 100][i],
            rises: 0,
            falls: 0,
        })
    }))
}

/// The columns of a simulated state, before and after the kernel's steps.
fn trial<S, D, const N: usize>(
    simulation: &Simulation<S, D, N>,
    index: u32,
    kernel: &mut impl Kernel<S, D>,
) -> Result<([f64; N], [f64; N]), Failure> {
    let (state, mut target, mut rng) = simulation.trial(index)?;
    let before = simulation.columns(&state, &target)?;
    let mut point = Point::new(state);
    kernel.start(&mut point, &mut target).map_err(|error| {
        Failure::general(format!("the kernel refused a simulated state: {error}"))
    })?;
    for _ in 0..STEPS {
        let outcome = kernel.step(&mut point, &mut target, &mut rng);
        if outcome.events.contains(Events::FAILED) {
            return Err(Failure::general(chainless::Problem::FailedConditional));
        }
    }
    Ok((before, simulation.columns(point.position(), &target)?))
}
