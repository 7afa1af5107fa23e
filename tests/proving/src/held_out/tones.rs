//! Oscillations.

use crate::model::vocabulary::*;

/// Mains hum and its third harmonic on a sensor's level, sampled at 400 Hz.
pub fn mains_hum<T: Float>() -> Model<T> {
    let parameters = [
        ("level", Normal(0.0, 2.0), 0.0),
        ("amplitude", LogNormal(1.0, 0.5), 1.0),
        ("hertz", Uniform(45.0, 65.0), 50.0),
        ("phase", Angle, 0.0),
        ("third", Normal(0.0, 0.2), 0.0),
        ("sigma", LogNormal(0.15, 0.5), 0.2),
    ];
    let plan = Plan::repeated(32, |i, _| [TAU * i / 400.0]);
    Model::new(parameters, plan, |[level, amplitude, hertz, phase, third, sigma]: [T; 6]| {
        let noise = normal(sigma);
        move |[turn]: [T; 1]| {
            let wave = sin(hertz * turn + phase);
            let harmonic = wave * (T::of(3.0) - T::of(4.0) * wave * wave);
            noise.about(level + amplitude * (wave + third * harmonic))
        }
    })
}

/// A rotor's wobble, sampled whenever the main loop has time, in seconds and hertz.
pub fn rotor<T: Float>() -> Model<T> {
    let parameters = [
        ("hertz", Uniform(5.0, 40.0), 25.0),
        ("sine", Normal(0.0, 1.0), 0.5),
        ("cosine", Normal(0.0, 1.0), 0.5),
        ("sigma", LogUniform(0.1, 0.6), 0.3),
    ];
    let plan = Plan::growing(20, 5, |i, random| [0.02 * (i + random.random_range(0.0..0.8))]);
    Model::new(parameters, plan, |[hertz, sine, cosine, sigma]: [T; 4]| {
        let (noise, omega) = (normal(sigma), T::of(TAU) * hertz);
        move |[time]: [T; 1]| noise.about(sine * sin(omega * time) + cosine * cos(omega * time))
    })
}
