//! Restoring a chain whose target is not the one that it was saved with.

use chainless::Constraint::{Free, Positive};
use chainless::chain::{Resumed, Step};
use chainless::kernel::{
    AdaptiveWalk, Auto, Constrained, Events, FiniteState, GaussianWalk, Gibbs, Kernel, Metropolis,
    Nuts, RandomScan, Slice, Tempering,
};
use chainless::snapshot::Stored;
use chainless::variate::{generator, standard_normal};
use chainless::{Chain, DefaultRng, Error, Problem, Sink, Summary, Target};

use crate::models::*;
use crate::resume::Last;

pub fn is_as_update_target<K: Stored + Clone + Kernel<[f32; 3], Ridge>>(kernel: K) {
    let (mut awake, mut summary) = (on_ridge(kernel.clone()), Summary::new());
    awake.warm_up(2_000);
    awake.sample(200, &mut summary);
    let mut woken = Chain::idle(Ridge { centre: 9.0 }, [0.0; 3], kernel);
    assert_eq!(woken.restore(&saved(&awake)), Ok(Resumed::NewData));

    awake.update_target(|ridge| ridge.centre = 9.0);
    for chain in [&mut awake, &mut woken] {
        chain.warm_up(500);
        chain.sample(10, &mut summary);
    }
    assert_eq!(saved(&woken), saved(&awake));
    assert_eq!(summary.estimate(0), Err(Problem::TargetChanged));
}

#[test]
fn other_data_has_the_effect_of_update_target() {
    is_as_update_target(Auto::new());
    is_as_update_target(AdaptiveWalk::new());
    is_as_update_target(Nuts::new());
    is_as_update_target(Slice::new());
    is_as_update_target(Tempering::new([const { AdaptiveWalk::new() }; 4]));
    is_as_update_target(Metropolis::new(GaussianWalk::new(0.3)));
    is_as_update_target(Constrained::new([Free, Free, Positive], Auto::new()));
}

/// Redraws the last coordinate of the ridge, which is independent of the others.
fn draw_last(x: &mut [f32; 3], _: &Ridge, rng: &mut DefaultRng) -> Result<(), Error> {
    x[2] = 1.0 + standard_normal::<f32>(rng);
    Ok(())
}

/// Checks the density that each step reports against the data.
struct Audit(Ridge);

impl Sink<[f32; 3]> for Audit {
    fn record(&mut self, x: &[f32; 3], step: &Step) {
        let error = step.log_density().map(|found: f32| found - self.0.log_density(x));
        assert!(error.is_none_or(|error| error.abs() < 1e-3), "{error:?}");
    }
}

/// Saves the chain whenever Gibbs has moved last, and restores it with other data.
fn after_gibbs<K: Stored + Clone + Kernel<[f32; 3], Ridge>>(kernel: K, verdict: Resumed) {
    let kernel = RandomScan::new((kernel, Gibbs::new(draw_last)));
    let (mut awake, mut summary) = (on_ridge(kernel.clone()), Summary::new());
    awake.label_data(1);
    awake.warm_up(4_000);
    awake.sample(200, &mut summary);
    let mut last = Last::default();
    while !last.0.is_some_and(|outcome| outcome.events.contains(Events::DRAWN)) {
        awake.sample(1, &mut last);
    }
    let wake = |centre, label| {
        let mut woken = Chain::idle(Ridge { centre }, [0.0; 3], kernel.clone());
        let resumed = woken.restore(&saved(&awake)).unwrap();
        woken.clone().sample(50, Audit(Ridge { centre }));
        let is_new = woken.label_data(label);
        let mut summary = summary.clone();
        woken.sample(10, &mut summary);
        (resumed, is_new, summary.estimate(0) == Err(Problem::TargetChanged))
    };
    assert_eq!(wake(1.0, 1), (Resumed::AsSaved, false, false));
    assert_eq!(wake(1.5, 2), (verdict, true, true));
}

#[test]
fn after_a_gibbs_update_no_density_is_stale_and_a_label_guards_the_summary() {
    after_gibbs(Auto::new(), Resumed::AsSaved);
    after_gibbs(Nuts::new(), Resumed::AsSaved);
    after_gibbs(Slice::new(), Resumed::AsSaved);
    after_gibbs(Constrained::new([Free; 3], AdaptiveWalk::new()), Resumed::AsSaved);
    // Its hot rungs keep their densities.
    after_gibbs(Tempering::new([const { AdaptiveWalk::new() }; 4]), Resumed::NewData);
}

#[test]
fn with_no_density_and_no_label_a_restore_does_not_vouch_for_the_data() {
    let level = Gibbs::from_fn(|level: &mut f32, reading: &f32, rng| {
        *level = reading + standard_normal::<f32>(rng);
        Ok(())
    });
    let mut awake = Chain::with_kernel(5.0, 0.0, level, generator(1)).unwrap();
    // However many updates there are, they never pass for a label.
    for updates in [0, 300, 70_000] {
        (0..updates).for_each(|_| awake.update_target(|_| ()));
        let mut woken = Chain::<_, _, _>::idle(6.0, 0.0, level);
        assert_eq!(woken.restore(&saved(&awake)), Ok(Resumed::Unchecked));
        assert_eq!(saved(&woken), saved(&awake));
    }

    let kernel = (Auto::new(), Gibbs::new(draw_last));
    let mut awake = on_ridge(kernel.clone());
    awake.warm_up(100);
    let mut woken = Chain::idle(Ridge { centre: 9.0 }, [0.0; 3], kernel);
    assert_eq!(woken.restore(&saved(&awake)), Ok(Resumed::Unchecked));
}

fn reports_nan<K: Stored + Clone + Kernel<[f32; 3], Ridge>>(kernel: K) {
    struct IsNan;
    impl Sink<[f32; 3]> for IsNan {
        fn record(&mut self, _: &[f32; 3], step: &Step) {
            assert!(step.log_density().is_some_and(f32::is_nan), "{step:?}");
        }
    }
    let mut chain = on_ridge(kernel.clone());
    chain.warm_up(1_000);
    chain.update_target(|ridge| ridge.centre = f32::NAN);
    chain.warm_up(300);
    chain.sample(10, IsNan);

    let mut mended = Chain::idle(Ridge { centre: 1.0 }, [0.0; 3], kernel);
    assert_eq!(mended.restore(&saved(&chain)), Ok(Resumed::NewData));
}

#[test]
fn a_reading_that_becomes_nan_is_not_reported_as_minus_infinity() {
    reports_nan(Auto::new());
    reports_nan(AdaptiveWalk::new());
    reports_nan(Nuts::new());
    reports_nan(Slice::new());
    reports_nan(Metropolis::new(GaussianWalk::new(0.3)));
    reports_nan(Constrained::new([Free, Free, Positive], Auto::new()));
}

#[test]
fn an_unchanged_label_does_not_undo_an_update() {
    let (mut chain, mut summary) = (warmed(2_000), Summary::new());
    chain.label_data(5);
    chain.sample(200, &mut summary);
    chain.update_target(|ridge| ridge.centre = 1.5);
    assert!(!chain.label_data(5));
    chain.sample(200, &mut summary);
    assert_eq!(summary.estimate(0), Err(Problem::TargetChanged));
}

#[test]
fn a_new_weight_for_the_present_finite_state_is_seen() {
    let chain = |weights: [f32; 2]| {
        Chain::with_kernel(weights, 0, FiniteState::new(&[[0.5; 2]; 2]), generator(1)).unwrap()
    };
    assert_eq!(chain([3.0, 1.0]).restore(&saved(&chain([2.0, 1.0]))), Ok(Resumed::NewData));
}

#[test]
fn rounding_is_not_new_data_but_a_hundredth_is() {
    let verdict = |then: f64, now: f64| {
        let flat = |height: f64| Chain::new(move |_: &[f64; 1]| height, [0.0], 1).unwrap();
        let narrow = |height: f64| Chain::new(move |_: &[f32; 1]| height as f32, [0.0], 1).unwrap();
        [flat(now).restore(&saved(&flat(then))), narrow(now).restore(&saved(&narrow(then)))]
            .map(Result::unwrap)
    };
    for height in [0.0, -1e-4, 3.0, -700.0] {
        assert_eq!(verdict(height, height + 2e-4), [Resumed::AsSaved; 2]);
        assert_eq!(verdict(height, height + 0.01), [Resumed::NewData; 2]);
    }
    assert_eq!(verdict(-3.0, 3.0), [Resumed::NewData; 2]);
    assert_eq!(verdict(-1e7, -1e7 + 2.0), [Resumed::NewData, Resumed::AsSaved]);
}
