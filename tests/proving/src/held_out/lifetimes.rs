//! Failures, with times in thousands of hours.

use crate::model::vocabulary::*;

/// Capacitors are aged at three temperatures, to learn their life at 55 °C.
pub fn oven_test<T: Float>() -> Model<T> {
    let parameters = [
        ("life", LogNormal(40.0, 0.8), 30.0),
        ("electronvolts", Uniform(0.3, 1.0), 0.6),
        ("shape", LogNormal(2.0, 0.4), 2.0),
    ];
    // The input is the fall in 1 / kT from its value at 55 °C.
    let plan =
        Plan::growing(18, 6, |i, _| [11_604.5 * (1.0 / 328.0 - 1.0 / (358.0 + i % 3.0 * 20.0))]);
    Model::new(parameters, plan, |[life, electronvolts, shape]: [T; 3]| {
        move |[heat]: [T; 1]| Lifetime {
            scale: life * exp(-electronvolts * heat),
            shape,
            end: T::of(4.0),
        }
    })
}

/// A weak share of units dies early, and the rest wear out.
pub fn infant_mortality<T: Float>() -> Model<T> {
    let parameters = [
        ("weak", Uniform(0.02, 0.4), 0.1),
        ("weak_life", LogUniform(0.05, 2.0), 0.5),
        ("life", LogUniform(4.0, 40.0), 15.0),
    ];
    let plan = Plan::growing(24, 8, |_, _| [12.0]);
    Model::new(parameters, plan, |[weak, weak_life, life]: [T; 3]| {
        let weak = chance(weak);
        move |[end]: [T; 1]| {
            let sound = Lifetime { scale: life, shape: T::of(3.0), end };
            Mixture(sound, Lifetime { scale: weak_life, shape: T::ONE, end }, weak)
        }
    })
}
