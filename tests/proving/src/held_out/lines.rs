//! Spectral lines.

use crate::model::vocabulary::*;

/// A gas absorbs from a laser whose power rises along its sweep.
pub fn absorption<T: Float>() -> Model<T> {
    let parameters = [
        ("power", Normal(1.0, 0.1), 1.0),
        ("tilt", Normal(0.1, 0.05), 0.1),
        ("depth", LogNormal(0.15, 0.8), 0.1),
        ("centre", Uniform(-0.7, 0.7), 0.0),
        ("width", LogNormal(0.12, 0.4), 0.1),
    ];
    let plan = Plan::repeated(33, |i, _| [i / 16.0 - 1.0]);
    Model::new(parameters, plan, |[power, tilt, depth, centre, width]: [T; 5]| {
        let noise = normal(T::of(0.01));
        move |[sweep]: [T; 1]| {
            let absorbance = depth / (T::ONE + square((sweep - centre) / width));
            noise.about((power + tilt * sweep) * exp(-absorbance))
        }
    })
}

/// Three fluorescence lines in order, counted in channels.
pub fn triplet<T: Float>() -> Model<T> {
    let height = ("height", LogNormal(100.0, 0.6), 80.0);
    let parameters = [
        ("background", LogNormal(8.0, 0.6), 10.0),
        ("width", LogNormal(1.5, 0.25), 1.5),
        height,
        height,
        height,
        ("first_centre", Uniform(5.0, 13.0), 9.0),
        ("second_centre", Gap(8.0, 0.3), 18.0),
        ("third_centre", Gap(8.0, 0.3), 27.0),
    ];
    let plan = Plan::repeated(40, |channel, _| [channel]);
    Model::new(parameters, plan, |[background, width, lines @ ..]: [T; 8]| {
        move |[channel]: [T; 1]| {
            let line = |i: usize| lines[i] / (T::ONE + square((channel - lines[3 + i]) / width));
            Count(background + line(0) + line(1) + line(2))
        }
    })
}
