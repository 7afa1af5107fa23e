//! Finite-state Metropolis–Hastings: a chain whose visits redraw a histogram of simulated data.

mod model;

use chainless::Chain;
use chainless::variate::{generator, stream};
use chainless_std::{Error, Output, Run};

const STEPS: u64 = 250_000;
const BINS_A_LINE: usize = 5;

fn main() -> Result<(), Error> {
    let weights = model::simulate(&mut generator(1));
    let chain = |i| Chain::with_kernel(&weights, model::START, model::kernel(), stream(42, i));
    let mut chains = [chain(0)?, chain(1)?, chain(2)?, chain(3)?];
    let mut tallies = [[0.0; model::BINS]; 4];
    let mut sinks = tallies.each_mut().map(|tally| |&bin: &usize| tally[bin] += 1.0);
    let value = |&bin: &usize| [(model::LOWEST + bin as i32) as f32];
    let results = Run::new(["value"]).draws(STEPS).output(Output::from_args()).sample_into(
        &mut chains,
        value,
        &mut sinks,
    )?;
    let visits = std::array::from_fn(|bin| tallies.iter().map(|tally| tally[bin]).sum());

    println!("A histogram of 10,000 simulated values, redrawn by 4 chains of {STEPS} steps\n");
    println!("    values   exact  sampled");
    let share = |bins: &model::Histogram, first: usize| {
        bins[first..][..BINS_A_LINE].iter().sum::<f32>() / bins.iter().sum::<f32>()
    };
    for first in (0..model::BINS).step_by(BINS_A_LINE) {
        let (exact, sampled) = (share(&weights, first), share(&visits, first));
        if exact > 0.0 {
            let low = model::LOWEST + first as i32;
            let high = low + BINS_A_LINE as i32 - 1;
            let bar = "#".repeat((sampled * 400.0).ceil() as usize);
            println!("{low:3} to {high:3}  {exact:.4}   {sampled:.4}  {bar}");
        }
    }
    let distance = model::total_variation(&weights, &visits);
    println!("\nTotal variation over all {} bins: {distance:.4}", model::BINS);
    println!("\n{results}");
    Ok(())
}
