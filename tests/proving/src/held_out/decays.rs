//! Readings that die away.

use crate::model::vocabulary::*;

/// Counts from a short-lived isotope over a steady background, minute by minute.
pub fn isotope<T: Float>() -> Model<T> {
    let parameters = [
        ("activity", LogNormal(60.0, 1.0), 100.0),
        ("half_life", LogUniform(1.0, 60.0), 10.0),
        ("background", Exponential(10.0), 5.0),
    ];
    let plan = Plan::growing(15, 5, |minute, _| [minute]);
    Model::new(parameters, plan, |[activity, half_life, background]: [T; 3]| {
        let rate = T::of(std::f64::consts::LN_2) / half_life;
        move |[minute]: [T; 1]| Count(background + activity * exp(-rate * minute))
    })
}

/// A capacitor's soaked-in charge leaks away as a stretched exponential, in millivolts and seconds.
pub fn soakage<T: Float>() -> Model<T> {
    let parameters = [
        ("initial", Uniform(10.0, 200.0), 80.0),
        ("tau", LogNormal(20.0, 0.9), 10.0),
        ("stretch", Uniform(0.3, 1.0), 0.8),
        ("sigma", HalfNormal(2.0), 1.0),
    ];
    let plan = Plan::growing(12, 4, |i, _| [2.0 + 3.0 * i]);
    Model::new(parameters, plan, |[initial, tau, stretch, sigma]: [T; 4]| {
        let noise = normal(sigma);
        move |[time]: [T; 1]| noise.about(initial * exp(-exp(stretch * ln(time / tau))))
    })
}
