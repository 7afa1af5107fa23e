//! QEMU's MPS2 boards, and its micro:bit.

use core::arch::{asm, global_asm};

// The vector table, as far as the hard fault.
global_asm!(".section .start, \"a\"", ".word top_of_stack, reset, fault, fault");

// The first timer of an MPS2, which counts down at 25 MHz. The micro:bit ignores these writes.
const TIMER_CONTROL: *mut u32 = 0x4000_0000 as _;
const TIMER_VALUE: *mut u32 = 0x4000_0004 as _;
const TIMER_RELOAD: *mut u32 = 0x4000_0008 as _;

#[unsafe(no_mangle)]
extern "C" fn reset() -> ! {
    // SAFETY: this sets the bits of CPACR that turn the FPU on.
    #[cfg(target_abi = "eabihf")]
    unsafe {
        (0xe000_ed88 as *mut u32).write_volatile(0xf << 20);
        asm!("dsb", "isb");
    }
    // SAFETY: `main` never returns. The jump keeps its prologue from coming before the FPU is on.
    unsafe { asm!("bl main", options(noreturn)) }
}

pub fn start_clock() {
    // SAFETY: nothing else uses the timer.
    unsafe {
        TIMER_RELOAD.write_volatile(u32::MAX);
        TIMER_CONTROL.write_volatile(1);
    }
}

#[inline(never)]
pub fn ticks() -> u32 {
    // SAFETY: reading the timer has no effect.
    !unsafe { TIMER_VALUE.read_volatile() }
}

#[inline(always)]
pub fn stack_pointer() -> *mut u32 {
    let pointer;
    // SAFETY: this only reads a register.
    unsafe { asm!("mov {}, sp", out(reg) pointer) };
    pointer
}

pub fn semihost(operation: u32, argument: usize) {
    // SAFETY: the operations that we use only read memory.
    unsafe { asm!("bkpt 0xab", inout("r0") operation => _, in("r1") argument) };
}
