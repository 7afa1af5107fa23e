//! From a start in one mode, and with no hand tuning, every mode gets its weight.

use chainless::Constraint::Between;
use chainless::kernel::{
    AdaptiveWalk, Auto, Constrained, GaussianWalk, Kernel, Metropolis, Nuts, Slice, Tempered,
    Tempering,
};
use chainless::run::{Ending, MinEss, Until};
use chainless::sink::{Mode, Modes};
use chainless::target::{Split, WithGradient};
use chainless::{Chain, Float, Problem, Summary, math, variate::generator};

use crate::two_modes::{LIGHTER, log_density};
use crate::{assert_lower_mode, errors_off, heavy_pair, survey, with_gradient};
use support::posteriors::{normal_noise, shapes::ranging};

#[track_caller]
fn assert_two_modes<T: Float, const N: usize>(modes: Result<Vec<Mode<T, N>>, Problem>) {
    let lighter = assert_lower_mode(modes, 0, LIGHTER);
    assert!((lighter.weight.probability.to_f64() - LIGHTER).abs() < 0.02, "{lighter:?}");
    for (centre, spread) in lighter.centre.into_iter().zip(lighter.spread) {
        assert!((centre.to_f64() + 20.0).abs() < 0.1 && (spread.to_f64() - 1.0).abs() < 0.1);
    }
}

#[test]
fn the_weight_is_within_two_hundredths_in_one_dimension() {
    for (seed, start) in [(1, 20.0), (2, -20.0)] {
        let kernel = tempered![AdaptiveWalk::new(); 6];
        assert_two_modes(survey(log_density::<f32, 1>, [start], kernel, [10_000, 300_000], seed));
    }
    let kernel = tempered![Slice::new(); 6];
    assert_two_modes(survey(log_density::<f64, 1>, [20.0], kernel, [5_000, 100_000], 3));
}

#[test]
fn the_weight_is_within_two_hundredths_in_eight_dimensions() {
    let kernel = tempered![Auto::new(); 12];
    assert_two_modes(survey(log_density::<f32, 8>, [20.0; 8], kernel, [40_000, 20_000], 1));
}

/// `Auto` finds the other mode by itself, and a walk does not.
#[test]
#[ignore = "long: .ci/run runs it"]
fn a_tempered_walk_does_as_well_in_eight_dimensions() {
    let kernel = tempered![AdaptiveWalk::new(); 12];
    assert_two_modes(survey(log_density::<f32, 8>, [20.0; 8], kernel, [40_000, 5_000_000], 1));
}

#[test]
fn any_kernel_can_be_tempered() {
    let (target, start) = (WithGradient(with_gradient::<8>), [20.0; 8]);
    let walks = tempered![AdaptiveWalk::new(); 12];
    assert_lower_mode(survey(target, start, walks, [30_000, 200_000], 1), 0, LIGHTER);
    let nuts = tempered![Nuts::<f32, 8>::new(); 12];
    assert_lower_mode(survey(target, start, nuts, [5_000, 30_000], 1), 0, LIGHTER);
    let fixed = tempered![Metropolis::new(GaussianWalk::new(2.4_f32)); 6];
    assert_lower_mode(survey(log_density, [20.0], fixed, [10_000, 200_000], 1), 0, LIGHTER);
}

#[test]
fn ranging_has_both_its_modes() {
    for (seed, start) in [(1, [5.0, 3.0]), (2, [5.0, -3.0]), (3, [15.0, -9.0])] {
        let kernel = tempered![AdaptiveWalk::new(); 8];
        let modes = survey(ranging::<f32>, start, kernel, [20_000, 100_000], seed);
        let mirror = assert_lower_mode(modes, 1, 0.292);
        assert!((mirror.centre[0] - 5.0).abs() < 0.1 && (mirror.centre[1] + 3.0).abs() < 0.1);
    }
    let bounds = [Between(-5.0, 17.0), Between(-10.0, 10.0)];
    let kernel = Constrained::new(bounds, tempered![Slice::new(); 8]);
    assert_lower_mode(survey(ranging::<f32>, [5.0, 3.0], kernel, [5_000, 10_000], 4), 1, 0.292);
}

#[test]
fn nuts_is_tempered_inside_constraints() {
    let kernel = Constrained::new([Between(-50.0, 50.0); 2], tempered![Nuts::<f32, 2>::new(); 8]);
    let target = WithGradient(with_gradient::<2>);
    assert_lower_mode(survey(target, [20.0; 2], kernel, [5_000, 10_000], 1), 0, LIGHTER);
}

#[test]
fn poor_starts_and_extreme_scales_are_mended() {
    for (scale, start) in [(1e-10_f32, 1.0), (1e10, 1.0), (1.0, 1e8)] {
        let target = move |x: &[f32; 2]| log_density(&x.map(|x| x / scale));
        let kernel = tempered![AdaptiveWalk::new(); 7];
        let mode =
            assert_lower_mode(survey(target, [start; 2], kernel, [15_000, 40_000], 1), 0, LIGHTER);
        assert!((mode.spread[1] / scale - 1.0).abs() < 0.1);
    }
}

#[test]
fn heavy_tails_are_tempered_without_running_off() {
    let walks = || tempered![AdaptiveWalk::new(); 8];
    let run = |seed| survey(heavy_pair, [20.0, 0.0], walks(), [40_000, 60_000], seed);
    let check = |modes: &Vec<_>| _ = assert_lower_mode(Ok(modes.clone()), 0, LIGHTER);
    assert!((0..20).flat_map(run).inspect(check).count() >= 19);
}

/// How many of 20 seeds answer on eight readings of a², with this much noise. Its scale is unknown
/// and the priors are flat, so a plain power is improper from β = 1/8 down.
fn answers_with_unknown_noise<K, const M: usize>(noise: f32, kernels: impl Fn() -> [K; M]) -> usize
where
    K: for<'a, 'b> Kernel<[f32; 2], Tempered<'a, &'b dyn Fn(&[f32; 2]) -> f32, f32>>,
{
    let target: &dyn Fn(&[f32; 2]) -> f32 = &|&[a, ln_sigma]| {
        let errors = [0.7, -0.7, 1.3, -2.0, 0.3, 0.0, -0.3, 0.7];
        normal_noise(errors.iter().map(|error| 4.0 + noise * error - a * a), ln_sigma)
    };
    let run = |seed| survey(target, [1.0, 0.0], Tempering::new(kernels()), [20_000, 50_000], seed);
    let check = |modes: &Vec<_>| _ = assert_lower_mode(Ok(modes.clone()), 0, 0.5);
    (0..20).flat_map(run).inspect(check).count()
}

#[test]
fn unknown_noise_is_answered_in_nearly_every_seed() {
    for noise in [0.15, 0.01] {
        let answers = answers_with_unknown_noise(noise, || [const { AdaptiveWalk::new() }; 8]);
        assert!(answers >= 19, "noise {noise}: {answers}");
    }
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn spare_rungs_do_not_run_off_on_unknown_noise_and_too_few_are_refused() {
    assert!(answers_with_unknown_noise(0.01, || [const { AdaptiveWalk::new() }; 16]) >= 19);
    assert_eq!(answers_with_unknown_noise(0.01, || [const { AdaptiveWalk::new() }; 4]), 0);
}

#[test]
fn a_split_prior_is_left_alone() {
    // The prior favours the lower mode by e^0.8, at any temperature.
    let prior = |&[x]: &[f32; 1]| -0.5 * (x + 50.0) * (x + 50.0) / 2_500.0;
    let odds = f64::from(math::exp(2_000.0_f32 / 2_501.0)) * 3.0 / 7.0;
    let kernel = tempered![Slice::new(); 6];
    let modes = survey(Split::new(prior, log_density), [20.0], kernel, [5_000, 20_000], 1);
    assert_lower_mode(modes, 0, odds / (1.0 + odds));
}

#[test]
fn new_data_are_followed() {
    struct Shifted(f32);
    impl chainless::Target<[f32; 1]> for Shifted {
        type Float = f32;
        fn log_density(&mut self, &[x]: &[f32; 1]) -> f32 {
            log_density(&[x * self.0]) - 10.0 * self.0.abs()
        }
    }
    let kernel = tempered![AdaptiveWalk::new(); 6];
    let mut chain = Chain::with_kernel(Shifted(1.0), [20.0], kernel, generator(1)).unwrap();
    let mut modes = Modes::<f32, 1>::new();
    chain.warm_up(10_000);
    chain.sample(1_000, &mut modes);
    chain.update_target(|target| target.0 = -100.0);
    chain.warm_up(10_000);
    chain.sample(1_000, &mut modes);
    assert_eq!(modes.estimate().err(), Some(Problem::TargetChanged));
    modes.clear();
    chain.sample(40_000, &mut modes);
    let mode = assert_lower_mode(modes.estimate().map(|modes| modes.to_vec()), 0, 0.7);
    assert!((mode.spread[0] - 0.01).abs() < 0.001);
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn intervals_cover_the_weight() {
    let covers = |&seed: &u64| {
        let kernel = tempered![AdaptiveWalk::new(); 6];
        let modes = survey(log_density::<f32, 1>, [20.0], kernel, [10_000, 40_000], seed).unwrap();
        assert_eq!(modes.len(), 2);
        errors_off(modes[1].weight, LIGHTER) < 1.96
    };
    let covered = (0..200).filter(covers).count();
    println!("{covered} of 200");
    assert!(covered >= 180);
}

#[test]
fn a_run_to_a_goal_ends_its_own_warm_up() {
    let kernel = tempered![AdaptiveWalk::new(); 6];
    let mut chain = Chain::with_kernel(log_density, [20.0_f32], kernel, generator(1)).unwrap();
    let mut summary = Summary::new();
    let ending = Until::new(MinEss(1_000.0)).run(100_000, &mut chain, &mut summary);
    assert_eq!(ending, Ending::Met);
    let x = summary.estimate(0).unwrap();
    assert!((x.mean - 8.0).abs() < 4.0 * x.mcse && x.multimodal);
}
