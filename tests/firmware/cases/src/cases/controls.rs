//! Cases that check the suite itself.

use crate::Forbidden::{DoubleArithmetic, FloatFormatting, Panic};
use crate::{Kind, Probe};
use chainless::Error;
use core::fmt::{self, Write};
use core::hint::black_box;

cases! {
    Kind::Instrument => [empty, known_cost],
    Kind::Control(Panic) => [unproven_index],
    Kind::Control(DoubleArithmetic) => [stray_double],
    Kind::Control(FloatFormatting) => [printed_float],
}

/// The suite subtracts this case's flash and instructions from those of every other.
fn empty(probe: &mut Probe) -> Result<(), Error> {
    for _ in 0..black_box(100) {
        probe.call(|| ());
    }
    probe.read(|| Some(0_u32))
}

/// The suite must read a little over 1,000 instructions and 1 KiB of stack.
fn known_cost(probe: &mut Probe) -> Result<(), Error> {
    black_box(&[black_box(1_u32); 256]);
    for _ in 0..black_box(100) {
        probe.call(thousand_instructions);
    }
    Ok(())
}

#[inline(never)]
fn thousand_instructions() {
    // SAFETY: these instructions do nothing.
    unsafe { core::arch::asm!(".rept 1000", "nop", ".endr") }
}

fn unproven_index(probe: &mut Probe) -> Result<(), Error> {
    probe.keep([1_u32, 2][black_box(1)]);
    Ok(())
}

fn stray_double(probe: &mut Probe) -> Result<(), Error> {
    probe.keep((f64::from(black_box(1.0_f32)) * 0.1) as f32);
    Ok(())
}

fn printed_float(probe: &mut Probe) -> Result<(), Error> {
    let printed = write!(Discard, "{}", black_box(1.5_f32));
    probe.keep(printed.is_ok());
    Ok(())
}

struct Discard;

impl Write for Discard {
    fn write_str(&mut self, _: &str) -> fmt::Result {
        Ok(())
    }
}
