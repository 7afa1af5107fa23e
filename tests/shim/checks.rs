//! The model checks on awkward models, and on input that they cannot judge.

use chainless::kernel::{Gibbs, Kernel};
use chainless::variate::{below, standard_normal, unit};
use chainless::{Chain, DefaultRng, Error, Float, math, variate};
use chainless_std::Run;
use chainless_std::check::{self, Simulation};

use crate::support::{independent, normals};

/// A level with a unit normal prior, read once with unit noise.
fn level_and_reading(rng: &mut DefaultRng) -> Result<(f64, f64), Error> {
    let level = standard_normal(rng);
    Ok((level, level + standard_normal::<f64>(rng)))
}

/// The right `gain` is ½, and so is the right `variance`.
fn conditional(gain: f64, variance: f64) -> impl Kernel<f64, f64> {
    Gibbs::from_fn(move |level: &mut f64, reading: &f64, rng| {
        *level = gain * reading + math::sqrt(variance) * standard_normal::<f64>(rng);
        Ok(())
    })
}

fn both_checks<S: Default, D, K: Kernel<S, D>, const N: usize>(
    simulation: &Simulation<S, D, N>,
    kernel: impl Fn() -> K,
) -> [Result<(), String>; 2] {
    let start =
        |data, seed| Chain::with_kernel(data, S::default(), kernel(), variate::generator(seed));
    [check::invariance(simulation, kernel()), check::calibration(simulation, start, 0, 200)]
        .map(|finding| finding.map_err(|failure| failure.to_string()))
}

fn assert_both_say(findings: [Result<(), String>; 2], opening: &str) {
    for finding in findings.map(Result::unwrap_err) {
        assert!(finding.starts_with(opening), "{finding}");
    }
}

#[test]
fn a_column_of_the_data_catches_a_sampler_that_ignores_them() {
    let columns = |&level: &f64, &reading: &f64| [level, (level - reading).abs()];
    let simulation = Simulation::new(["level", "misfit"], level_and_reading, columns);
    assert_eq!(both_checks(&simulation, || conditional(0.5, 0.5)), [Ok(()), Ok(())]);
    assert_both_say(both_checks(&simulation, || conditional(0.0, 1.0)), "`misfit`");
}

#[test]
fn a_posterior_of_the_wrong_width_is_caught() {
    let simulation = Simulation::new(["level"], level_and_reading, |&level, _| [level]);
    for variance in [0.25, 1.0] {
        assert_both_say(both_checks(&simulation, || conditional(0.5, variance)), "`level`");
    }
}

#[test]
fn a_discrete_state_is_judged_despite_its_ties() {
    // A fair bit, read right 8 times in 10.
    let read = |bit: bool, chance, rng: &mut _| bit == (unit::<f64>(rng) < chance);
    let simulate = |rng: &mut _| {
        let bit = below(rng, 2) == 1;
        Ok((bit, read(bit, 0.8, rng)))
    };
    let columns = |&bit: &bool, &seen: &bool| [f32::from(bit), f32::from(bit == seen)];
    let simulation = Simulation::new(["bit", "right"], simulate, columns);
    let kernel = |chance| {
        Gibbs::from_fn(move |bit: &mut bool, &seen: &bool, rng| {
            *bit = read(seen, chance, rng);
            Ok(())
        })
    };
    assert_eq!(both_checks(&simulation, || kernel(0.8)), [Ok(()), Ok(())]);
    assert_both_say(both_checks(&simulation, || kernel(0.5)), "`right`");
}

#[test]
fn what_cannot_be_judged_does_not_pass() {
    let simulation = || Simulation::new(["level"], level_and_reading, |&level, _| [level]);
    let right = || conditional(0.5, 0.5);
    assert_both_say(both_checks(&simulation().trials(0), right), "a check needs at least 100");
    assert_both_say(
        both_checks(&simulation(), || conditional(f64::NAN, 1.0)),
        "`level`: a value was NaN",
    );
    let idle = || Gibbs::from_fn(|_: &mut f64, _: &f64, _| Ok(()));
    assert!(both_checks(&simulation(), idle).iter().all(Result::is_err));

    let run = Run::new(["x"]);
    let healthy = run.sample(&mut normals([0.0]), |&x| [x]).unwrap();
    let split = run.sample(&mut normals([-5.0, 5.0]), |&x| [x]).unwrap();
    assert_eq!(check::known_means(&healthy, [("x", 0.0)]), Ok(()));
    assert!(check::known_means(&healthy, [("x", f64::NAN)]).is_err());
    assert!(check::known_means(&healthy, [("y", 0.0)]).is_err());
    assert!(check::known_means(&healthy, [("x", 0.0); 0]).is_err());
    assert!(check::known_means(&split, [("x", 0.0)]).is_err());
}

#[test]
fn cancellation_in_f32_is_caught() {
    // A large term comes and goes, and takes the small one's digits with it.
    fn log_density<T: Float>(&[x]: &[T; 1]) -> T {
        (T::of(1e8) - T::of(0.5) * x * x) - T::of(1e8)
    }
    let single = Chain::new(log_density, [0.0], 1).unwrap();
    let double = Chain::new(log_density, [0.0], 2).unwrap();
    let failure = check::f32_matches_f64(["level"], single, double, 20_000).unwrap_err();
    assert_eq!(failure.parameter(), Some("level"), "{failure}");
}

#[test]
fn a_wrong_spread_in_f32_is_caught_though_the_means_agree() {
    let single = independent(0, |rng| [1.0, 1.1].map(|sd| sd * standard_normal::<f32>(rng)));
    let double = independent(1, |rng| [(); 2].map(|()| standard_normal::<f64>(rng)));
    let failure = check::f32_matches_f64(["a", "b"], single, double, 20_000).unwrap_err();
    assert!(failure.to_string().starts_with("`b`: the spread"), "{failure}");
}
