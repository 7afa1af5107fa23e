//! The `calibrate` example as firmware: the same model source, with no allocator, in 16 KiB of RAM.
#![no_std]
#![no_main]
#![forbid(unsafe_code)]

#[path = "../../calibrate/model.rs"]
mod model;

use chainless::chain::ConstrainedChain;
use chainless::kernel::{Auto, Constrained};
use chainless::{Chain, Error, Summary, variate};
use cortex_m as _;
use defmt_semihosting as _;
use model::{BOUNDS, CHWIRUT2, Calibration, NAMES, START};

type Sampler = ConstrainedChain<Calibration, f32, 4>;

#[cortex_m_rt::entry]
fn main() -> ! {
    // `entry` hands these over as `&'static mut`. Neither is ever on the stack.
    static mut CHAIN: Sampler = Chain::idle(CHWIRUT2, START, Constrained::new(BOUNDS, Auto::new()));
    static mut SUMMARY: Summary<f32, 4> = Summary::new();

    let outcome = calibrate(CHAIN, SUMMARY).inspect_err(|error| defmt::println!("{}", error));
    semihosting::process::exit(outcome.is_err().into())
}

fn calibrate(chain: &mut Sampler, summary: &mut Summary<f32, 4>) -> Result<(), Error> {
    chain.start(START, variate::generator(42))?;
    chain.warm_up(10_000);
    for _ in 0..4 {
        // Slices of any length give the same bits, so a main loop can sample in its spare time.
        chain.sample(10_000, &mut *summary);
        defmt::println!("after {=u64} draws", summary.count());
        for (name, estimate) in NAMES.into_iter().zip(summary.estimates()) {
            match estimate {
                Ok(estimate) => defmt::println!("{=str}: {}", name, estimate),
                Err(problem) => defmt::println!("{=str}: {=str}", name, problem.message()),
            }
        }
    }
    Ok(())
}
