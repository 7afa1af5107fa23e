//! Few states find a narrow mode, and a run in which they never all leave it looks precise.

use chainless::kernel::{AdaptiveWalk, Auto, Kernel};
use chainless::{Chain, Problem, Summary, math, variate::generator};

use crate::{assert_lower_mode, survey};

type Density = fn(&[f32; 2]) -> f32;

fn narrow_and_wide(&[x, y]: &[f32; 2]) -> f32 {
    let mode = |weight: f32, centre: f32, sd: f32| {
        math::ln(weight / (sd * sd)) - 0.5 * ((x - centre) * (x - centre) + y * y) / (sd * sd)
    };
    math::ln_add_exp(mode(0.06, -20.0, 3.0), mode(0.94, 20.0, 0.3))
}

/// How many of its own errors the mean that a `Summary` gives is from the truth.
fn miss(kernel: impl Kernel<[f32; 2], Density>, draws: usize, seed: u64) -> Result<f32, Problem> {
    let target: Density = narrow_and_wide;
    let mut chain = Chain::with_kernel(target, [20.0, 0.0], kernel, generator(seed)).unwrap();
    chain.warm_up(20_000);
    let mut summary = Summary::new();
    chain.sample(draws, &mut summary);
    summary.estimate(0).map(|x| (x.mean - 17.6).abs() / x.mcse)
}

/// These runs make hundreds of round trips, nearly all by states in the wide mode.
#[test]
fn a_run_in_which_states_linger_is_refused() {
    for seed in 0..30 {
        let miss = miss(tempered![AdaptiveWalk::new(); 8], 50_000, seed);
        assert!(matches!(miss, Err(Problem::TooShort | Problem::MissedMode)), "{seed}: {miss:?}");
    }
}

#[test]
fn a_long_run_is_answered() {
    let walks = || tempered![AdaptiveWalk::new(); 8];
    assert!(miss(walks(), 1_000_000, 1).unwrap() < 4.0);
    let modes = survey(narrow_and_wide, [20.0, 0.0], walks(), [20_000, 1_000_000], 1);
    assert_lower_mode(modes, 0, 0.06);
}

#[test]
fn a_kernel_that_changes_mode_by_itself_needs_no_long_run() {
    let misses = (0..10).flat_map(|seed| miss(tempered![Auto::new(); 8], 20_000, seed));
    assert!(misses.inspect(|&miss| assert!(miss < 4.0)).count() >= 9);
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn the_first_answers_have_honest_errors() {
    let first_miss = |seed| {
        let (kernel, mut summary) = (tempered![AdaptiveWalk::new(); 8], Summary::new());
        let mut chain =
            Chain::with_kernel(narrow_and_wide, [20.0, 0.0], kernel, generator(seed)).unwrap();
        chain.warm_up(20_000);
        let answer = (0..10).find_map(|_| {
            chain.sample(200_000, &mut summary);
            summary.estimate(0).ok()
        });
        answer.map(|x| (x.mean - 17.6).abs() / x.mcse)
    };
    let misses: Vec<_> = (0..64).filter_map(first_miss).collect();
    let covered = misses.iter().filter(|&&miss| miss < 1.96).count();
    println!("{covered} of {} answers", misses.len());
    assert!(misses.len() >= 39 && 100 * covered >= 85 * misses.len());
}
