//! Counts, and the probabilities of events.

use crate::streams::*;
use chainless::kernel::{Gibbs, Outcome};
use chainless::run::{Decided, Goal};
use chainless::sink::{CountPool, Counts, Map, Probability};
use chainless::{Chain, Problem, variate};
use statrs::distribution::{ContinuousCDF, Normal};

#[test]
fn intervals_cover_the_truth_despite_autocorrelation() {
    for threshold in [0.0, 1.5, 2.7] {
        let truth = Normal::standard().sf(threshold.into()) as f32;
        let chances = (0..300).map(|seed| {
            let mut event = Probability::<f32>::new();
            ar(0.9, seed).take(10_000).for_each(|x| event.push(x > threshold));
            event.estimate()
        });
        let chances: Vec<_> = chances.flatten().collect();
        let covered = chances.iter().filter(|c| c.low < truth && truth < c.high).count();
        let misled = chances
            .iter()
            .filter(|c| c.is_clearly_above(truth) || c.is_clearly_below(truth))
            .count();
        println!("P = {truth}: {covered} of {} cover, {misled} mislead", chances.len());
        assert!(chances.len() >= 285 && 100 * covered >= 90 * chances.len() && misled <= 4);
    }
}

#[test]
fn an_event_never_seen_is_bounded_by_three_over_the_ess() {
    let (mut never, mut always) = (Probability::<f32>::new(), Probability::<f32>::new());
    let sinks = (
        Map::new(|x: &[f32; 1]| x[0] > 9.0, &mut never),
        Map::new(|x: &[f32; 1]| x[0] < 9.0, &mut always),
    );
    walk(standard, [0.0], 0.5, 1).sample(20_000, sinks);
    let (never, always) = (never.estimate().unwrap(), always.estimate().unwrap());
    assert!((500.0..3_000.0).contains(&never.ess), "{never:?}");
    assert_eq!((never.high, always.low), (3.0 / never.ess, 1.0 - 3.0 / never.ess));
    assert!(never.is_clearly_below(0.05) && !never.is_clearly_below(1e-4));
    assert!(never.to_string().starts_with("below "));
}

#[test]
fn a_witness_gives_pure_gibbs_its_ess() {
    let mut never = Probability::new();
    ar(0.9, 1).take(19_000).for_each(|x| report(&mut never, (false, x), DRAWN));
    assert!((700.0..1_400.0).contains(&never.estimate().unwrap().ess));
}

#[test]
fn a_constant_with_no_witness_is_refused() {
    let run = |outcome| {
        let mut counts = Counts::<f32, 50>::new();
        (0..3_000).for_each(|_| report(&mut counts, 17_u8, outcome));
        counts
    };
    assert_eq!(run(DRAWN).mode(), Err(Problem::Constant));
    assert_eq!(run(Outcome::REJECTED).mode(), Err(Problem::Stuck));
    assert_eq!(run(DRAWN.and(Outcome::REJECTED)).mode(), Err(Problem::Stuck));
    assert_eq!(run(Outcome::ACCEPTED).mode(), Err(Problem::Constant));
}

#[test]
fn a_discrete_variable_that_switches_once_is_refused() {
    let mut counts = Counts::<f32, 2>::new();
    (0..4_000).for_each(|t| report(&mut counts, t > 1_500, DRAWN));
    assert_eq!(counts.probability(1), Err(Problem::Drift));
}

#[test]
fn a_value_visited_seldom_and_at_length_has_a_wide_interval() {
    let (mut counts, mut rng) = (Counts::<f32, 3>::new(), variate::generator(1));
    for t in 0..20_000 {
        let value = if t % 5_000 < 100 { 1 } else { 2 * variate::below(&mut rng, 2) };
        report(&mut counts, value, DRAWN);
    }
    let chance = counts.probability(1).unwrap();
    assert!(chance.probability == 0.02 && chance.high > 0.05, "{chance}");
}

#[test]
fn values_out_of_range_are_counted() {
    let (mut counts, mut rng) = (Counts::<f64, 4>::new(), variate::generator(1));
    let mut expected = [0; 6];
    for _ in 0..10_000 {
        let value = [-1, 0, 1, 1, 1, 1, 3, 3, 3, 4][variate::below(&mut rng, 10) as usize];
        expected[(value + 1_i32) as usize] += 1;
        report(&mut counts, value, DRAWN);
    }
    assert_eq!(
        (&counts.counts()[..], counts.outside()),
        (&expected[1..5], expected[0] + expected[5])
    );
    assert_eq!(counts.mode(), Ok(1));
    assert!(counts.credible_set(0.6).unwrap().eq([1, 3]));
    assert_eq!(counts.credible_set(0.9).err(), Some(Problem::TooManyValues));
    assert_eq!(counts.probability(4), Err(Problem::NoSuchIndex));
}

/// Gibbs updates of two bits, each of which is as likely to be set as not.
fn two_bits(disagreement: f64, start: bool, seed: u64) -> Probability<f32> {
    let kernel = Gibbs::from_fn(move |bits: &mut [bool; 2], _: &(), rng| {
        bits[0] = bits[1] ^ (variate::unit::<f64>(rng) < disagreement);
        bits[1] = bits[0] ^ (variate::unit::<f64>(rng) < disagreement);
        Ok(())
    });
    let mut chain = Chain::with_kernel((), [start; 2], kernel, variate::generator(seed)).unwrap();
    let mut event = Probability::new();
    chain.sample(5_000, Map::new(|bits: &[bool; 2]| bits[0], &mut event));
    event
}

#[test]
fn bits_that_hold_each_other_still_are_refused() {
    for seed in 0..50 {
        assert!(two_bits(1e-6, false, seed).estimate().is_err());
        assert!(two_bits(1e-4, false, seed).estimate().is_err());
        let loose = two_bits(0.1, false, seed).estimate().unwrap();
        assert!((loose.probability - 0.5).abs() < 4.0 * (0.25 / loose.ess).sqrt());
    }
    let apart = [two_bits(1e-6, false, 1), two_bits(1e-6, true, 2)];
    assert_eq!(Probability::pool(&apart), Err(Problem::ChainsDisagree));
}

#[test]
fn one_late_switch_is_not_a_rare_event() {
    let mut event = Probability::<f32>::new();
    (0..5_000).for_each(|t| report(&mut event, t > 4_990, DRAWN));
    assert_eq!(event.estimate(), Err(Problem::Drift));
}

fn above(threshold: f32, shift: f32, draws: usize, seed: u64) -> Probability<f32> {
    let mut event = Probability::new();
    let draws = ar(0.9, seed).take(draws).map(|x| x + shift);
    draws.for_each(|x| report(&mut event, (x > threshold, x), DRAWN));
    event
}

#[test]
fn pooled_intervals_cover_the_truth() {
    for threshold in [0.0, 2.7] {
        let truth = Normal::standard().sf(threshold.into()) as f32;
        let covered = (0..200).filter(|seed| {
            let chains =
                [1, 2, 3, 4].map(|i| above(threshold, 0.0, 1_000 * i, 4 * seed + i as u64));
            Probability::pool(&chains)
                .is_ok_and(|c| c.low <= truth && truth <= c.high && c.ess > 200.0)
        });
        let covered = covered.count();
        println!("P = {truth}: {covered} of 200 are answered and cover");
        assert!(covered >= 180);
    }
}

#[test]
fn chains_that_disagree_or_repeat_are_refused() {
    let pair = |threshold, shift, seed| {
        [above(threshold, 0.0, 10_000, 1), above(threshold, shift, 10_000, seed)]
    };
    assert_eq!(Probability::pool(&pair(0.0, 1.0, 2)), Err(Problem::ChainsDisagree));
    assert_eq!(Probability::pool(&pair(0.0, 0.0, 1)), Err(Problem::DuplicateChains));
    // The event never happens, and only the witness tells.
    assert_eq!(Probability::pool(&pair(9.0, 1.0, 2)), Err(Problem::ChainsDisagree));
    assert_eq!(Probability::<f32>::pool(&[]), Err(Problem::TooFewDraws));

    // Each chain alone is clearly above the threshold.
    let goal = Decided { event: |_: &[f32; 1]| true, threshold: 0.1 };
    assert_eq!(goal.is_met(&pair(0.0, 1.0, 2)), Err(Problem::ChainsDisagree));
    assert_eq!(goal.is_met(&pair(0.0, 0.0, 2)), Ok(true));
}

#[test]
fn a_pool_of_counts_reads_all_the_draws() {
    let chains = [1, 2, 3].map(|seed| {
        let (mut counts, mut rng) = (Counts::<f32, 3>::new(), variate::generator(seed));
        (0..2_000)
            .for_each(|_| counts.push([0, 1, 1, 1, 2, 2][variate::below(&mut rng, 6) as usize]));
        counts
    });
    let (pool, hits) = (CountPool::new(&chains), chains.iter().map(|chain| chain.counts()[2]));
    assert_eq!(pool.probability(2).unwrap().probability, hits.sum::<u64>() as f32 / 6_000.0);
    assert_eq!(pool.mode(), Ok(1));
    assert!(pool.credible_set(0.8).unwrap().eq([1, 2]));
}
