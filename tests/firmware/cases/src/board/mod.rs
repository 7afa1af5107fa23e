//! The least that runs one case on an emulated board, so that an empty program is nearly empty.

#[cfg_attr(target_arch = "arm", path = "arm.rs")]
#[cfg_attr(target_arch = "riscv32", path = "riscv.rs")]
mod chip;

pub use chip::ticks;

use crate::Probe;
use core::hint::black_box;

const PAINT: u32 = 0xc0de_57ac;

// Operations of the semihosting interface, and the one reason for stopping that means success.
const WRITE_CHARACTER: u32 = 0x03;
const EXIT: u32 = 0x18;
const APPLICATION_EXIT: usize = 0x2_0026;

unsafe extern "C" {
    /// The case that the suite chose when it linked this program. It says whether it succeeded.
    safe fn case(probe: &mut Probe) -> bool;
    /// The first word after the statics.
    static mut bottom_of_stack: u32;
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    chip::start_clock();
    let mut probe = Probe::default();

    let (bottom, top) = (&raw mut bottom_of_stack, chip::stack_pointer());
    let words = top.addr().saturating_sub(bottom.addr()) / size_of::<u32>();
    // SAFETY: the RAM under the stack pointer is unused, and no interrupt is enabled.
    (0..words).for_each(|i| unsafe { bottom.wrapping_add(i).write_volatile(PAINT) });
    let succeeded = case(&mut probe);
    let mut deepest = bottom;
    // SAFETY: as above.
    while deepest < top && unsafe { deepest.read_volatile() } == PAINT {
        deepest = deepest.wrapping_add(1);
    }
    probe.stack = (top.addr() - deepest.addr()) as u32;

    let bytes = (&raw const probe).expose_provenance();
    (0..size_of::<Probe>()).for_each(|i| chip::semihost(WRITE_CHARACTER, bytes + i));
    let has_overflowed = deepest == bottom;
    exit(if succeeded && !has_overflowed { APPLICATION_EXIT } else { 0 })
}

#[unsafe(no_mangle)]
extern "C" fn fault() -> ! {
    exit(0)
}

fn exit(reason: usize) -> ! {
    loop {
        chip::semihost(EXIT, reason);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    a_panic_is_reachable()
}

/// The linker keeps this only in a program that has a path to a panic.
#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn a_panic_is_reachable() -> ! {
    // A body of its own stops the optimiser from merging it with `fault`.
    exit(black_box(1))
}
