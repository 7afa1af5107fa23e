//! What the two programs share. They are linked but never run: the cases run the same kernels.
//!
//! The black boxes stand for a real program's inputs and outputs, so that the optimiser can drop
//! nothing that it would need.
#![no_std]

use chainless::kernel::Kernel;
use chainless::sink::Moments;
use chainless::variate::generator;
use chainless::{Chain, Error, Target};
use core::hint::black_box;

pub struct Bowl;

impl<const N: usize> Target<[f32; N]> for Bowl {
    type Float = f32;

    fn log_density(&mut self, x: &[f32; N]) -> f32 {
        black_box(-0.5 * x.iter().map(|x| x * x).sum::<f32>())
    }
}

pub fn run<K: Kernel<[f32; N], Bowl>, const N: usize>(
    chain: &mut Chain<Bowl, [f32; N], K>,
    moments: &mut Moments<f32, N>,
) -> Result<(), Error> {
    chain.start(black_box([1.0; N]), generator(black_box(42)))?;
    chain.warm_up(black_box(2_000));
    chain.sample(black_box(2_000), &mut *moments);
    for i in 0..black_box(N) {
        black_box((moments.mean(i), moments.sd(i)));
    }
    Ok(())
}

#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
