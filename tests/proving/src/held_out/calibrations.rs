//! A sensor's own constants.

use crate::model::vocabulary::*;

/// A thermistor's divider is read by a 12-bit converter at known temperatures in kelvins.
pub fn thermistor<T: Float>() -> Model<T> {
    let parameters = [
        ("kilohms", Normal(10.0, 0.5), 10.0),
        ("beta", Uniform(3_000.0, 4_500.0), 3_950.0),
        ("offset", Normal(0.0, 10.0), 0.0),
        ("sigma", LogUniform(0.5, 8.0), 2.0),
    ];
    let plan = Plan::growing(10, 4, |_, random| [random.random_range(288.0..318.0)]);
    Model::new(parameters, plan, |[kilohms, beta, offset, sigma]: [T; 4]| {
        let noise = normal(sigma);
        move |[kelvins]: [T; 1]| {
            let resistance = kilohms * exp(beta * (T::ONE / kelvins - T::of(1.0 / 298.15)));
            noise.about(offset + T::of(4_095.0) * resistance / (resistance + T::of(10.0)))
        }
    })
}

/// A shaft encoder's error, in degrees, from being mounted off centre, over most of half a turn.
pub fn eccentric_encoder<T: Float>() -> Model<T> {
    let parameters = [
        ("zero", Normal(0.0, 1.0), 0.0),
        ("eccentricity", LogNormal(0.5, 0.5), 0.3),
        ("direction", Angle, 0.0),
        ("sigma", HalfNormal(0.1), 0.05),
    ];
    let plan = Plan::growing(14, 5, |i, _| [0.2 * i]);
    Model::new(parameters, plan, |[zero, eccentricity, direction, sigma]: [T; 4]| {
        let noise = normal(sigma);
        move |[shaft]: [T; 1]| noise.about(zero + eccentricity * sin(shaft - direction))
    })
}
