//! Which marginals are called multimodal.

use crate::streams::*;
use chainless::variate;

/// In how many of 100 runs, of each of two lengths, the marginal is called multimodal.
fn flagged<I: Iterator<Item = f32>>(stream: impl Fn(u64) -> I) -> [usize; 2] {
    [2_000, 20_000].map(|draws| {
        (0..100)
            .filter(|&seed| summarise(stream(seed).take(draws)).provisional(0).multimodal)
            .count()
    })
}

#[test]
fn separated_modes_are_flagged() {
    for (weight, distance) in [(0.3, 40.0), (0.3, -8.0), (0.03, 12.0), (0.03, -1e4), (0.5, 7.0)] {
        let counts = flagged(|seed| {
            let mut rng = variate::generator(!seed);
            normal_walk(seed)
                .map(move |x| x + distance * f32::from(variate::unit::<f32>(&mut rng) < weight))
        });
        println!("{weight} at {distance}: {counts:?}");
        assert!(counts[0] >= 80 && counts[1] >= 99, "{weight} at {distance}: {counts:?}");
    }
}

#[test]
fn single_modes_of_any_shape_are_not() {
    let shapes: [fn(f32) -> f32; 8] = [
        |x| x,
        |x| x.exp(),
        |x| (3.0 * x).exp(),
        |x| x * x,
        |x| statrs::function::erf::erf(f64::from(x) / 2_f64.sqrt()) as f32,
        |x| x.round(),
        |x| (6.5 * x).round(),
        |x| f32::from(x > 0.5),
    ];
    let counts = shapes.map(|shape| flagged(|seed| normal_walk(seed).map(shape)));
    let cauchy = flagged(cauchy_walk);
    println!("{counts:?}, Cauchy {cauchy:?}");
    assert!(counts.as_flattened().iter().chain(&cauchy).all(|&count| count <= 2));
}
