//! Readings of which some are wild.

use crate::model::vocabulary::*;

/// A clock's offset and drift, from time stamps with spiky delays, in microseconds and seconds.
pub fn clock_drift<T: Float>() -> Model<T> {
    let parameters = [
        ("offset", Uniform(-1_000.0, 1_000.0), 0.0),
        ("ppm", Normal(0.0, 20.0), 0.0),
        ("jitter", LogUniform(2.0, 50.0), 10.0),
    ];
    let plan = Plan::sliding(16, 10, |second, _| [second]);
    Model::new(parameters, plan, |[offset, ppm, jitter]: [T; 3]| {
        let noise = student(2.0, jitter);
        move |[second]: [T; 1]| noise.about(offset + ppm * second)
    })
}

/// A lidar sees a wall, and in some shots a railing before it, in metres.
pub fn second_return<T: Float>() -> Model<T> {
    let parameters = [
        ("railing", Uniform(0.5, 6.0), 2.0),
        ("wall", Gap(1.5, 0.7), 4.0),
        ("on_railing", Uniform(0.1, 0.5), 0.3),
        ("sigma", LogNormal(0.08, 0.5), 0.1),
    ];
    let plan = Plan::growing(20, 6, |_, _| []);
    Model::new(parameters, plan, |[railing, wall, on_railing, sigma]: [T; 4]| {
        let (noise, on_railing) = (laplace(sigma), chance(on_railing));
        move |[]: [T; 0]| Mixture(noise.about(wall), noise.about(railing), on_railing)
    })
}
