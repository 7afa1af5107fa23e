//! Very long chains under xorshift and under ChaCha, against their exact answers.
//!
//! An argument selects the rows that contain it, such as `walk` or `xorshift`.

#[path = "../../../generators/cases.rs"]
mod cases;
#[path = "../../../generators/deviation.rs"]
mod deviation;

use std::process::ExitCode;

use chacha20::ChaCha8Rng;
use chainless::rand_core::SeedableRng;
use chainless::{Rng, variate};

fn main() -> ExitCode {
    println!("| Chain | Generator | Steps | Worst average | Its error | In standard errors |");
    println!("|---|---|---|---|---|---|");
    let xorshift = all_fit("xorshift", variate::generator);
    let chacha = all_fit("ChaCha8", ChaCha8Rng::seed_from_u64);
    ExitCode::from(u8::from(!(xorshift && chacha)))
}

fn all_fit<R: Rng>(generator: &str, seeded: fn(u64) -> R) -> bool {
    let mut all_fit = true;
    for (case, seed) in cases::all().into_iter().zip(1..) {
        let row = format!("{} | {generator}", case.name);
        if chainless_bench::is_selected(&row) {
            let worst = (case.run)(seeded(seed), case.steps);
            let (steps, size) = (case.steps as f64, worst.standard_errors());
            let (feature, bias) = (worst.feature.replace('|', "\\|"), worst.bias);
            println!("| {row} | {steps:.1e} | {feature} | {bias:+.1e} | {size:.1} |");
            all_fit &= size < deviation::MOST_STANDARD_ERRORS;
        }
    }
    all_fit
}
