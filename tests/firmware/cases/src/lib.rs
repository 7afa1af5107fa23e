//! The programs that the firmware suite links, runs and measures.
//!
//! The host calls them as functions. For a chip this crate is built once, as a static library, and
//! the suite links each case out of it into a program of its own.
#![no_std]

/// Lists the cases of a file, which are functions from a [`Probe`] to a `Result`.
macro_rules! cases {
    ($($kind:expr => [$($name:ident),+ $(,)?]),+ $(,)?) => {
        pub const CASES: &[$crate::Case] = &[
            $($($crate::Case { name: stringify!($name), kind: $kind, run: $name },)+)+
        ];

        $($(
            #[cfg(target_os = "none")]
            const _: () = {
                #[unsafe(export_name = concat!("case_", stringify!($name)))]
                extern "C" fn entry(probe: &mut $crate::Probe) -> bool {
                    $name(probe).is_ok()
                }
            };
        )+)+
    };
}

/// `&mut` of a new `static`, which is where firmware keeps big things.
macro_rules! in_static {
    ($type:ty = $value:expr) => {{
        static mut SLOT: $type = $value;
        let slot = core::hint::black_box(&raw mut SLOT);
        // SAFETY: a process runs each case once, and no two cases share a use of this macro.
        unsafe { &mut *slot }
    }};
}

#[cfg(target_os = "none")]
mod board;
mod cases;
mod models;
mod probe;

pub use cases::{all, calibrate_by_default, calibrate_by_oracle};
pub use probe::Probe;

/// A program to check.
pub struct Case {
    pub name: &'static str,
    pub kind: Kind,
    pub run: fn(&mut Probe) -> Result<(), chainless::Error>,
}

/// What is asked of a case.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Links nothing forbidden, gives the host's bits, and keeps to its budget.
    Single,
    /// The same, and does so on the micro:bit too, in 16 KiB of RAM.
    Compact,
    /// As `Single`, but works in `f64`.
    Double,
    /// A whole job. It is checked as `Single` is, on the two Arm chips.
    Job,
    /// The same on the M4F alone, since emulating software floats would take minutes.
    LongJob,
    /// The chainless side of a comparison. It runs only on the M4F, at opt-level 3.
    Race,
    /// A race without chainless, which may link anything.
    Baseline,
    /// Sets the zero of the measurements, or checks their scale.
    Instrument,
    /// Links something forbidden on purpose, and must be caught. It is never run.
    Control(Forbidden),
}

/// What firmware should not have to link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Forbidden {
    Panic,
    DoubleArithmetic,
    FloatFormatting,
}
