//! Failures, with times in thousands of hours.

use crate::model::vocabulary::*;

/// Faults in a small fleet, of which there may have been none yet.
pub fn fault_rate<T: Float>() -> Model<T> {
    let plan = Plan::growing(8, 8, |_, random| [random.random_range(0.1..1.0)]);
    Model::new([("rate", Exponential(0.5), 1.0)], plan, |[rate]: [T; 1]| {
        move |[hours]: [T; 1]| Count(rate * hours)
    })
}

/// Bearings run until they fail or the test ends.
pub fn wear_out<T: Float>() -> Model<T> {
    let parameters = [("scale", LogNormal(8.0, 0.7), 10.0), ("shape", Uniform(0.7, 5.0), 1.5)];
    let plan = Plan::growing(12, 4, |_, _| [10.0]);
    Model::new(parameters, plan, |[scale, shape]: [T; 2]| {
        move |[end]: [T; 1]| Lifetime { scale, shape, end }
    })
}
