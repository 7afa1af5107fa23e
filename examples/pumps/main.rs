//! Gibbs sampling of a hierarchical model: ten pumps that share what is known of failure rates.

mod model;

use chainless::{Chain, variate::stream};
use chainless_std::{Error, Output, Run};

const SWEEPS: u64 = 25_000;

fn main() -> Result<(), Error> {
    let chain = |index| {
        let log = model::log::<f32>();
        Chain::with_kernel(log, model::start(), model::kernel(), stream(42, index))
    };
    let mut chains = [chain(0)?, chain(1)?, chain(2)?, chain(3)?];
    // ArviZ reads rate.1, rate.2, … as one vector.
    let names = std::array::from_fn(|i| match i {
        model::PUMPS => "beta".into(),
        _ => format!("rate.{}", i + 1),
    });
    let results = Run::new(names)
        .warm_up(100)
        .draws(SWEEPS)
        .output(Output::from_args())
        .sample(&mut chains, |x| *x)?;

    println!("Each pump's failures per thousand hours, from 4 chains of {SWEEPS} Gibbs sweeps");
    println!("Data: Gaver and O'Muircheartaigh (1987)\n");
    println!("{}", results.table().with_exact(model::EXACT_MEANS));
    Ok(())
}
