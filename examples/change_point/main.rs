//! Gibbs sampling of a state that mixes an integer with two rates.

mod model;

use chainless::Chain;
use chainless::sink::{Counts, Map};
use chainless::variate::{generator, stream};
use chainless_std::{Error, Output, Run};
use model::{SECONDS, START, State, TRUTH};

fn main() -> Result<(), Error> {
    let clicks = model::simulate(&TRUTH, &mut generator(1))?;
    let chain = |index| Chain::with_kernel(clicks, START, model::kernel(), stream(42, index));
    let mut chains = [chain(0)?, chain(1)?, chain(2)?, chain(3)?];
    let results = Run::new(["rate_before", "rate_after", "change"])
        .warm_up(100)
        .output(Output::from_args())
        .sample(&mut chains, |s| [s.before, s.after, s.change as f32])?;

    // `Counts` gives each second's probability, as it would in firmware. The rate is a witness: it
    // shows how fast the chain mixes even if the change never moves.
    let mut changes = Counts::<f32, SECONDS>::new();
    let count = Map::new(|s: &State| (s.change, s.before), &mut changes);
    chains[0].sample(50_000, count);

    let exact = model::exact(&clicks);
    let State { change, before, after } = TRUTH;
    println!("Simulated Geiger counts: {before} a second, then {after} from second {change}");
    println!("{clicks:?}\n");
    let mean_change = (0..).zip(exact.change).map(|(second, p)| f64::from(second) * p).sum();
    let exact_means = exact.rates.into_iter().chain([mean_change]);
    println!("{}\n", results.table().with_exact(exact_means));
    println!("The change is 95% sure to be in one of these seconds:\n");
    println!("second  exact  sampled");
    for second in changes.credible_set(0.95)? {
        let sampled = changes.probability(second)?.probability;
        let bar = "#".repeat((sampled * 60.0).ceil() as usize);
        println!("{second:6}  {:.3}    {sampled:.3}  {bar}", exact.change[second]);
    }
    Ok(())
}
