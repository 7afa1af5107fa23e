//! Gibbs sampling of a state that mixes an integer with two rates.

mod model;

use chainless::sink::{Counts, Map};
use chainless::{Chain, Error, Summary, variate::generator};
use chainless_std::Table;
use model::{SECONDS, START, State, TRUTH};

const SWEEPS: usize = 50_000;

fn main() -> Result<(), Error> {
    let clicks = model::simulate(&TRUTH, &mut generator(1))?;
    let mut chain = Chain::with_kernel(clicks, START, model::kernel(), generator(42))?;
    chain.warm_up(100);
    let (mut rates, mut changes) = (Summary::new(), Counts::<f32, SECONDS>::new());
    let sinks = (
        Map::new(|s: &State| [s.before, s.after], &mut rates),
        // The rate is a witness: it shows how fast the chain mixes even if the change never moves.
        Map::new(|s: &State| (s.change, s.before), &mut changes),
    );
    chain.sample(SWEEPS, sinks);

    let exact = model::exact(&clicks);
    let State {
        change,
        before,
        after,
    } = TRUTH;
    println!("Simulated Geiger counts: {before} a second, then {after} from second {change}");
    println!("{clicks:?}\n");
    println!(
        "{}\n",
        Table::of(&rates, ["rate before", "rate after"]).with_exact(exact.rates)
    );
    println!("The change is 95% sure to be in one of these seconds:\n");
    println!("second  exact  sampled");
    for second in changes.credible_set(0.95)? {
        let sampled = changes.probability(second)?.probability;
        let bar = "#".repeat((sampled * 60.0).ceil() as usize);
        println!(
            "{second:6}  {:.3}    {sampled:.3}  {bar}",
            exact.change[second]
        );
    }
    Ok(())
}
