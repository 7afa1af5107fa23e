//! Positions, in metres.

use crate::model::vocabulary::*;

/// A tag ranges to five anchors near the ceiling. One range in ten comes by a longer path.
pub fn tag<T: Float>() -> Model<T> {
    const ANCHORS: [[f64; 3]; 5] =
        [[0.0, 0.0, 2.5], [10.0, 0.0, 2.6], [10.0, 8.0, 2.4], [0.0, 8.0, 2.55], [5.0, -0.5, 2.45]];
    let parameters = [
        ("x", Uniform(-1.0, 11.0), 5.0),
        ("y", Uniform(-1.0, 9.0), 4.0),
        ("z", Uniform(0.0, 5.0), 1.0),
    ];
    let plan = Plan::sliding(15, 10, |i, _| ANCHORS[i as usize % 5]);
    Model::new(parameters, plan, |[x, y, z]: [T; 3]| {
        let (direct, late, blocked) = (normal(T::of(0.1)), normal(T::ONE), chance(T::of(0.1)));
        move |[ax, ay, az]: [T; 3]| {
            let range = sqrt(square(x - ax) + square(y - ay) + square(z - az));
            Mixture(direct.about(range), late.about(range + T::ONE), blocked)
        }
    })
}

/// A rover takes bearings of a beacon, in radians, as it drives a short way along a line.
pub fn bearings<T: Float>() -> Model<T> {
    let parameters = [("along", Normal(0.0, 15.0), 0.0), ("across", Uniform(2.0, 100.0), 20.0)];
    let plan = Plan::growing(8, 4, |i, _| [0.5 * i]);
    Model::new(parameters, plan, |[along, across]: [T; 2]| {
        let noise = normal(T::of(0.03));
        move |[driven]: [T; 1]| noise.about(atan((along - driven) / across))
    })
}
