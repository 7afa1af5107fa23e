//! Firmware that only starts and stops, to subtract from the size of `least`.
#![no_std]
#![no_main]
#![forbid(unsafe_code)]

// The runner's decoder needs its version mark, which takes no flash.
use defmt as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    semihosting::process::exit(0)
}
