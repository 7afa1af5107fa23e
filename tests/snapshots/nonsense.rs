//! Nonsense with a right checksum gives no panic, no hang and no invalid kernel.

use chainless::Constraint::{Between, Free, Periodic};
use chainless::estimate::{EstimateFrame, Marginal};
use chainless::kernel::{AdaptiveWalk, Auto, Constrained, Hmc, Kernel, Nuts, Slice, Tempering};
use chainless::sink::{Autocorrelation, Counts, Covariance};
use chainless::snapshot::{self, Stored};
use chainless::variate::{below, generator};
use chainless::{DefaultRng, Rng, Snapshot, Summary};
use proptest::prelude::{ProptestConfig, any, prop, proptest};
use proptest::test_runner::RngSeed;

use crate::forge::{HEADER, checksummed, resealed};
use crate::models::*;

pub fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// The snapshot with a few parts of its body replaced by extreme floats, extreme integers or noise.
fn mutated(snapshot: &[u8], rng: &mut DefaultRng) -> Vec<u8> {
    const FLOATS: [f32; 9] =
        [0.0, -1.0, 1e-45, 1e-30, 1e30, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN];
    let mut bytes = snapshot.to_vec();
    for _ in 0..=below(rng, 3) {
        let at = HEADER + below(rng, (bytes.len() - HEADER - 4) as u32) as usize;
        let (length, patch) = match below(rng, 8) {
            0..3 => (4, FLOATS[below(rng, 9) as usize].to_le_bytes().to_vec()),
            3 => (1 + below(rng, 2) as usize, vec![0xff, 0xff, 0xff, 0xff, 0x0f]),
            4 => (5, vec![0xff, 0xff, 0xff, 0xff, 0x0f]),
            5 => (1, vec![below(rng, 10) as u8]),
            _ => (1, vec![rng.next_u32() as u8]),
        };
        bytes.splice(at..at + length, patch);
    }
    resealed(bytes)
}

pub fn fuzz_chain<K: Stored + Clone + Kernel<[f32; 3], Ridge>>(
    kernel: K,
    stride: usize,
    tries: u32,
) {
    let (mut source, rng) = (on_ridge(kernel), &mut generator(tries.into()));
    let mut accepted = 0;
    for _ in 0..20 {
        source.warm_up(stride);
        let sound = saved(&source);
        for _ in 0..tries / 20 {
            let (bytes, mut chain) = (mutated(&sound, rng), source.clone());
            if chain.restore(&bytes).is_err() {
                assert_eq!(saved(&chain), sound);
                continue;
            }
            accepted += 1;
            let is_finite = |x: &[f32; 3]| assert!(x.iter().all(|x| x.is_finite()), "{bytes:02x?}");
            chain.sample(5, is_finite);
            chain.warm_up(20);
            chain.update_target(|ridge| ridge.centre = 2.0);
            chain.warm_up(5);
            chain.sample(5, is_finite);
        }
    }
    assert!(accepted > tries / 20, "too little got past the checks to test anything");
}

fn fuzz_sinks(tries: u32) {
    let rng = &mut generator(tries.into());
    let (mut small, mut chain) = (
        <(Counts<f32, 2>, Covariance<f32, 3>, Autocorrelation<f32, 3, 2>)>::default(),
        warmed(900),
    );
    chain.sample(300, (|x: &[f32; 3]| small.0.push(x[0] as usize), &mut small.1, &mut small.2));
    let (summary, sound_small) = (bytes_of(&summary_of(700)), bytes_of(&small));
    for _ in 0..tries {
        let (bytes, mut restored) = (mutated(&summary, rng), Summary::<f32, 3>::new());
        let is_sound = restored.restore(&bytes).is_ok();
        assert_eq!(Marginal::<f32>::all_in(&bytes).is_ok(), is_sound);
        if is_sound {
            chain.sample(70, &mut restored);
            let mut frame = crate::frames::frame_of(&restored, 0);
            EstimateFrame::<f32>::open(snapshot::unframe(&mut frame).unwrap()).unwrap();
        } else {
            assert_eq!(restored, Summary::new());
        }
        if small.restore(&mutated(&sound_small, rng)).is_ok() {
            small.0.push(1);
            chain.sample(2, (&mut small.1, &mut small.2));
            let _ = (
                small.0.probability(1),
                small.0.mode(),
                small.1.correlation(0, 1),
                small.2.at(0, 1),
            );
        }
    }
}

fn fuzz(tries: u32) {
    fuzz_chain(Auto::new(), 97, 2 * tries);
    fuzz_chain(AdaptiveWalk::new(), 17, tries);
    fuzz_chain(
        Constrained::new([Free, Periodic(-3.0, 4.0), Between(0.0, 5.0)], Auto::new()),
        97,
        tries,
    );
    fuzz_chain(Nuts::<f32, 3, 4>::untuned(), 3, tries / 2);
    fuzz_chain(Hmc::<f32, 3, 16>::untuned(), 3, tries / 2);
    fuzz_chain(Slice::new(), 3, tries / 4);
    fuzz_chain(Tempering::new([const { AdaptiveWalk::new() }; 4]), 53, tries / 2);
    fuzz_sinks(tries / 4);
}

#[test]
fn mutated_snapshots_are_refused_or_run() {
    fuzz(2_000);
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn many_mutated_snapshots_are_refused_or_run() {
    fuzz(60_000);
}

proptest! {
    #![proptest_config(cases(2_000))]

    #[test]
    fn arbitrary_bytes_are_survived(noise in prop::collection::vec(any::<u8>(), 4..120), kind in 0x10..0x17_u8) {
        let mut chain = warmed(0);
        let _ = (chain.restore(&noise), snapshot::length(&noise), snapshot::unframe(&mut noise.clone()));
        let _ = chain.restore(&resealed([&saved(&chain)[..HEADER], &noise].concat()));
        let message = checksummed([&[0xc1, 0xa5, kind], &noise[..]].concat());
        let _ = (EstimateFrame::<f32>::open(&message), EstimateFrame::<f64>::open(&message));
        let _ = (chain.restore(&message), Marginal::<f32>::all_in(&message).map(Iterator::count));
    }
}
