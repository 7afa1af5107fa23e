//! What a summary refuses, what it calls the cause, and what it lets through.

use crate::streams::*;
use chainless::kernel::{Doubts, Events, Outcome, Phase, Status};
use chainless::sink::{Acceptance, Map, Modes, Probability, Thin};
use chainless::{Error, Problem, Refusal, Remedy, Summary, Target};
use chainless::{Sink, chain::Step};

fn verdict<const N: usize>(
    target: impl Target<[f32; N], Float = f32>,
    start: [f32; N],
    step: f32,
    seed: u64,
) -> Option<Problem> {
    let mut summary = Summary::new();
    walk(target, start, step, seed).sample(40_000, &mut summary);
    summary.estimate(0).err()
}

fn refusal(draws: impl IntoIterator<Item = f32>) -> Option<Problem> {
    summarise(draws).estimate(0).err()
}

#[test]
fn a_handful_of_draws_is_too_few() {
    for count in [0, 1, 2, 3, 99] {
        let summary = summarise(ar(0.0, 1).take(count));
        assert_eq!(summary.estimate(0), Err(Problem::TooFewDraws));
        let x = summary.provisional(0);
        let undefined = [x.mean, x.median, x.sd, x.ess, x.mcse, x.rhat].map(f32::is_nan);
        assert_eq!(undefined, [1, 1, 2, 4, 4, 4].map(|needed| count < needed));
    }
}

#[test]
fn an_index_out_of_range_is_refused() {
    let summary = summarise(ar(0.0, 1).take(1_000));
    assert_eq!(summary.estimate(1), Err(Problem::NoSuchIndex));
    assert!(summary.provisional(usize::MAX).mean.is_nan());
}

#[test]
fn equal_draws_are_stuck_and_have_no_ess() {
    assert_eq!(refusal([0.3; 2_000]), Some(Problem::Stuck));
    assert!(summarise([0.3; 2_000]).provisional(0).ess.is_nan());
    assert_eq!(verdict(standard, [0.0; 2], 1e6, 1), Some(Problem::Stuck));
}

#[test]
fn a_constant_refuses_only_itself_unless_it_may_be_a_frozen_block() {
    let run = |outcome| {
        let mut summary = Summary::new();
        ar(0.3, 1).take(2_000).for_each(|x| report(&mut summary, [x, 3.3], outcome));
        [0, 1].map(|i| summary.estimate(i).err())
    };
    assert_eq!(run(Outcome::ACCEPTED), [None, Some(Problem::Constant)]);
    assert_eq!(run(DRAWN), [None, Some(Problem::Constant)]);
    assert_eq!(run(Outcome::ACCEPTED.and(Outcome::REJECTED)), [Some(Problem::Stuck); 2]);
    assert_eq!(run(DRAWN.and(Outcome::REJECTED)), [Some(Problem::Stuck); 2]);
}

#[test]
fn one_event_refuses_every_checked_sink_alike_even_when_thinned() {
    let (none, doubt) = (Events::empty(), |doubts| Status::SETTLED.with(doubts));
    for (event, status, expected) in [
        (Events::NAN, Status::new(Phase::Adapting), None),
        (Events::INFINITE, Status::SETTLED, Some(Problem::InfiniteDensity)),
        (Events::FAILED, Status::SETTLED, Some(Problem::FailedConditional)),
        (none, Status::new(Phase::BurnIn), Some(Problem::NotWarmedUp)),
        (none, doubt(Doubts::MISSED_MODE), Some(Problem::MissedMode)),
        (none, doubt(Doubts::POOR_FIT), Some(Problem::PoorFit)),
        (none, doubt(Doubts::LOST_TAIL), Some(Problem::PoorFit)),
        (none, doubt(Doubts::NAN_MASS | Doubts::POOR_FIT), Some(Problem::NanDensity)),
        (none, doubt(Doubts::ROUGH_DENSITY), Some(Problem::CoarseDensity)),
        (none, Status::new(Phase::BurnIn).with(Doubts::IMPROPER), Some(Problem::Improper)),
    ] {
        let (mut summary, mut positive) = (Summary::new(), Probability::<f32>::new());
        let (mut thin, mut modes) = (Thin::new(4).unwrap(), Modes::<f32, 1>::new());
        for (t, x) in ar(0.3, 1).take(2_000).enumerate() {
            let mut step = Step::PUSHED;
            step.outcome = DRAWN;
            if t == 701 {
                (step.outcome, step.status) = (DRAWN.with(event), status);
            }
            thin.feed(&mut summary).record(&[x], &step);
            (&mut positive).record(&(x > 0.0), &step);
            (&mut modes).record(&[x], &step);
        }
        let found = [summary.estimate(0).err(), positive.estimate().err(), modes.estimate().err()];
        assert_eq!(found, [expected; 3]);
    }
}

#[test]
fn an_infinite_density_is_a_problem_and_nan_is_only_counted() {
    let beyond = |value| move |x: &[f32; 1]| if x[0] > 3.0 { value } else { standard(x) };
    assert_eq!(verdict(beyond(f32::INFINITY), [0.0], 2.4, 1), Some(Problem::InfiniteDensity));
    let (mut summary, mut acceptance) = (Summary::new(), Acceptance::new());
    walk(beyond(f32::NAN), [0.0], 2.4, 1).sample(5_000, (&mut summary, &mut acceptance));
    assert!(summary.estimate(0).is_ok() && acceptance.nan_steps() > 100);
}

/// A uniform density on this interval.
struct Between(f32, f32);

impl Target<[f32; 1]> for Between {
    type Float = f32;

    fn log_density(&mut self, &[x]: &[f32; 1]) -> f32 {
        if self.0 < x && x < self.1 { 0.0 } else { f32::NEG_INFINITY }
    }
}

#[test]
fn a_summary_must_not_span_a_change_of_target() {
    let (mut chain, mut summary) = (walk(Between(0.0, 1.0), [0.5], 0.5, 1), Summary::new());
    chain.sample(2_000, &mut summary);
    chain.update_target(|target| target.1 = 1.001);
    chain.sample(2_000, &mut summary);
    assert_eq!(summary.estimate(0), Err(Problem::TargetChanged));

    summary.clear();
    for _ in 0..2 {
        summary.push(&[0.5]);
        chain.sample(2_000, &mut summary);
    }
    assert!(summary.estimate(0).is_ok());

    chain.update_target(|target| *target = Between(50.0, 51.0));
    summary.clear();
    chain.sample(2_000, &mut summary);
    assert_eq!(summary.estimate(0), Err(Problem::OutsideSupport));
}

#[test]
fn floats_that_are_too_coarse_are_named() {
    let offset = |constant: f32| verdict(move |x: &[f32; 1]| constant + standard(x), [0.0], 2.4, 1);
    assert_eq!([offset(-1e8), offset(-1e5)], [Some(Problem::CoarseDensity), None]);
    for (sd, step, expected) in [
        (0.01, 0.001, Some(Problem::CoarsePosition)),
        (0.01, 0.024, Some(Problem::CoarsePosition)),
        (0.01, 1.0, Some(Problem::CoarsePosition)),
        (0.1, 0.24, Some(Problem::CoarsePosition)),
        (1.0, 2.4, None),
    ] {
        let target = |x: &[f32; 1]| standard(&[(x[0] - 1e6) / sd]);
        assert_eq!(verdict(target, [1e6], step, 1), expected, "sd {sd}, step {step}");
    }
}

#[test]
fn a_coarse_coordinate_refuses_the_others() {
    let mut summary = Summary::new();
    ar(0.3, 1).take(2_000).for_each(|x| report(&mut summary, [x, 1e6], Outcome::ACCEPTED));
    assert_eq!(summary.estimate(0), Err(Problem::CoarsePosition));
}

#[test]
fn overflow_underflow_and_nan_are_problems() {
    for scale in [1e-30, 1e-19, 1e18, 1e25, 5e37] {
        assert_eq!(refusal(ar(0.3, 1).take(5_000).map(|x| scale * x)), Some(Problem::ExtremeScale));
    }
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert_eq!(refusal(ar(0.3, 1).take(5_000).chain([bad])), Some(Problem::NonFiniteDraw));
    }
}

#[test]
fn an_improper_coordinate_refuses_every_parameter() {
    let verdicts: Vec<_> = (0..100)
        .map(|seed| verdict(|x: &[f32; 2]| standard(&[x[0]]), [0.0; 2], 2.4, seed))
        .collect();
    assert!(verdicts.iter().all(Option::is_some));
    assert!(verdicts.iter().filter(|&&verdict| verdict == Some(Problem::Drift)).count() >= 80);
}

#[test]
fn a_short_run_has_too_low_an_ess() {
    assert_eq!(refusal(ar(0.9, 1).take(800)), Some(Problem::LowEss));
}

#[test]
fn halves_of_different_spread_disagree() {
    for count in [4_096, 4_200, 6_000, 8_000] {
        let draws = ar(0.3, 1).take(count).enumerate();
        let draws = draws.map(|(t, x)| if t < count / 2 { 2.0 * x } else { x });
        assert_eq!(refusal(draws), Some(Problem::HalvesDisagree));
    }
}

#[test]
fn a_sticky_spell_refuses_until_the_run_dwarfs_it() {
    let with_spell = |count| {
        refusal(normal_walk(1).take(20_000).chain([1.0; 250]).chain(normal_walk(2).take(count)))
    };
    assert_eq!([with_spell(20_000), with_spell(400_000)], [Some(Problem::StickySpell), None]);
}

#[test]
fn random_walks_that_seldom_accept_are_not_sticky() {
    for seed in 0..30 {
        assert_eq!(verdict(standard, [0.0; 1], 12.0, seed), None);
        assert_eq!(verdict(standard, [0.0; 2], 4.0, seed), None);
        assert_eq!(verdict(standard, [0.0; 8], 0.9, seed), None);
    }
}

#[test]
fn healthy_runs_of_seven_parameters_are_seldom_refused() {
    let refused = (0..500).filter(|&seed| {
        let mut streams = [0, 1, 2, 3, 4, 5, 6].map(|i| ar(0.5, 7 * seed + i));
        let mut summary = Summary::new();
        for _ in 0..4_000 + 16 * seed {
            summary.push(&streams.each_mut().map(|stream| stream.next().unwrap()));
        }
        summary.estimate(0).inspect_err(|problem| println!("{seed}: {problem:?}")).is_err()
    });
    assert!(refused.count() < 5);
}

#[test]
fn a_refusal_names_the_parameter_that_it_is_about() {
    let run = |second: fn(f32) -> f32, status| {
        let (mut summary, mut swapped) = (Summary::new(), Summary::new());
        for (x, y) in ar(0.3, 1).zip(ar(0.3, 2)).take(2_000) {
            let mut step = Step::PUSHED;
            step.status = status;
            let swap = Map::new(|&[x, y]: &[f32; 2]| [y, x], &mut swapped);
            (&mut summary, swap).record(&[x, second(y)], &step);
        }
        [summary.refusal(), swapped.refusal()]
    };
    let about = |problem, parameters: [_; 2]| parameters.map(|i| Some(Refusal::new(problem, i)));
    assert_eq!(run(|y| y, Status::SETTLED), [None; 2]);
    assert_eq!(run(|y| 1.0 / y, Status::SETTLED), about(Problem::HeavyTails, [Some(1), Some(0)]));
    assert_eq!(run(|_| 2.0, Status::SETTLED), about(Problem::Constant, [Some(1), Some(0)]));

    let mut improper = Status::SETTLED.with(Doubts::IMPROPER);
    assert_eq!(run(|y| y, improper), about(Problem::Improper, [None; 2]));
    improper.parameter = Some(1);
    assert_eq!(run(|y| y, improper), about(Problem::Improper, [Some(1), None]));
    assert_eq!(run(|y| y, improper)[0].unwrap().remedy(), Remedy::AddPrior);
}

#[test]
fn codes_are_stable() {
    let names: Vec<_> =
        (0..=255).filter_map(Problem::from_code).map(|p| format!("{} {p:?}", p.code())).collect();
    assert_eq!(
        names.join(", "),
        "1 TooFewDraws, 2 NoSuchIndex, 3 TargetChanged, 4 FailedConditional, 5 InfiniteDensity, \
         6 OutsideSupport, 7 NotWarmedUp, 8 CoarseDensity, 9 MissedMode, 10 Stuck, 11 StickySpell, \
         12 NonFiniteDraw, 13 ExtremeScale, 14 CoarsePosition, 15 DuplicateChains, \
         16 ChainsDisagree, 17 Drift, 18 LowEss, 19 HalvesDisagree, 20 Constant, 21 TooManyValues, \
         22 Divergent, 23 NotStarted, 24 Improper, 25 NanDensity, 26 PoorFit, 27 TooShort, \
         28 HeavyTails"
    );
    assert_eq!(Error::from(Problem::LowEss).to_string(), Problem::LowEss.message());
}
