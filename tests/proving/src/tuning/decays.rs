//! Readings that die away.

use crate::model::vocabulary::*;

/// A probe cools towards the room's temperature, in seconds and degrees.
pub fn cooling<T: Float>() -> Model<T> {
    let parameters = [
        ("ambient", Uniform(-20.0, 60.0), 20.0),
        ("rise", Uniform(5.0, 200.0), 50.0),
        ("tau", LogUniform(10.0, 600.0), 60.0),
        ("sigma", LogUniform(0.05, 3.0), 1.0),
    ];
    let plan = Plan::growing(12, 4, |i, _| [10.0 * i]);
    Model::new(parameters, plan, |[ambient, rise, tau, sigma]: [T; 4]| {
        let noise = normal(sigma);
        move |[time]: [T; 1]| noise.about(ambient + rise * exp(-time / tau))
    })
}

/// A phosphor glows with a fast and a slow part, read at widening intervals in milliseconds.
pub fn afterglow<T: Float>() -> Model<T> {
    let parameters = [
        ("fast", LogNormal(1.0, 0.5), 1.0),
        ("slow", LogNormal(0.5, 0.5), 0.4),
        ("fast_tau", LogNormal(2.0, 0.5), 1.5),
        ("slow_tau", Gap(10.0, 0.7), 15.0),
        ("sigma", LogNormal(0.015, 0.5), 0.02),
    ];
    let plan = Plan::repeated(20, |i, _| [0.1 * i * (i + 2.0)]);
    Model::new(parameters, plan, |[fast, slow, fast_tau, slow_tau, sigma]: [T; 5]| {
        let noise = normal(sigma);
        move |[time]: [T; 1]| {
            noise.about(fast * exp(-time / fast_tau) + slow * exp(-time / slow_tau))
        }
    })
}
