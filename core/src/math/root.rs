//! The square root of an `f32`. IEEE 754 rounds it exactly, so both ways give the same bits.

/// The FPU's instruction, which stable Rust does not offer without std.
#[cfg(all(target_arch = "arm", target_abi = "eabihf"))]
#[expect(unsafe_code, reason = "the only way to the instruction")]
#[inline(never)]
pub(super) fn sqrt(mut x: f32) -> f32 {
    // SAFETY: every hard-float target has these instructions, and they touch only the registers named
    // and the FPU's exception flags. Rust takes a float register as an operand only with a 64-bit FPU.
    unsafe {
        core::arch::asm!(
            "vmov s14, {0}",
            "vsqrt.f32 s14, s14",
            "vmov {0}, s14",
            inout(reg) x,
            out("s14") _,
            options(pure, nomem, nostack),
        );
    }
    x
}

#[cfg(not(all(target_arch = "arm", target_abi = "eabihf")))]
pub(super) use libm::sqrtf as sqrt;
