//! Gibbs sampling of a hierarchical model: ten pumps that share what is known of failure rates.

mod model;

use chainless::{Chain, Error, Summary, variate::generator};
use chainless_std::Table;

const SWEEPS: usize = 100_000;

fn main() -> Result<(), Error> {
    let log = model::log::<f32>();
    let mut chain = Chain::with_kernel(log, model::start(), model::kernel(), generator(42))?;
    chain.warm_up(100);
    let mut summary = Summary::new();
    chain.sample(SWEEPS, &mut summary);

    let names = std::array::from_fn(|i| match i {
        model::PUMPS => "beta".into(),
        _ => format!("pump {}", i + 1),
    });
    println!("Failures per thousand hours, from {SWEEPS} Gibbs sweeps");
    println!("Data: Gaver and O'Muircheartaigh (1987)\n");
    println!(
        "{}",
        Table::of(&summary, names).with_exact(model::EXACT_MEANS)
    );
    Ok(())
}
