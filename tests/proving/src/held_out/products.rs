//! Parameters that the readings know mostly through a product or a ratio.

use crate::model::vocabulary::*;

/// A heater warms a block, whose thermal resistance and capacity set both the rise and its pace.
pub fn heated_block<T: Float>() -> Model<T> {
    let parameters = [
        ("watts", Normal(5.0, 0.5), 5.0),
        ("resistance", LogUniform(2.0, 30.0), 10.0),
        ("capacity", LogUniform(5.0, 100.0), 20.0),
    ];
    let plan = Plan::growing(12, 6, |i, _| [5.0 * (i + 1.0)]);
    Model::new(parameters, plan, |[watts, resistance, capacity]: [T; 3]| {
        let (noise, tau) = (normal(T::of(0.25)), resistance * capacity);
        move |[time]: [T; 1]| noise.about(watts * resistance * (T::ONE - exp(-time / tau)))
    })
}

/// Three lamps are each seen by four photodiodes, so that every reading is a product.
pub fn lamps_and_diodes<T: Float>() -> Model<T> {
    let lamps = [("lamp", LogNormal(2.0, 0.6), 2.0); 3];
    let parameters = group(&lamps, 4, ("diode", LogNormal(1.0, 0.2), 1.0));
    let plan = Plan::growing(12, 12, |i, _| [i % 3.0, 3.0 + i % 4.0]);
    Model::new(parameters, plan, |x: [T; 7]| {
        let noise = normal(T::of(0.05));
        move |[lamp, diode]: [T; 2]| {
            noise.about(x[lamp.to_u32() as usize] * x[diode.to_u32() as usize])
        }
    })
}
