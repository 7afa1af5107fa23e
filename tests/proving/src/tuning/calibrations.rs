//! A sensor's own constants.

use crate::model::vocabulary::*;

/// The shares of three gases, from sensors that each respond to all of them.
pub fn gas_blend<T: Float>() -> Model<T> {
    const RESPONSES: [[f64; 3]; 4] =
        [[1.0, 0.6, 0.1], [0.4, 1.0, 0.3], [0.2, 0.7, 1.0], [0.8, 0.8, 0.5]];
    let parameters = [
        ("methane", Share(3), 0.4),
        ("ethane", Share(3), 0.3),
        ("propane", Share(3), 0.3),
        ("amount", LogNormal(1.0, 0.8), 1.0),
    ];
    let plan = Plan::sliding(12, 8, |i, _| RESPONSES[i as usize % 4]);
    Model::new(parameters, plan, |[methane, ethane, propane, amount]: [T; 4]| {
        let noise = normal(T::of(0.04));
        move |[a, b, c]: [T; 3]| noise.about(amount * (a * methane + b * ethane + c * propane))
    })
}

/// An accelerometer's offsets and gains, from each axis's reading at known tilts, in g.
pub fn accelerometer<T: Float>() -> Model<T> {
    let parameters = [
        ("sigma", LogUniform(0.002, 0.05), 0.01),
        ("x_offset", Normal(0.0, 0.08), 0.0),
        ("y_offset", Normal(0.0, 0.08), 0.0),
        ("z_offset", Normal(0.0, 0.15), 0.0),
        ("x_gain", Uniform(0.9, 1.1), 1.0),
        ("y_gain", Uniform(0.9, 1.1), 1.0),
        ("z_gain", Uniform(0.9, 1.1), 1.0),
    ];
    // The board stays nearly level, so the third axis always feels most of gravity.
    let plan = Plan::growing(24, 12, |i, random| {
        let tilt: f64 = random.random_range(-0.5..0.5);
        [i % 3.0, if i % 3.0 < 2.0 { tilt.sin() } else { tilt.cos() }]
    });
    Model::new(parameters, plan, |[sigma, axes @ ..]: [T; 7]| {
        let noise = normal(sigma);
        move |[axis, gravity]: [T; 2]| {
            let axis = axis.to_u32() as usize;
            noise.about(axes[axis] + axes[3 + axis] * gravity)
        }
    })
}
