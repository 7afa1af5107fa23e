//! Restoring a chain whose target is not the one that it was saved with.

use chainless::Constraint::{Free, Positive};
use chainless::chain::Resumed;
use chainless::kernel::{
    AdaptiveWalk, Auto, Constrained, GaussianWalk, Kernel, Metropolis, Nuts, Slice, Tempering,
};
use chainless::snapshot::Stored;
use chainless::{Chain, Problem, Summary};

use crate::models::*;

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
