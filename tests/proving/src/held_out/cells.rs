//! Battery cells and solar cells.

use crate::model::vocabulary::*;

/// A cell recovers with two time constants after its load is removed, in millivolts and seconds.
pub fn resting_cell<T: Float>() -> Model<T> {
    let parameters = [
        ("ocv", Uniform(3_200.0, 4_200.0), 3_700.0),
        ("fast_drop", LogNormal(25.0, 0.5), 20.0),
        ("slow_drop", LogNormal(20.0, 0.5), 20.0),
        ("fast_tau", LogUniform(2.0, 20.0), 8.0),
        ("slow_tau", LogUniform(30.0, 400.0), 100.0),
        ("sigma", LogNormal(0.6, 0.4), 1.0),
    ];
    let plan = Plan::growing(20, 3, |i, _| [0.4 * i * (i + 1.0)]);
    Model::new(parameters, plan, |[ocv, fast, slow, fast_tau, slow_tau, sigma]: [T; 6]| {
        let noise = normal(sigma);
        move |[time]: [T; 1]| {
            noise.about(ocv - fast * exp(-time / fast_tau) - slow * exp(-time / slow_tau))
        }
    })
}

/// A solar cell's current over a sweep of voltage, in amps and volts.
pub fn solar_cell<T: Float>() -> Model<T> {
    let parameters = [
        ("short_circuit", Uniform(0.1, 3.0), 1.0),
        ("open_circuit", Uniform(0.55, 0.7), 0.6),
        ("ideality", Uniform(1.0, 2.0), 1.3),
        ("leakage", Exponential(0.1), 0.05),
        ("sigma", LogUniform(0.003, 0.05), 0.02),
    ];
    let plan = Plan::repeated(20, |i, _| [0.57 * (i / 19.0).sqrt()]);
    Model::new(parameters, plan, |[short, open, ideality, leakage, sigma]: [T; 5]| {
        let (noise, thermal) = (normal(sigma), ideality * T::of(0.0257));
        move |[volts]: [T; 1]| {
            noise.about(short * (T::ONE - exp((volts - open) / thermal)) - leakage * volts)
        }
    })
}
