//! Distances and positions, in metres.

use crate::model::vocabulary::*;

/// A distance from the in-phase returns at several modulation frequencies, each of which repeats.
pub fn phase_ranger<T: Float>() -> Model<T> {
    const WAVELENGTHS: [f64; 4] = [7.5, 3.1, 1.9, 1.3];
    let plan = Plan::sliding(8, 8, |i, _| [TAU / WAVELENGTHS[i as usize % 4]]);
    Model::new([("distance", Uniform(0.2, 15.0), 3.0)], plan, |[distance]: [T; 1]| {
        let noise = normal(T::of(0.25));
        move |[wavenumber]: [T; 1]| noise.about(cos(wavenumber * distance))
    })
}

/// A sound's source, from how much farther it is from each microphone than from one at the origin.
pub fn microphones<T: Float>() -> Model<T> {
    const PLACES: [[f64; 2]; 3] = [[2.0, 0.0], [0.0, 2.0], [-1.5, -0.5]];
    let parameters = [("x", Uniform(-10.0, 10.0), 1.0), ("y", Uniform(-10.0, 10.0), 1.0)];
    let plan = Plan::sliding(9, 6, |i, _| PLACES[i as usize % 3]);
    Model::new(parameters, plan, |[x, y]: [T; 2]| {
        let (noise, to_origin) = (student(5.0, T::of(0.03)), sqrt(x * x + y * y));
        move |[mx, my]: [T; 2]| noise.about(sqrt(square(x - mx) + square(y - my)) - to_origin)
    })
}

/// A beacon's place and power, from its strength in dBm along a corridor that weaves a little.
pub fn signal_strength<T: Float>() -> Model<T> {
    let parameters = [
        ("x", Uniform(0.0, 30.0), 15.0),
        ("y", Uniform(-10.0, 10.0), 2.0),
        ("at_one_metre", Normal(-55.0, 5.0), -59.0),
        ("exponent", Uniform(1.6, 3.5), 2.0),
    ];
    let plan = Plan::growing(20, 10, |_, random| {
        [random.random_range(0.0..30.0), random.random_range(-1.5..1.5)]
    });
    Model::new(parameters, plan, |[x, y, at_one_metre, exponent]: [T; 4]| {
        let (noise, loss) = (normal(T::of(2.5)), exponent * T::of(5.0 / std::f64::consts::LN_10));
        // The beacon hangs a metre above the receiver.
        move |[px, py]: [T; 2]| {
            noise.about(at_one_metre - loss * ln_1p(square(x - px) + square(y - py)))
        }
    })
}
