//! The modes sink, on exact draws and on chains.

use std::collections::BTreeSet;

use chainless::kernel::{AdaptiveWalk, Auto, Block, Constrained, Events, Outcome, RandomScan};
use chainless::sink::{Mode, Modes};
use chainless::variate::{below, generator, standard_normal, unit};
use chainless::{Chain, DefaultRng, chain::Step};
use chainless::{Constraint, Float, Problem, Sink};

use crate::{errors_off, survey};
use support::exact::pick;
use support::posteriors::{Model, Visitor, shapes};

fn of<const N: usize>(
    draws: usize,
    seed: u64,
    mut draw: impl FnMut(&mut DefaultRng) -> [f32; N],
) -> Result<Vec<Mode<f32, N>>, Problem> {
    let (mut modes, rng) = (Modes::<f32, N>::new(), &mut generator(seed));
    (0..draws).for_each(|_| modes.push(&draw(rng)));
    modes.estimate().map(|modes| modes.to_vec())
}

fn normal(rng: &mut DefaultRng) -> f32 {
    standard_normal(rng)
}

#[test]
fn modes_of_unlike_sizes_are_found_at_any_scale() {
    const WEIGHTS: [f64; 5] = [0.45, 0.3, 0.15, 0.08, 0.02];
    // Some share a place on one axis, and the third and fourth are close beside the whole.
    const MODES: [([f32; 2], f32); 5] = [
        ([0.0, 0.0], 1.0),
        ([0.0, 30.0], 2.0),
        ([500.0, 0.0], 0.01),
        ([500.2, 0.0], 0.01),
        ([-40.0, 30.0], 3.0),
    ];
    for (seed, scale) in [(1, 1e-10), (2, 1.0), (3, 1e10)] {
        let found = of(100_000, seed, |rng| {
            let (centre, sd) = MODES[pick(&WEIGHTS, rng)];
            centre.map(|centre| scale * (centre + sd * normal(rng)))
        })
        .unwrap();
        assert_eq!(found.len(), 5);
        for ((mode, weight), (centre, sd)) in found.iter().zip(WEIGHTS).zip(MODES) {
            assert!(errors_off(mode.weight, weight) < 4.0);
            for (axis, centre) in centre.into_iter().enumerate() {
                assert!((mode.centre[axis] / scale - centre).abs() < 0.1 * sd, "{mode:?}");
                assert!((mode.spread[axis] / scale / sd - 1.0).abs() < 0.1, "{mode:?}");
            }
        }
    }
}

#[test]
fn modes_seven_sds_apart_on_one_axis_of_eight_are_told_apart() {
    let found = of(20_000, 1, |rng| {
        let mut x = [0.0; 8].map(|_| normal(rng));
        x[5] += if unit::<f32>(rng) < 0.3 { -3.5 } else { 3.5 };
        x
    });
    crate::assert_lower_mode(found, 5, 0.3);
}

#[test]
fn skewed_and_heavy_tailed_draws_are_one_mode() {
    let shapes: [fn(&mut DefaultRng) -> f32; 4] = [
        |rng| (2.0 * normal(rng)).exp(),
        |rng| normal(rng) / normal(rng),
        |rng| normal(rng).powi(2),
        unit,
    ];
    for (shape, seed) in shapes.into_iter().flat_map(|shape| (0..10).map(move |seed| (shape, seed)))
    {
        assert_eq!(of(30_000, seed, |rng| [shape(rng)]).map(|modes| modes.len()), Ok(1));
    }
}

#[test]
fn curved_posteriors_are_one_mode() {
    struct Whole;
    impl Visitor for Whole {
        fn visit<T: Float, const N: usize>(
            &mut self,
            Model { name, log_density, start, .. }: Model<T, N>,
        ) {
            let runs = (0..5).flat_map(|seed| {
                [
                    survey(&log_density, start, Auto::new(), [5_000, 20_000], seed),
                    survey(&log_density, start, AdaptiveWalk::new(), [5_000, 60_000], seed),
                ]
            });
            let counts: Vec<_> = runs.map(|run| run.map(|modes| modes.len())).collect();
            // Any sink refuses a chain that sticks at an infinite density, or crawls round a ring.
            use Problem::{LowEss, MissedMode, PoorFit, StickySpell};
            let is_right = |count| {
                matches!(count, &(Ok(1) | Err(StickySpell | LowEss | MissedMode | PoorFit)))
            };
            // The edge is refused until its bounds are declared.
            assert!(
                (name == "edge" || counts.contains(&Ok(1))) && counts.iter().all(is_right),
                "{name}: {counts:?}"
            );
        }
    }
    shapes::visit::<f32>(&mut Whole);
}

#[test]
fn draws_that_do_not_mix_are_refused() {
    for (from, to) in [(10_000, 20_000), (19_000, 20_000), (5_000, 5_300), (0, 2_000)] {
        let mut count = 0;
        let found = of(20_000, 1, |rng| {
            count += 1;
            [normal(rng) + if (from..to).contains(&count) { 40.0 } else { 0.0 }]
        });
        assert!(found.is_err(), "{from} to {to}: {found:?}");
    }
}

#[test]
fn it_refuses_what_other_sinks_do() {
    assert_eq!(of(3, 1, |rng| [normal(rng)]), Err(Problem::TooFewDraws));
    assert_eq!(of(2_000, 1, |_| [1.5]), Err(Problem::Stuck));
    assert_eq!(of(2_000, 1, |rng| [normal(rng), 1.5]), Err(Problem::Constant));
    assert_eq!(of(2_000, 1, |rng| [normal(rng).ln()]), Err(Problem::NonFiniteDraw));
    assert_eq!(of(2_000, 1, |rng| [1e6 + 0.05 * normal(rng)]), Err(Problem::CoarsePosition));
    let ten = |rng: &mut DefaultRng| [20.0 * pick(&[1.0; 10], rng) as f32 + normal(rng)];
    assert_eq!(of(50_000, 1, ten), Err(Problem::TooManyValues));
}

#[test]
fn divergences_are_weighed_against_the_ess_of_every_parameter() {
    let verdict = |divergences| {
        let (mut modes, rng) = (Modes::<f32, 2>::new(), &mut generator(1));
        let mut slow = 0.0;
        for draw in 0..40_000 {
            slow = 0.98 * slow + normal(rng);
            let mut step = Step::PUSHED;
            step.outcome.events.set(Events::DIVERGENT, draw < divergences);
            (&mut modes).record(&[normal(rng), slow], &step);
        }
        modes.estimate().err()
    };
    // The slow parameter has about 400 effective draws.
    assert_eq!([2, 20].map(verdict), [None, Some(Problem::Divergent)]);
}

/// Ten replicas take turns, three in the lower mode. Each picks its mode afresh with some chance.
#[test]
fn replicas_that_take_turns_count_only_when_they_change_mode() {
    let run = |chance| {
        let mut are_lower: [bool; 10] = std::array::from_fn(|i| i < 3);
        let (mut modes, rng) = (Modes::<f32, 1>::new(), &mut generator(1));
        for _ in 0..20_000 {
            let mut step = Step::PUSHED;
            (step.outcome, step.replica) = (Outcome::ACCEPTED, below(rng, 10) as u8);
            let is_lower = &mut are_lower[usize::from(step.replica)];
            if unit::<f32>(rng) < chance {
                *is_lower = unit::<f32>(rng) < 0.5;
            }
            (&mut modes).record(&[normal(rng) + if *is_lower { -20.0 } else { 20.0 }], &step);
        }
        modes.estimate().map(|modes| modes.to_vec())
    };
    assert_eq!(run(0.0), Err(Problem::LowEss));
    crate::assert_lower_mode(run(0.05), 0, 0.5);
}

#[test]
fn a_false_cut_does_not_undo_an_earlier_true_one() {
    let (mut modes, rng) = (Modes::<f32, 1>::new(), &mut generator(1));
    let mut answers = 0;
    for draw in 0..30_000 {
        // For a while the lower mode has a gap in it.
        let offset = 6.0 * (unit::<f32>(rng) - 0.5);
        let lower = if draw < 3_000 { offset / 3.0 + 2.0 * offset.signum() } else { offset };
        modes.push(&[if below(rng, 2) == 0 { lower - 50.0 } else { 50.0 + offset }]);
        if let (2_000.., 0, Ok(found)) = (draw, draw % 50, modes.estimate()) {
            assert!(found.len() >= 2, "after {draw} draws: {found:?}");
            answers += u32::from(found.len() == 2);
        }
    }
    assert!(answers > 400, "{answers}");
}

#[test]
fn clearing_leaves_nothing_behind() {
    let (mut used, mut fresh, rng) =
        (Modes::<f32, 1>::new(), Modes::<f32, 1>::new(), &mut generator(1));
    (0..2_000).for_each(|i| used.push(&[normal(rng) + (i % 2 * 50) as f32]));
    used.clear();
    for _ in 0..2_000 {
        let x = [normal(rng)];
        used.push(&x);
        fresh.push(&x);
    }
    assert!(used.estimate().is_ok() && used.estimate() == fresh.estimate());
}

#[test]
fn sinks_learn_the_replica_through_other_combinators() {
    struct Seen(BTreeSet<u8>);
    impl Sink<[f32; 1]> for &mut Seen {
        fn record(&mut self, _: &[f32; 1], step: &Step) {
            self.0.insert(step.replica);
        }
    }
    let tempering = Block::span::<0, 1>(tempered![AdaptiveWalk::new(); 6]);
    let kernel = Constrained::new([Constraint::Free], RandomScan::new((tempering,)));
    let mut chain =
        Chain::with_kernel(|x: &[f32; 1]| -x[0] * x[0], [0.0], kernel, generator(1)).unwrap();
    let mut seen = Seen(BTreeSet::new());
    chain.warm_up(3_000);
    chain.sample(3_000, &mut seen);
    assert_eq!(seen.0.len(), 6);
}
