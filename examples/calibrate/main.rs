//! Calibrates an ultrasonic sensor from 54 real readings, with the default kernel in `f32`.

mod model;

use chainless::run::Chains;
use chainless_std::{Error, Output, Run};

/// The posterior means, by importance sampling.
const EXACT_MEANS: [f64; 4] = [0.1692, 0.005158, 0.012151, 3.2195];

fn main() -> Result<(), Error> {
    let mut chains: Chains<_, 4> =
        Chains::constrained(model::CHWIRUT2, model::START, model::BOUNDS, 42)?;
    let results = Run::new(model::NAMES).output(Output::from_args()).sample(&mut chains, |x| *x)?;

    println!("response = exp(-b1 * distance) / (b2 + b3 * distance), with noise sigma");
    println!("Data: D. Chwirut, NIST Statistical Reference Datasets\n");
    println!("{}", results.table().with_exact(EXACT_MEANS));
    Ok(())
}
