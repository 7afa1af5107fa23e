//! Parameters that the readings know mostly through a product or a ratio.

use crate::model::vocabulary::*;

/// Two amplifiers in series, which only their priors tell apart.
pub fn two_gains<T: Float>() -> Model<T> {
    let parameters = [
        ("first", LogNormal(10.0, 0.3), 10.0),
        ("second", Uniform(1.0, 8.0), 4.0),
        ("offset", Normal(0.0, 0.1), 0.0),
    ];
    let plan = Plan::growing(10, 5, |_, random| [random.random_range(0.0..0.1)]);
    Model::new(parameters, plan, |[first, second, offset]: [T; 3]| {
        let noise = normal(T::of(0.05));
        move |[volts]: [T; 1]| noise.about(first * second * volts + offset)
    })
}

/// A biosensor's response, read at doses that may be far short of saturating it.
pub fn saturation<T: Float>() -> Model<T> {
    let parameters = [
        ("ceiling", LogNormal(1.0, 1.0), 1.0),
        ("half_dose", LogNormal(5.0, 1.5), 5.0),
        ("sigma", LogNormal(0.03, 0.7), 0.03),
    ];
    let plan = Plan::growing(8, 2, |i, _| [i + 1.0]);
    Model::new(parameters, plan, |[ceiling, half_dose, sigma]: [T; 3]| {
        let noise = normal(sigma);
        move |[dose]: [T; 1]| noise.about(ceiling * dose / (half_dose + dose))
    })
}
