//! The least firmware that uses the default chain and `Summary`, with four parameters.
//!
//! Its size above that of `empty` is what they cost in flash. The black boxes stand for a real
//! program's inputs and outputs, so that the optimiser can drop nothing that it would need.
#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use chainless::chain::DefaultChain;
use chainless::kernel::Auto;
use chainless::{Chain, Error, Summary, Target, variate};
use core::hint::black_box;

struct Bowl;

impl Target<[f32; 4]> for Bowl {
    type Float = f32;

    fn log_density(&mut self, x: &[f32; 4]) -> f32 {
        black_box(-0.5 * x.iter().map(|x| x * x).sum::<f32>())
    }
}

type Sampler = DefaultChain<Bowl, f32, 4>;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut CHAIN: Sampler = Chain::idle(Bowl, [0.0; 4], Auto::new());
    static mut SUMMARY: Summary<f32, 4> = Summary::new();

    let outcome = black_box(run(black_box(CHAIN), black_box(SUMMARY)));
    semihosting::process::exit(outcome.is_err().into())
}

fn run(chain: &mut Sampler, summary: &mut Summary<f32, 4>) -> Result<(), Error> {
    chain.start(black_box([1.0; 4]), variate::generator(black_box(42)))?;
    chain.warm_up(black_box(10_000));
    chain.sample(black_box(5_000), &mut *summary);
    for i in 0..black_box(4) {
        black_box(summary.estimate(i)?);
    }
    Ok(())
}
