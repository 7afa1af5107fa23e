//! Spectral lines.

use crate::model::vocabulary::*;

/// A resonator is swept across 20 MHz, with frequencies taken from the nominal one.
pub fn resonance<T: Float>() -> Model<T> {
    let parameters = [
        ("height", Uniform(0.1, 2.0), 0.5),
        ("centre", Uniform(-9.0, 9.0), 0.0),
        ("width", LogUniform(0.3, 4.0), 2.0),
        ("floor", Normal(0.0, 0.1), 0.0),
    ];
    let plan = Plan::repeated(41, |i, _| [0.5 * i - 10.0]);
    Model::new(parameters, plan, |[height, centre, width, floor]: [T; 4]| {
        let noise = normal(T::of(0.03));
        move |[f]: [T; 1]| noise.about(floor + height / (T::ONE + square((f - centre) / width)))
    })
}

/// Two lines of one width, which may overlap, in the counts of a small spectrometer.
pub fn doublet<T: Float>() -> Model<T> {
    let parameters = [
        ("first_height", LogNormal(80.0, 0.6), 50.0),
        ("second_height", LogNormal(50.0, 0.6), 50.0),
        ("first_centre", Normal(11.0, 2.5), 10.0),
        ("second_centre", Gap(6.0, 0.4), 18.0),
        ("width", Uniform(1.0, 3.0), 2.0),
        ("background", LogNormal(5.0, 0.7), 3.0),
    ];
    let plan = Plan::repeated(30, |channel, _| [channel]);
    Model::new(parameters, plan, |[a, b, a_centre, b_centre, width, background]: [T; 6]| {
        move |[channel]: [T; 1]| {
            let line = |centre| exp(T::of(-0.5) * square((channel - centre) / width));
            Count(background + a * line(a_centre) + b * line(b_centre))
        }
    })
}
