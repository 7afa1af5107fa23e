//! A bounded trace.

use heapless::Vec;

/// At most `CAPACITY` evenly spaced draws that span the whole run, for plots.
///
/// When it is full it drops every other draw, and keeps half as many from then on.
///
/// ```
/// use chainless::sink::Trace;
///
/// let mut trace = Trace::<u32, 4>::new();
/// (0..10).for_each(|x| trace.push(&x));
/// assert_eq!((trace.draws(), trace.stride()), (&[0, 4, 8][..], 4));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Trace<S, const CAPACITY: usize> {
    draws: Vec<S, CAPACITY>,
    count: u64,
    /// The stride less 1.
    mask: u64,
}

impl<S: Clone, const CAPACITY: usize> Trace<S, CAPACITY> {
    /// No draws yet.
    pub const fn new() -> Self {
        const { assert!(CAPACITY >= 2, "a trace needs room for at least 2 draws") };
        Self { draws: Vec::new(), count: 0, mask: 0 }
    }

    /// Forgets every draw.
    pub fn clear(&mut self) {
        self.draws.clear();
        (self.count, self.mask) = (0, 0);
    }

    /// Adds a draw.
    #[inline]
    pub fn push(&mut self, draw: &S) {
        if self.count & self.mask == 0 && self.draws.is_full() {
            let mut keep = false;
            self.draws.retain(|_| {
                keep = !keep;
                keep
            });
            self.mask = self.mask << 1 | 1;
        }
        if self.count & self.mask == 0 {
            // There is room, since a full trace has just been halved.
            let _ = self.draws.push(draw.clone());
        }
        self.count = self.count.wrapping_add(1);
    }

    /// The draws that were kept, oldest first. The one at `k` is draw `k * stride` of the run.
    pub fn draws(&self) -> &[S] {
        &self.draws
    }

    /// How many steps apart they are: a power of two.
    pub fn stride(&self) -> u64 {
        self.mask.saturating_add(1)
    }

    /// How many draws there have been, kept or not.
    pub fn count(&self) -> u64 {
        self.count
    }
}

sink!([S: Clone, const CAPACITY: usize] Trace<S, CAPACITY>, S, |trace, draw, _| trace.push(draw));
