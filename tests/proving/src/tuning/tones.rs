//! Oscillations, with frequencies in cycles for each sample.

use crate::model::vocabulary::*;

/// A tone near a tenth of the sampling rate, with nothing but the prior to rule out its aliases.
pub fn tone<T: Float>() -> Model<T> {
    let parameters = [
        ("sine", Normal(0.0, 1.0), 0.0),
        ("cosine", Normal(0.0, 1.0), 0.0),
        ("frequency", LogNormal(0.1, 0.4), 0.1),
    ];
    let plan = Plan::growing(24, 6, |i, _| [TAU * i]);
    Model::new(parameters, plan, |[sine, cosine, frequency]: [T; 3]| {
        let noise = normal(T::of(0.2));
        move |[turn]: [T; 1]| {
            noise.about(sine * sin(frequency * turn) + cosine * cos(frequency * turn))
        }
    })
}

/// A struck beam rings down.
pub fn ring_down<T: Float>() -> Model<T> {
    let parameters = [
        ("amplitude", Uniform(0.5, 3.0), 1.0),
        ("frequency", Uniform(0.03, 0.3), 0.15),
        ("phase", Angle, 0.0),
        ("tau", LogNormal(20.0, 0.5), 15.0),
        ("sigma", LogUniform(0.03, 0.3), 0.1),
    ];
    let plan = Plan::repeated(32, |i, _| [i]);
    Model::new(parameters, plan, |[amplitude, frequency, phase, tau, sigma]: [T; 5]| {
        let (noise, omega) = (normal(sigma), T::of(TAU) * frequency);
        move |[time]: [T; 1]| noise.about(amplitude * exp(-time / tau) * cos(omega * time + phase))
    })
}
