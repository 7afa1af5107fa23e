//! Readings of which some are wild.

use crate::model::vocabulary::*;

/// A tank's level in centimetres, from a sliding window of heavy-tailed echoes.
pub fn tank_level<T: Float>() -> Model<T> {
    let plan = Plan::sliding(9, 5, |_, _| []);
    Model::new([("level", Uniform(0.0, 200.0), 100.0)], plan, |[level]: [T; 1]| {
        let noise = student(4.0, T::ONE).about(level);
        move |[]: [T; 0]| noise
    })
}

/// A load cell's line, when an unknown share of readings are glitches.
pub fn glitchy_line<T: Float>() -> Model<T> {
    let parameters = [
        ("offset", Normal(0.0, 5.0), 0.0),
        ("gain", Normal(2.0, 0.5), 2.0),
        ("sigma", LogNormal(0.2, 0.6), 0.3),
        ("glitches", Uniform(0.0, 0.3), 0.05),
    ];
    let plan = Plan::sliding(20, 10, |_, random| [random.random_range(0.0..10.0)]);
    Model::new(parameters, plan, |[offset, gain, sigma, glitches]: [T; 4]| {
        let (good, wild, glitch) = (normal(sigma), normal(T::of(15.0)), chance(glitches));
        move |[load]: [T; 1]| {
            Mixture(good.about(offset + gain * load), wild.about(T::of(10.0)), glitch)
        }
    })
}
