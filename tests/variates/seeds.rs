//! Streams are independent, and a seed always gives the same draws.

use crate::fit::{FALSE_ALARM, pearson};
use chainless::variate::*;
use chainless::{Float, Rng};
use std::collections::HashSet;
use support::Words;

/// A generator that repeats the given words.
pub fn script(words: &[u32]) -> impl Rng + use<> {
    let mut words = Vec::from(words).into_iter().cycle();
    Words(move || words.next().unwrap())
}

#[test]
fn neighbouring_streams_share_no_pair_of_outputs() {
    let mut seen = HashSet::new();
    for seed in [0, 1, 2, 3, 1 << 32, u64::MAX] {
        for index in [0, 1, 2, 3, u32::MAX] {
            let mut rng = stream(seed, index);
            let words: Vec<u32> = (0..10_000).map(|_| rng.next_u32()).collect();
            assert!(words.windows(2).all(|pair| seen.insert([pair[0], pair[1]])));
        }
    }
    assert_eq!(generator(9), stream(9, 0));
}

#[test]
fn first_draws_of_neighbouring_streams_are_independent() {
    for (seed_step, index) in [(1, 0), (0, 1)] {
        let mut counts = [0.0; 256];
        for seed in (0..200_000).step_by(2) {
            let [a, b] = [stream(seed, 0), stream(seed + seed_step, index)]
                .map(|mut rng| below(&mut rng, 16));
            counts[(16 * a + b) as usize] += 1.0;
        }
        assert!(pearson(&counts, &[1.0 / 256.0; 256]) > FALSE_ALARM);
    }
}

/// A sum of many draws of each kind, so that the rare branches count too.
fn fingerprint<T: Float>() -> [f64; 7] {
    fn sum(draw: impl Fn(&mut DefaultRng) -> f64) -> f64 {
        let mut rng = generator(42);
        (0..10_000).map(|_| draw(&mut rng)).sum()
    }
    let (half, three) = (T::of(0.5), T::of(3.0));
    [
        sum(|rng| unit::<T>(rng).to_f64()),
        sum(|rng| standard_normal::<T>(rng).to_f64()),
        sum(|rng| Gamma::new(three, half).unwrap().sample(rng).to_f64()),
        sum(|rng| Beta::new(half, three).unwrap().sample(rng).to_f64()),
        sum(|rng| TruncatedNormal::new(T::ZERO, T::ONE, half, three).unwrap().sample(rng).to_f64()),
        sum(|rng| Poisson::new(T::of(50.0)).unwrap().sample(rng).into()),
        sum(|rng| log_chance(rng, -half).into()),
    ]
}

/// A change here changes every user's draws, and belongs in the changelog.
#[test]
fn draws_are_pinned() {
    let single = [
        4958.990994811058,
        -8.958178102970123,
        60185.4764662981,
        1383.9327333171093,
        11269.10751068592,
        499154.0,
        6084.0,
    ];
    let double = [
        4981.078790168146,
        11.323801691712166,
        60192.643363476614,
        1413.8843008233714,
        11335.907623760622,
        499438.0,
        6088.0,
    ];
    assert_eq!(fingerprint::<f32>(), single);
    assert_eq!(fingerprint::<f64>(), double);
}
