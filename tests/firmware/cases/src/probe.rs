//! How a case times its calls and reports its results.

#[cfg(target_os = "none")]
use crate::board::ticks;
use chainless::sink::Chance;
use chainless::{Error, Estimate};
use core::hint::black_box;

#[cfg(not(target_os = "none"))]
fn ticks() -> u32 {
    0
}

/// What a case has measured, in the ticks of its board. A chip sends it to the suite as it is.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Probe {
    /// The ticks of all the [calls](Self::call).
    pub total: u64,
    pub calls: u32,
    /// What the total is divided by to give the mean, if not the number of calls.
    pub units: u32,
    pub worst: u32,
    /// The longest of the [occasional](Self::once) calls.
    pub once: u32,
    /// A hash of everything [kept](Self::keep).
    pub digest: u32,
    /// The deepest that the stack went, in bytes.
    pub stack: u32,
}

impl Probe {
    /// The probe that a chip sent, if the bytes are as many as one has.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        // SAFETY: the length is right, and any bytes are a valid probe.
        (bytes.len() == size_of::<Self>())
            .then(|| unsafe { bytes.as_ptr().cast::<Self>().read_unaligned() })
    }

    /// Times a call of the kind that a program makes for every step or draw.
    #[inline(always)]
    pub(crate) fn call<V>(&mut self, work: impl FnOnce() -> V) -> V {
        let (value, ticks) = time(work);
        self.count(ticks);
        value
    }

    /// Times an occasional call, such as `start` or `estimate`.
    #[inline(always)]
    pub(crate) fn once<V>(&mut self, work: impl FnOnce() -> V) -> V {
        let (value, ticks) = time(work);
        self.once = self.once.max(ticks);
        value
    }

    /// Adds a result to those that must have the same bits everywhere.
    #[inline(always)]
    pub(crate) fn keep(&mut self, value: impl Bits) {
        value.feed(self);
    }

    /// Times an occasional call that must give an answer, and keeps the answer.
    #[inline(always)]
    pub(crate) fn read<V: Bits>(&mut self, work: impl FnOnce() -> Option<V>) -> Result<(), Error> {
        let answer = self.once(work);
        self.keep(answer.ok_or(Error::Argument("no answer"))?);
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn count(&mut self, ticks: u32) {
        self.total += u64::from(ticks);
        self.calls += 1;
        self.worst = self.worst.max(ticks);
    }

    #[inline(never)]
    fn mix(&mut self, word: u32) {
        self.digest = (self.digest.rotate_left(5) ^ word).wrapping_mul(0x9e37_79b9);
    }
}

/// The black boxes keep the work between the two readings, and hide its inputs from the optimiser.
#[inline(always)]
pub(crate) fn time<V>(work: impl FnOnce() -> V) -> (V, u32) {
    let start = ticks();
    let value = black_box(work)();
    black_box(&value);
    (value, ticks().wrapping_sub(start))
}

/// A result that can be hashed alike on every target.
pub(crate) trait Bits {
    fn feed(&self, probe: &mut Probe);
}

macro_rules! bits {
    ($($type:ty, $value:ident => $parts:expr;)+) => {$(
        impl Bits for $type {
            fn feed(&self, probe: &mut Probe) {
                let $value = *self;
                $parts.feed(probe);
            }
        }
    )+};
}

bits! {
    bool, x => u32::from(x);
    usize, x => x as u32;
    u64, x => [x as u32, (x >> 32) as u32];
    f32, x => x.to_bits();
    f64, x => x.to_bits();
    Chance<f32>, x => [x.probability, x.low, x.high, x.ess];
}

impl Bits for u32 {
    fn feed(&self, probe: &mut Probe) {
        probe.mix(*self);
    }
}

impl<T: Bits + Copy> Bits for Estimate<T> {
    fn feed(&self, probe: &mut Probe) {
        [self.mean, self.sd, self.mcse, self.ess].feed(probe);
        [self.rhat, self.q05, self.median, self.q95].feed(probe);
        self.multimodal.feed(probe);
    }
}

impl<T: Bits, const N: usize> Bits for [T; N] {
    fn feed(&self, probe: &mut Probe) {
        self.iter().for_each(|item| item.feed(probe));
    }
}

impl<A: Bits, B: Bits> Bits for (A, B) {
    fn feed(&self, probe: &mut Probe) {
        self.0.feed(probe);
        self.1.feed(probe);
    }
}
