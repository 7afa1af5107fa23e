//! Places where a response turns on.

use crate::model::vocabulary::*;

/// A comparator is tried once at each of many voltages.
pub fn comparator<T: Float>() -> Model<T> {
    let parameters =
        [("trip", Uniform(0.5, 2.8), 1.65), ("steepness", LogUniform(2.0, 50.0), 10.0)];
    let plan = Plan::growing(24, 12, |_, random| [random.random_range(0.0..3.3)]);
    Model::new(parameters, plan, |[trip, steepness]: [T; 2]| {
        move |[volts]: [T; 1]| Successes { trials: 1, log_odds: steepness * (volts - trip) }
    })
}

/// A laser diode's light rises with current beyond a knee, in milliamps and milliwatts.
pub fn laser_knee<T: Float>() -> Model<T> {
    let parameters = [
        ("knee", Uniform(5.0, 45.0), 20.0),
        ("slope", LogNormal(0.3, 0.6), 0.5),
        ("dark", Normal(0.0, 0.2), 0.0),
        ("sigma", HalfNormal(0.3), 0.2),
    ];
    let plan = Plan::repeated(21, |i, _| [2.5 * i]);
    Model::new(parameters, plan, |[knee, slope, dark, sigma]: [T; 4]| {
        let noise = normal(sigma);
        move |[current]: [T; 1]| noise.about(dark + slope * (current - knee).at_least(T::ZERO))
    })
}
