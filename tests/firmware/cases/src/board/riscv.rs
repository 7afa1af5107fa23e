//! QEMU's RISC-V `virt` board.

use core::arch::{asm, global_asm};

global_asm!(
    ".section .start, \"ax\"",
    ".global reset",
    "reset:",
    "la sp, top_of_stack",
    "la t0, 1f",
    "csrw mtvec, t0",
    "j main",
    ".balign 4",
    "1: j fault",
);

pub fn start_clock() {}

#[inline(never)]
pub fn ticks() -> u32 {
    let instructions;
    // SAFETY: this only reads a register.
    unsafe { asm!("csrr {}, minstret", out(reg) instructions) };
    instructions
}

#[inline(always)]
pub fn stack_pointer() -> *mut u32 {
    let pointer;
    // SAFETY: this only reads a register.
    unsafe { asm!("mv {}, sp", out(reg) pointer) };
    pointer
}

pub fn semihost(operation: u32, argument: usize) {
    // SAFETY: the operations that we use only read memory.
    unsafe {
        // The emulator knows a request by these three instructions, uncompressed and in one page.
        asm!(
            ".balign 16",
            ".option push",
            ".option norvc",
            "slli zero, zero, 0x1f",
            "ebreak",
            "srai zero, zero, 7",
            ".option pop",
            inout("a0") operation => _,
            in("a1") argument,
        );
    }
}
