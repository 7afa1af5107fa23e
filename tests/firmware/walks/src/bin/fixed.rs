//! `GaussianWalk` and `Moments`, with two parameters.
#![no_std]
#![no_main]

use chainless::Chain;
use chainless::kernel::{GaussianWalk, Metropolis};
use chainless::sink::Moments;
use core::hint::black_box;
use walks::{Bowl, run};

static mut CHAIN: Chain<Bowl, [f32; 2], Metropolis<GaussianWalk<f32>>> =
    Chain::idle(Bowl, [0.0; 2], Metropolis::new(GaussianWalk::new(1.7)));
static mut MOMENTS: Moments<f32, 2> = Moments::new();

#[unsafe(no_mangle)]
extern "C" fn _start() -> bool {
    let (chain, moments) = (black_box(&raw mut CHAIN), black_box(&raw mut MOMENTS));
    // SAFETY: nothing else uses these statics.
    black_box(unsafe { run(&mut *chain, &mut *moments) }).is_ok()
}
