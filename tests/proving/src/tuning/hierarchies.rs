//! Many units that resemble each other.

use crate::model::vocabulary::*;

/// The offsets of ten sensors from one batch, sampled as they are.
pub fn batch_offsets<T: Float>() -> Model<T> {
    let batch = [("mean", Normal(0.0, 5.0), 0.0), ("spread", HalfNormal(2.0), 1.0)];
    let plan = Plan::growing(20, 10, |i, _| [i % 10.0]);
    Model::new(group(&batch, 10, ("offset", Member, 0.0)), plan, |[_, _, offsets @ ..]: [T; 12]| {
        let noise = normal(T::ONE);
        move |[sensor]: [T; 1]| noise.about(offsets[sensor.to_u32() as usize])
    })
}

/// The gains of 21 pixels under two lamps, sampled in standard units as the guide advises.
pub fn pixel_gains<T: Float>() -> Model<T> {
    let array = [
        ("gain", Normal(1.0, 0.2), 1.0),
        ("spread", HalfNormal(0.05), 0.03),
        ("sigma", LogNormal(0.04, 0.4), 0.05),
    ];
    let parameters = group(&array, 21, ("pixel", Deviation(1), 0.0));
    let plan = Plan::repeated(42, |i, _| [i % 21.0, if i < 21.0 { 0.5 } else { 1.0 }]);
    Model::new(parameters, plan, |[gain, spread, sigma, pixels @ ..]: [T; 24]| {
        let noise = normal(sigma);
        move |[pixel, lamp]: [T; 2]| {
            noise.about(lamp * (gain + spread * pixels[pixel.to_u32() as usize]))
        }
    })
}
