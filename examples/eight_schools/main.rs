//! A hierarchical model with ten parameters, sampled by NUTS in `f32`.

mod model;

use chainless::{Chain, variate::stream};
use chainless_std::{Error, Output, Run};

/// The posterior means of mu and tau, by quadrature.
const EXACT_MEANS: [f64; 2] = [4.397, 3.598];

fn main() -> Result<(), Error> {
    let chain = |i| Chain::with_kernel(model::SCHOOLS, model::START, model::KERNEL, stream(42, i));
    let mut chains = [chain(0)?, chain(1)?, chain(2)?, chain(3)?];
    let names = std::array::from_fn(|i| match i {
        0 => "mu".into(),
        1 => "tau".into(),
        _ => format!("theta.{}", i - 1),
    });
    let results = Run::new(names)
        .warm_up(1_000)
        .output(Output::from_args())
        .sample(&mut chains, model::effects)?;

    println!("The effect theta of coaching in each school, with their mean mu and spread tau");
    println!("Data: Rubin (1981)\n");
    println!("{}", results.table().with_exact(EXACT_MEANS));
    Ok(())
}
