//! Finite-state Metropolis–Hastings.

use std::cell::Cell;

use chainless::kernel::{
    Block, Events, FiniteState, GaussianWalk, Kernel, Metropolis, Outcome, Point,
};
use chainless::sink::{Counts, Map};
use chainless::variate::generator;
use chainless::{Chain, Error, Float, Problem};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use support::exact::pick;
use support::invariance::Exact;

in_both_widths!(tables_and_functions_keep_the_target);

const WEIGHTS: [f64; 4] = [5.0, 0.0, 1.0, 14.0];
/// The move from 0 to 3 has no way back.
const Q: [[f64; 4]; 4] =
    [[0.1, 0.1, 0.5, 0.3], [0.25, 0.25, 0.25, 0.25], [0.2, 0.1, 0.0, 0.7], [0.0, 0.3, 0.3, 0.4]];

fn tables_and_functions_keep_the_target<T: Float>() {
    let exact = Exact {
        draw: |rng| pick(&WEIGHTS, rng),
        features: |&state| [0, 1, 2, 3].map(|i| f64::from(state == i)),
    };
    let (weights, q) = (WEIGHTS.map(T::of), Q.map(|row| row.map(T::of)));
    let log_weight = |&state: &usize| T::of(WEIGHTS[state].ln());
    exact.check(&weights, FiniteState::new(&q)).unwrap();
    exact.check(log_weight, FiniteState::from_fn(4, |i, j| q[i][j])).unwrap();
}

const TRIALS: usize = 10_000;

/// The share of steps from each state that end in each state, counted on the kernel itself.
fn transitions<T: Float>(weights: &[f64], q: &[Vec<f64>]) -> Result<Vec<Vec<f64>>, Error> {
    let convert = |row: &[f64]| row.iter().map(|&x| T::of(x)).collect::<Vec<_>>();
    let (weights, q) = (convert(weights), q.iter().map(|row| convert(row)).collect::<Vec<_>>());
    let (mut kernel, target, rng) = (FiniteState::new(&q), &mut &weights[..], &mut generator(1));
    Kernel::<_, _>::start(&mut kernel, &mut Point::new(0), target)?;
    let mut shares = vec![vec![0.0; q.len()]; q.len()];
    for (from, row) in shares.iter_mut().enumerate() {
        for _ in 0..TRIALS {
            let mut point = Point::new(from);
            let outcome = kernel.step(&mut point, target, rng);
            assert_eq!((outcome.proposed, outcome.events), (1, Events::empty()));
            row[*point.position()] += 1.0 / TRIALS as f64;
        }
    }
    Ok(shares)
}

/// Weights and a Q with plenty of zeros in both. State 0 has weight.
fn problems() -> impl Strategy<Value = (Vec<f64>, Vec<Vec<f64>>)> {
    let entry = || prop_oneof![1 => Just(0.0), 3 => 0.1..1.0];
    (2..7_usize).prop_flat_map(move |m| (vec(entry(), m), vec(vec(entry(), m), m))).prop_map(
        |(mut weights, mut q)| {
            weights[0] += 0.1;
            for (i, row) in q.iter_mut().enumerate() {
                if row.iter().all(|&entry| entry == 0.0) {
                    row[i] = 1.0;
                }
                let sum: f64 = row.iter().sum();
                row.iter_mut().for_each(|entry| *entry /= sum);
            }
            (weights, q)
        },
    )
}

/// Which states a chain can get to from state 0, by brute force.
fn reachable(m: usize, can_move: impl Fn(usize, usize) -> bool) -> Vec<bool> {
    (0..m).fold((0..m).map(|i| i == 0).collect(), |seen, _| {
        (0..m).map(|j| seen[j] || (0..m).any(|i| seen[i] && can_move(i, j))).collect()
    })
}

proptest! {
    #![proptest_config(Config {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_kernel_is_in_detailed_balance_and_irreducible_or_refused((b, q) in problems()) {
        let m = b.len();
        for result in [transitions::<f32>(&b, &q), transitions::<f64>(&b, &q)] {
            let Ok(p) = result else {
                let seen = reachable(m, |i, j| b[j] * q[i][j] * q[j][i] > 0.0);
                let lost = (0..m).find(|&i| b[i] > 0.0 && !seen[i]);
                prop_assert_eq!(result.err(), lost.map(|i| Error::Unreachable { state: i as u32 }));
                continue;
            };
            let seen = reachable(m, |i, j| p[i][j] > 0.0);
            for i in 0..m {
                prop_assert_eq!(seen[i], b[i] > 0.0);
                for j in 0..i {
                    let (there, back) = (b[i] * p[i][j], b[j] * p[j][i]);
                    let variance = (b[i] + b[j]) * there.max(back) / TRIALS as f64;
                    prop_assert!((there - back).abs() <= 5.0 * variance.sqrt(), "{i}, {j}: {p:?}");
                }
            }
        }
    }
}

#[test]
fn moves_are_accepted_as_often_as_balance_allows() {
    let p = transitions::<f32>(&WEIGHTS, &Q.map(Vec::from)).unwrap();
    assert_eq!([p[0][3], p[0][1]], [0.0; 2], "no way back, and no weight");
    for (share, exact) in [(p[2][0], 0.2), (p[0][2], 0.04), (p[2][3], 0.7), (p[3][2], 0.05)] {
        assert!((share - exact).abs() < 5.0 * (exact / TRIALS as f64).sqrt());
    }
}

#[test]
fn proposing_the_current_state_is_a_step() {
    let outcome =
        FiniteState::new(&[[1.0_f32]]).step(&mut Point::new(0), &mut [3.0], &mut generator(1));
    assert_eq!(outcome, Outcome::ACCEPTED);
}

fn refusal(weights: &[f32], q: &[&[f32]], start: usize) -> Error {
    Chain::with_kernel(weights, start, FiniteState::new(q), generator(1)).unwrap_err()
}

#[test]
fn a_bad_table_is_refused_by_row_or_state() {
    let (even, ones): (&[f32], &[f32]) = (&[0.5, 0.5], &[1.0, 1.0]);
    assert_eq!(refusal(ones, &[even, &[0.5, 0.49]], 0), Error::RowSum { row: 1 });
    assert_eq!(refusal(ones, &[even, &[0.5, 0.25, 0.25]], 0), Error::RowLength { row: 1 });
    for bad in [-0.5, f32::NAN, f32::INFINITY] {
        let entry = Error::MatrixEntry { row: 0, column: 1 };
        assert_eq!(refusal(ones, &[&[1.5, bad], even], 0), entry);
        assert_eq!(refusal(&[1.0, bad], &[even; 2], 0), Error::Weight { state: 1 });
    }
    assert_eq!(refusal(&[0.0, 1.0], &[even; 2], 0), Error::StartOutsideSupport);
    assert_eq!(refusal(&[0.0, 0.0], &[even; 2], 0), Error::StartOutsideSupport);
    for error in [
        refusal(&[], &[], 0),
        refusal(ones, &[even; 2], 2),
        refusal(&[1.0], &[even; 2], 0),
        refusal(&[1.0; 3], &[even; 2], 0),
    ] {
        assert!(matches!(error, Error::Argument(_)), "{error}");
    }
}

const LINE: [&[f32]; 3] = [&[0.5, 0.5, 0.0], &[0.5, 0.0, 0.5], &[0.0, 0.5, 0.5]];

#[test]
fn a_chain_that_would_be_trapped_is_refused() {
    let split: [&[f32]; 3] = [&[0.5, 0.5, 0.0], &[0.5, 0.5, 0.0], &[0.0, 0.0, 1.0]];
    let one_way: [&[f32]; 3] = [&[0.0, 1.0, 0.0], &[0.0, 0.0, 1.0], &[1.0, 0.0, 0.0]];
    assert_eq!(refusal(&[1.0; 3], &split, 0), Error::Unreachable { state: 2 });
    assert_eq!(refusal(&[1.0; 3], &one_way, 0), Error::Unreachable { state: 1 });
    assert_eq!(refusal(&[1.0, 0.0, 1.0], &LINE, 2), Error::Unreachable { state: 0 });
}

#[test]
fn new_weights_are_checked_too() {
    let kernel = FiniteState::new(&LINE);
    let mut chain = Chain::with_kernel([1.0; 3], 1, kernel, generator(1)).unwrap();
    chain.update_target(|weights| weights[1] = 0.0);
    assert_eq!(chain.kernel().error(), Some(Error::Unreachable { state: 2 }));
    let outcome =
        { *chain.kernel() }.step(&mut Point::new(1), &mut [1.0, 0.0, 1.0], &mut generator(1));
    assert_eq!(outcome.events, Events::FAILED);

    chain.update_target(|weights| weights[0] = 0.0);
    assert_eq!(chain.kernel().error(), None);
    chain.warm_up(50);
    chain.sample(50, |&state: &usize| assert_eq!(state, 2));
}

#[test]
fn the_largest_chain_is_checked_in_quadratic_time() {
    let reads = Cell::new(0);
    let start = |m: usize| {
        // A line searched from its far end, where a search by repeated passes takes m³ reads.
        let line = FiniteState::from_fn(m, |i, j| {
            reads.set(reads.get() + 1);
            let halves = [i.saturating_sub(1), (i + 1).min(m - 1)].map(|k| f32::from(k == j));
            0.5 * (halves[0] + halves[1])
        });
        Chain::with_kernel(|_: &usize| 0.0, m - 1, line, generator(1)).err()
    };
    assert_eq!(start(4096), None);
    assert!(reads.get() <= 3 * 4096 * 4096);
    assert!(matches!(start(4097), Some(Error::Argument(_))));
}

/// A ±1 walk on nine states.
fn walk() -> FiniteState<impl Fn(usize, usize) -> f32 + Clone, f32> {
    FiniteState::from_fn(9, |i: usize, j| {
        [i.saturating_sub(1), (i + 1).min(8)].map(|k| 0.5 * f32::from(k == j)).iter().sum()
    })
}

/// Two plateaus with a valley between them.
fn plateaus(valley: f32, right: f32) -> impl Fn(&usize) -> f32 + Copy {
    move |&state| [0.0, 0.0, 0.0, 0.0, valley, right, right, right, right][state]
}

fn count(
    log_weight: impl Fn(&usize) -> f32 + Copy,
    start: usize,
    draws: usize,
    seed: u64,
) -> Counts<f32, 9> {
    let mut counts = Counts::new();
    Chain::with_kernel(log_weight, start, walk(), generator(seed))
        .unwrap()
        .sample(draws, &mut counts);
    counts
}

#[test]
fn a_run_that_cannot_cross_a_valley_is_refused() {
    // The left holds 1% of the mass, a half, and next to none.
    for (right, starts) in [(4.6, &[0][..]), (0.0, &[0, 4, 8]), (30.0, &[0])] {
        for (seed, &start) in (0..30).zip(starts.iter().cycle()) {
            let counts = count(plateaus(-12.0, right), start, 20_000, seed);
            match counts.probability(8) {
                // The chain may be lucky, and get out at once.
                Ok(last) => assert!(right > 0.0 && last.probability > 0.2, "{seed}: {last}"),
                Err(problem) => assert!(matches!(problem, Problem::TooShort | Problem::Drift)),
            }
        }
    }
}

#[test]
fn a_run_that_crosses_often_or_need_not_is_answered() {
    for (valley, right, start, draws) in
        [(-4.0, 0.0, 0, 200_000), (-12.0, 9.0, 8, 20_000), (4.0, 9.0, 0, 20_000)]
    {
        let log_weight = plateaus(valley, right);
        let exact = right.exp() / (0..9).map(|state| log_weight(&state).exp()).sum::<f32>();
        for seed in 0..10 {
            let last = count(log_weight, start, draws, seed).probability(8).unwrap();
            let error = (exact * (1.0 - exact) / last.ess).sqrt();
            assert!((last.probability - exact).abs() < 4.0 * error, "{valley}, {seed}: {last}");
        }
    }
}

#[test]
fn the_draws_asked_for_follow_the_flow_through_the_valley() {
    let mut chain = Chain::with_kernel([1.0_f32; 9], 0, walk(), generator(1)).unwrap();
    assert!(chain.status().least_draws < 1_000);
    chain.update_target(|weights| weights[4] = 1e-3);
    // Half the mass is on each side, and one step in 16,000 crosses each way.
    assert!((chain.status().least_draws as f32 / 800_000.0 - 1.0).abs() < 0.01);
}

#[test]
fn a_restored_chain_still_knows_of_a_valley_or_a_trap() {
    for right in [0.0, 30.0] {
        let mut chain =
            Chain::with_kernel(plateaus(-20.0, right), 0, walk(), generator(1)).unwrap();
        chain.warm_up(101);
        let mut woken: Chain<_, _, _> = Chain::idle(plateaus(-20.0, right), 0, walk());
        woken.restore(chain.save(&mut [0; 100]).unwrap()).unwrap();
        let mut counts = Counts::<f32, 9>::new();
        woken.sample(20_000, &mut counts);
        assert_eq!(counts.mode(), Err(Problem::TooShort));
    }
}

#[test]
fn a_valley_counts_in_a_block_but_not_beside_a_kernel_that_jumps_it() {
    type State = (usize, f32);
    let (log_weight, mut counts) = (plateaus(-12.0, 0.0), Counts::<f32, 9>::new());
    let kernel = (
        Block::new(|s: &mut State| &mut s.0, walk()),
        Block::new(|s: &mut State| &mut s.1, Metropolis::new(GaussianWalk::new(2.4))),
    );
    let joint = |s: &State| log_weight(&s.0) - 0.5 * s.1 * s.1;
    let mut chain = Chain::with_kernel(joint, (0, 0.0), kernel, generator(1)).unwrap();
    chain.sample(20_000, Map::new(|s: &State| s.0, &mut counts));
    assert_eq!(counts.mode(), Err(Problem::TooShort));

    counts.clear();
    let kernel = (walk(), FiniteState::from_fn(9, |_, _| 1.0 / 9.0));
    Chain::with_kernel(log_weight, 0, kernel, generator(1)).unwrap().sample(20_000, &mut counts);
    let last = counts.probability(8).unwrap();
    assert!((last.probability - 0.125).abs() < 4.0 * (0.11 / last.ess).sqrt());
}

/// Balance needs the rare move to be proposed as often as the accept rule takes it to be.
#[test]
fn an_entry_too_fine_for_f32_is_proposed_in_proportion() {
    // The first two entries add up to 0.5 in `f32`.
    let q = [[0.5, 2e-8, 0.5], [1.0, 0.0, 0.0], [1.0, 0.0, 0.0_f32]];
    let mut kernel = FiniteState::new(&q);
    Kernel::<_, _>::start(&mut kernel, &mut Point::new(0), &mut [1.0_f32; 3]).unwrap();
    let words = (1_u32 << 31) - 1_000..(1 << 31) + 1_000;
    let moves = words.filter(|&word| {
        let (mut point, mut words) = (Point::new(0), [word].into_iter());
        let rng = &mut support::Words(|| words.next().unwrap_or(u32::MAX));
        kernel.step(&mut point, &mut [1.0_f32; 3], rng);
        *point.position() == 1
    });
    // Its share of the 2³² words is 86, and rounding up to whole tickets adds at most four.
    assert!((78..=90).contains(&moves.count()));
}
