//! Calibrates an ultrasonic sensor from 54 real readings, with the default kernel in `f32`.

mod model;

use chainless::{Chain, Error, Summary};
use chainless_std::Table;

/// The posterior means, by importance sampling.
const EXACT_MEANS: [f64; 4] = [0.1692, 0.005158, 0.012151, 3.2195];

fn main() -> Result<(), Error> {
    let mut chain = Chain::constrained(model::CHWIRUT2, model::START, model::BOUNDS, 42)?;
    chain.warm_up(10_000);
    let mut summary = Summary::new();
    chain.sample(40_000, &mut summary);

    println!("response = exp(-b1 * distance) / (b2 + b3 * distance), with noise sigma");
    println!("Data: D. Chwirut, NIST Statistical Reference Datasets\n");
    println!(
        "{}",
        Table::of(&summary, model::NAMES).with_exact(EXACT_MEANS)
    );
    Ok(())
}
