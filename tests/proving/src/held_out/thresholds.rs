//! Places where a response turns on.

use crate::model::vocabulary::*;

/// A steady input, known to a fraction of a code because noise carries it over the thresholds.
pub fn dithered_adc<T: Float>() -> Model<T> {
    let parameters =
        [("input", Uniform(500.0, 524.0), 512.0), ("sigma", LogUniform(0.1, 2.0), 0.5)];
    let plan = Plan::growing(12, 6, |_, _| []);
    Model::new(parameters, plan, |[input, sigma]: [T; 2]| {
        move |[]: [T; 0]| Rounded { mean: input, sd: sigma }
    })
}

/// A radio's sensitivity in dBm, from bursts of ten packets, some of which collide at any power.
pub fn packet_loss<T: Float>() -> Model<T> {
    let parameters = [
        ("sensitivity", Normal(-95.0, 4.0), -97.0),
        ("softness", LogNormal(1.2, 0.6), 1.0),
        ("collisions", Uniform(0.0, 0.25), 0.05),
    ];
    let plan = Plan::repeated(13, |i, _| [2.0 * i - 107.0]);
    Model::new(parameters, plan, |[sensitivity, softness, collisions]: [T; 3]| {
        let (ln_clear, ln_collision) = (ln_1p(-collisions), ln(collisions));
        move |[power]: [T; 1]| {
            let log_odds = ln_clear - ln_add_exp(ln_collision, (sensitivity - power) / softness);
            Successes { trials: 10, log_odds }
        }
    })
}
