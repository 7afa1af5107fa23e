//! The processors, and how each is built for and emulated.

/// A processor, with the emulated board that runs its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Chip {
    M4F,
    M0,
    RV32,
    /// The M0's code on a true Cortex-M0 with 16 KiB of RAM, where instructions are not counted.
    Microbit,
}

impl Chip {
    /// Those that run every case.
    pub const ALL: [Self; 3] = [Self::M4F, Self::M0, Self::RV32];

    pub fn target(self) -> &'static str {
        match self {
            Self::M4F => "thumbv7em-none-eabihf",
            Self::M0 | Self::Microbit => "thumbv6m-none-eabi",
            Self::RV32 => "riscv32imac-unknown-none-elf",
        }
    }

    /// With `-icount shift=n`, an instruction takes 2ⁿ ns of the board's time.
    pub fn emulator(self) -> &'static str {
        match self {
            Self::M4F => "qemu-system-arm -M mps2-an386 -icount shift=7",
            // A Cortex-M3 runs the M0's code unchanged, and its board has the RAM and the timer.
            Self::M0 => "qemu-system-arm -M mps2-an385 -icount shift=7",
            Self::RV32 => "qemu-system-riscv32 -M virt -bios none -icount shift=0",
            Self::Microbit => "qemu-system-arm -M microbit",
        }
    }

    pub fn ticks_per_instruction(self) -> f64 {
        match self {
            // 128 ns at 25 MHz. More than two ticks make the count exact.
            Self::M4F | Self::M0 => 3.2,
            Self::RV32 | Self::Microbit => 1.0,
        }
    }

    /// Where flash begins, where RAM begins, and how many bytes of RAM a program may use.
    pub fn memory(self) -> [u32; 3] {
        match self {
            Self::M4F | Self::M0 => [0, 0x2000_0000, 256 << 10],
            Self::RV32 => [0x8000_0000, 0x8040_0000, 256 << 10],
            Self::Microbit => [0, 0x2000_0000, 16 << 10],
        }
    }
}

/// An optimisation level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opt {
    /// `opt-level = 3`
    Fast,
    /// `opt-level = "s"`
    Small,
}

impl Opt {
    pub const ALL: [Self; 2] = [Self::Fast, Self::Small];

    /// Its profile in `Cargo.toml`.
    pub fn profile(self) -> &'static str {
        match self {
            Self::Fast => "fast",
            Self::Small => "small",
        }
    }
}
