//! Many units that resemble each other.

use crate::model::vocabulary::*;

/// The logarithms of the retry rates of 14 radio nodes, sampled as they are.
pub fn node_retries<T: Float>() -> Model<T> {
    let network = [("mean", Normal(1.0, 1.0), 1.0), ("spread", LogNormal(0.6, 0.5), 0.5)];
    let parameters = group(&network, 14, ("ln_rate", Member, 1.0));
    let plan = Plan::growing(14, 7, |i, random| [i % 14.0, random.random_range(0.5..4.0)]);
    Model::new(parameters, plan, |[_, _, ln_rates @ ..]: [T; 16]| {
        move |[node, hours]: [T; 2]| Count(hours * exp(ln_rates[node.to_u32() as usize]))
    })
}

/// The capacities of 20 cells in a pack, in percent, fade at rates sampled in standard units.
pub fn pack_fade<T: Float>() -> Model<T> {
    let pack = [
        ("initial", Normal(100.0, 2.0), 100.0),
        ("fade", LogNormal(2.0, 0.5), 2.0),
        ("spread", HalfNormal(0.25), 0.2),
        ("sigma", LogUniform(0.4, 2.0), 1.0),
    ];
    let parameters = group(&pack, 20, ("cell", Deviation(2), 0.0));
    let plan = Plan::growing(40, 7, |i, _| [i % 20.0, 1.0 + (i / 20.0).floor()]);
    Model::new(parameters, plan, |[initial, fade, spread, sigma, cells @ ..]: [T; 24]| {
        let noise = normal(sigma);
        move |[cell, years]: [T; 2]| {
            noise.about(initial - fade * years * (T::ONE + spread * cells[cell.to_u32() as usize]))
        }
    })
}
