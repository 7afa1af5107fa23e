//! Finite-state Metropolis–Hastings: a chain whose visits redraw a histogram of simulated data.

mod model;

use chainless::{Chain, variate::generator};
use chainless_std::{Error, Output, Run};

const STEPS: u64 = 1_000_000;
const BINS_A_LINE: usize = 5;

fn main() -> Result<(), Error> {
    let weights = model::simulate(&mut generator(1));
    let chain = Chain::with_kernel(&weights, model::START, model::kernel(), generator(42))?;
    let mut visits = [0.0; model::BINS];
    let visit = |&bin: &usize| visits[bin] += 1.0;
    let value = |&bin: &usize| [(model::LOWEST + bin as i32) as f32];
    let results = Run::new(["value"])
        .draws(STEPS)
        .output(Output::from_args())
        .sample_into(&mut [chain], value, &mut [visit])?;

    println!("A histogram of 10,000 simulated values, redrawn in {STEPS} steps\n");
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
    println!(
        "\nTotal variation over all {} bins: {distance:.4}",
        model::BINS
    );
    println!("\n{results}");
    Ok(())
}
