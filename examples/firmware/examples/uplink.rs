//! The calibration with a sleep in mid warm-up, and its results as frames for `chainless` to read.
//!
//! `cargo run --release --example uplink | chainless --names b1,b2,b3,sigma`
#![no_std]
#![no_main]
#![forbid(unsafe_code)]

#[allow(dead_code)]
#[path = "../../calibrate/model.rs"]
mod model;

use chainless::chain::ConstrainedChain;
use chainless::kernel::{Auto, Constrained};
use chainless::{Chain, Error, Snapshot, Summary, variate};
use cortex_m as _;
use defmt_semihosting as _;
use model::{BOUNDS, CHWIRUT2, Calibration, START};

type Sampler = ConstrainedChain<Calibration, f32, 4>;
type Results = Summary<f32, 4>;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut CHAIN: Sampler = Chain::idle(CHWIRUT2, START, Constrained::new(BOUNDS, Auto::new()));
    static mut SUMMARY: Results = Summary::new();
    // The summary is the largest thing that goes through it.
    static mut BUFFER: [u8; Results::MAX_FRAME_BYTES] = [0; _];

    let outcome = run(CHAIN, SUMMARY, BUFFER).inspect_err(|error| defmt::println!("{}", error));
    semihosting::process::exit(outcome.is_err().into())
}

fn run(chain: &mut Sampler, summary: &mut Results, buffer: &mut [u8]) -> Result<(), Error> {
    chain.start(START, variate::generator(42))?;
    chain.warm_up(4_370);
    let snapshot = chain.save(buffer)?;
    defmt::println!("chain {=[u8]}", snapshot);

    // On a board, the snapshot goes to flash or backup RAM here, and comes back after the reset.
    chain.restore(snapshot)?;
    chain.warm_up(5_630);

    for sequence in 0..4 {
        chain.sample(2_500, &mut *summary);
        defmt::println!("estimates {=[u8]:02x}", summary.estimate_frame(sequence, buffer)?);
    }
    for chunk in summary.save_frame(buffer)?.chunks(64) {
        defmt::println!("summary {=[u8]:02x}", chunk);
    }
    Ok(())
}
