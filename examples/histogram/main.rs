//! Finite-state Metropolis–Hastings: a chain whose visits redraw a histogram of simulated data.

mod model;

use chainless::{Chain, Error, variate::generator};

const STEPS: usize = 1_000_000;
const BINS_A_LINE: usize = 5;

fn main() -> Result<(), Error> {
    let weights = model::simulate(&mut generator(1));
    let mut chain = Chain::with_kernel(&weights, model::START, model::kernel(), generator(42))?;
    let mut visits = [0.0; model::BINS];
    chain.sample(STEPS, |&bin: &usize| visits[bin] += 1.0);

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
    Ok(())
}
