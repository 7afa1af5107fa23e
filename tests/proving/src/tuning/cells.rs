//! Battery cells.

use crate::model::vocabulary::*;

/// A cell with one RC pair under a pulsed load, in millivolts, milliohms, amps and seconds.
pub fn pulsed_cell<T: Float>() -> Model<T> {
    let parameters = [
        ("ocv", Uniform(3_000.0, 4_300.0), 3_700.0),
        ("r0", Uniform(5.0, 300.0), 80.0),
        ("r1", Uniform(1.0, 200.0), 40.0),
        ("tau", LogUniform(3.0, 200.0), 40.0),
        ("sigma", LogUniform(0.5, 10.0), 5.0),
    ];
    let load = |i: f64| [0.1, 1.2, 0.4, 0.0, 0.9][(i / 9.0) as usize % 5];
    let plan = Plan::repeated(54, move |i, random| [load(i) + random.random_range(0.0..0.05)]);
    Model::new(parameters, plan, |[ocv, r0, r1, tau, sigma]: [T; 5]| {
        let (noise, keep, mut lagged) = (normal(sigma), exp(-T::ONE / tau), T::ZERO);
        move |[current]: [T; 1]| {
            lagged = keep * lagged + (T::ONE - keep) * current;
            noise.about(ocv - r0 * current - r1 * lagged)
        }
    })
}

/// A cell's capacity from the bend of its discharge curve, in volts and amp-hours.
pub fn discharge<T: Float>() -> Model<T> {
    let parameters = [
        ("full", Normal(4.1, 0.1), 4.2),
        ("slope", Uniform(0.05, 0.5), 0.2),
        ("polarisation", LogNormal(0.05, 0.5), 0.03),
        ("capacity", Uniform(2.0, 3.2), 2.8),
    ];
    let plan = Plan::growing(14, 2, |i, _| [0.1 * i]);
    Model::new(parameters, plan, |[full, slope, polarisation, capacity]: [T; 4]| {
        let noise = normal(T::of(0.004));
        move |[used]: [T; 1]| {
            noise.about(full - slope * used - polarisation * used / (capacity - used))
        }
    })
}
