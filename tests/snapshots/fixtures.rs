//! Bytes that version 1 of the format wrote, which every later release must open. Add to these
//! files, and never change one.

use chainless::Constraint::{Between, Free, Periodic};
use chainless::chain::Resumed;
use chainless::estimate::EstimateFrame;
use chainless::kernel::*;
use chainless::snapshot::{Stored, unframe};
use chainless::{Chain, Float, Problem, Snapshot, Summary};

use crate::models::*;
use crate::resume::State;
use crate::sinks::All;

fn unhex(text: &str) -> Vec<u8> {
    let bytes = text.split_whitespace().map(|byte| u8::from_str_radix(byte, 16));
    bytes.collect::<Result<_, _>>().unwrap()
}

fn fixture(name: &str) -> Vec<u8> {
    let path = format!("{}/tests/snapshots/fixtures/{name}.hex", env!("CARGO_MANIFEST_DIR"));
    unhex(&std::fs::read_to_string(path).unwrap())
}

/// The chain must be where it was, and sample well with no more than `warm_up` steps.
fn opens<T: Float, K: Stored + Kernel<[T; 3], Ridge<T>>>(
    name: &str,
    kernel: K,
    x0: f32,
    warm_up: usize,
) {
    let bytes = fixture(name);
    let mut chain = Chain::idle(Ridge { centre: T::ONE }, [T::ZERO; 3], kernel);
    match chain.restore(&bytes).unwrap() {
        Resumed::AsSaved => assert!(saved(&chain) == bytes, "{name}: raise its scratch revision"),
        other => assert_eq!(other, Resumed::Retuned, "{name}"),
    }
    assert_eq!(chain.position()[0].to_f64() as f32, x0, "{name}");
    chain.warm_up(warm_up);
    let mut summary = Summary::new();
    chain.sample(10_000, &mut summary);
    let estimate = summary.estimate(0).unwrap_or_else(|problem| panic!("{name}: {problem}"));
    assert!((estimate.mean - T::ONE).abs() < T::of(4.0) * estimate.mcse, "{name}: {estimate}");
}

#[test]
fn old_chains_open() {
    opens::<f32, _>("default_exploring", Auto::new(), 1.220_688_2, 7_000);
    opens::<f32, _>("default", Auto::new(), 1.392_572_9, 0);
    opens::<f64, _>("default_f64", Auto::new(), 0.177_874_68, 0);
    let constraints = [Between(-9.0, 11.0), Free, Periodic(-9.0, 11.0)];
    opens::<f32, _>("constrained", Constrained::new(constraints, Auto::new()), -0.151_533_13, 0);
    opens::<f32, _>("adaptive_walk", AdaptiveWalk::new(), 1.039_196_8, 0);
    opens::<f32, _>("gradients", (Nuts::new(), Hmc::diagonal()), 2.239_843_1, 0);
    opens::<f32, _>("tempering", Tempering::new([const { AdaptiveWalk::new() }; 8]), 1.497_479, 0);
    let sweep = Sweep::new([Metropolis::new(GaussianWalk::new(1.0_f32)); 3]);
    opens::<f32, _>(
        "combinators",
        RandomScan::new((sweep, Block::span::<0, 2>(Slice::new()))),
        1.162_885,
        0,
    );
}

#[test]
fn old_discrete_chains_open() {
    let kernel = Gibbs::from_fn(|_: &mut State, _: &(), _| Ok(()));
    let mut chain: Chain<_, _, _> =
        Chain::idle((), State { level: [0.0; 2], count: 0, faulty: false }, kernel);
    chain.restore(&fixture("struct")).unwrap();
    assert_eq!(*chain.position(), State { level: [1.5, -2.0], count: -300, faulty: true });

    let rows = [[0.5_f32; 2]; 2];
    let mut chain: Chain<_, _, _> = Chain::idle([1.0_f32; 2], 0, FiniteState::new(&rows));
    chain.restore(&fixture("finite")).unwrap();
    assert_eq!(*chain.position(), 1);
}

/// Both hold the 1,000 draws (i mod 10, 7 i mod 101, 4), for i from 0.
#[test]
fn old_sinks_open() {
    let (mut summary, mut all) = (Summary::<f32, 3>::new(), All::default());
    summary.restore(&fixture("summary")).unwrap();
    all.restore(&fixture("sinks")).unwrap();
    assert_eq!(all.0, summary);
    let first = summary.provisional(0);
    assert_eq!((summary.count(), first.mean, first.q05, first.q95), (1_000, 4.5, 0.0, 9.0));
    assert!((first.sd * first.sd - 8.25 / 0.999).abs() < 1e-5);
    let (_, (moments, _, _, quantiles), (.., counts, _)) = all;
    assert_eq!((moments.mean(2), quantiles.quantile(1, 1.0)), (Some(4.0), Some(100.0)));
    assert_eq!((counts.counts(), counts.outside()), (&[100; 4], 600));
}

/// The manual takes these two apart byte by byte.
#[test]
fn the_examples_in_the_manual_are_what_is_written() {
    let manual = include_str!("../../docs/formats.md");
    let example = |title: &str| {
        let lines = manual.split_once(title).unwrap().1.split("```").nth(1).unwrap().lines();
        unhex(
            &lines
                .skip(1)
                .map(|line| line.split("  ").next().unwrap())
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    let seed = chainless::rand_core::SeedableRng::from_seed([
        1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 44, 1, 0, 0,
    ]);
    let walk = Metropolis::new(GaussianWalk::new(1.0));
    let chain = Chain::with_kernel(|x: &[f32; 1]| -x[0], [2.0], walk, seed).unwrap();
    assert_eq!(saved(&chain), example("### A chain, byte by byte"));

    let mut frame = example("### An estimate frame, byte by byte");
    assert_eq!(Summary::<f32, 1>::new().estimate_frame(258, &mut [0; 25]).unwrap(), frame);
    let frame = EstimateFrame::<f32>::open(unframe(&mut frame).unwrap()).unwrap();
    assert!(frame.estimates().eq([Err(Problem::TooFewDraws)]));
}
