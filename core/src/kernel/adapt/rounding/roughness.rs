//! Whether rounding has made the log-density too rough or too coarse.
//!
//! The check reads the log-density at four evenly spaced places on a line from a draw. Their third
//! difference is 0 for a normal and small for anything smooth, so a few lines clear most densities.
//! The rest get more lines, of three lengths. Jumps and kinks may well be meant, so rounding is blamed
//! only on one of its own marks:
//!
//! - **Noise.** The density is uneven enough to matter over a fraction of an sd, and still uneven over
//!   a far shorter way. Between the steps or kinks of a model it would be smooth there.
//! - **Teeth.** The density has many dips along one axis, and its values have lost their low bits, as
//!   those of a huge sum or of a difference of huge terms do. A chain may be trapped on one tooth, which
//!   then looks like a small posterior with a few steps, so the lines for this go far beyond it.
//! - **Terraces.** All its values are multiples of a large power of two, and it falls by just that
//!   much at a time.

use crate::{Float, Rng, math, stored, variate};

/// The lines that can clear a density, and all the lines for one that they do not.
const LINES: [u8; 2] = [6, 186];
/// A third difference below this, over the middle length, counts as smooth.
const SMOOTH: f64 = 0.05;

/// The steps of the short and the middle lines in sds, and the third differences that are uneven there.
/// The middle one is the median for independent errors with an sd of 0.5. Smaller ones average out.
const SHORT: (f64, f64) = (1.0 / 256.0, 0.02);
const MIDDLE: (f64, f64) = (1.0 / 8.0, 1.5);
/// It is noise if this many of the 30 lines of each length are uneven.
const UNEVEN_LINES: u8 = 9;
/// Evenness is judged to this share of the change along a line, for a mode a few floats wide.
const CURVE_SHARE: f64 = 1e-3;

/// A long line's step is 4ᵏ sds, for a k below this.
const LONG_POWERS: u32 = 6;
/// An axis and a step that have shown a dip or a new terrace are tried until they fail this many times in a row.
const PATIENCE: u8 = 4;
/// A place this far below both of its neighbours is a dip.
const DIP: f64 = 0.5;
/// There are many if this many of the 120 long lines have one.
const DIPPING_LINES: u8 = 5;
/// One or two jumps may be the flanks of smooth modes that are narrower than the line's step.
const JUMPS: u8 = 3;
/// Values have lost their low bits if they are all multiples of this, as they are from a size of 16,384.
const LEAST_QUANTUM: f64 = 1.0 / 512.0;
/// Quanta from the first to below the second are as likely to come from a model with round numbers in it.
/// Terraces so low are also harmless: steps of 1 make a normal at most 10% wider, and steps of 2 up to 28%.
const ROUND_QUANTA: [f64; 2] = [0.125, 2.0];
/// A difference may miss a multiple of a higher quantum by this much, as when a weak prior is added.
const QUANTUM_SLACK: f64 = 0.03;
/// Values more than this many quanta from the draw's may be rounded otherwise, and are left out.
const QUANTUM_RANGE: f64 = 1024.0;
/// No coarser quantum is looked for.
const MOST_QUANTUM: f64 = (1_u64 << 40) as f64;

#[derive(Clone, Copy, PartialEq)]
enum Length {
    Screening,
    Short,
    Middle,
    Long,
}

#[derive(Clone, Debug)]
pub(super) struct Roughness<T> {
    /// How many lines have been read, or the most once there is a verdict.
    lines: u8,
    values: [T; 4],
    is_suspect: bool,
    /// How many middle lines have jumped, and lines of about an sd a step have been level and then jumped.
    jumps: u8,
    /// How many short and middle lines were uneven, and how many long ones had a dip.
    counts: [u8; 3],
    /// The axis and the power of the long lines, and how many more tries they get.
    long: [u32; 2],
    patience: u8,
    /// The largest power of two that divides every difference, until it is below the least of interest.
    quantum: T,
    /// The lowest and highest levels from which a fall of one quantum has been seen.
    terraces: [T; 2],
    pub is_rough: bool,
}

stored!(impl[T: Float] Roughness<T> as "roughness" {
    lines, values, is_suspect, jumps, counts, long, patience, quantum, terraces, is_rough
});

impl<T: Float> Roughness<T> {
    pub const NEW: Self = Self {
        lines: 0,
        values: [T::ZERO; 4],
        is_suspect: false,
        jumps: 0,
        counts: [0; 3],
        long: [0; 2],
        patience: 0,
        quantum: T::ZERO,
        terraces: [T::ZERO; 2],
        is_rough: false,
    };

    pub fn is_done(&self) -> bool {
        self.lines >= LINES[1]
    }

    pub fn is_under_way(&self) -> bool {
        self.lines > 0 && !self.is_done()
    }

    /// A flat density never lowers the quantum, and a healthy one soon takes it below the high ones.
    pub fn is_suspicious(&self) -> bool {
        !self.is_done() && self.has_high_quantum() && self.quantum < T::of(MOST_QUANTUM)
    }

    fn length(&self) -> Length {
        match self.lines % 6 {
            _ if self.lines < LINES[0] => Length::Screening,
            0 => Length::Short,
            1 => Length::Middle,
            _ => Length::Long,
        }
    }

    /// Gets ready for a line from a draw with this `log_density`. It gives the line's step in sds, and
    /// its axis if it keeps to one, so that the curvature of the others cannot hide a dip.
    pub fn begin<const N: usize>(
        &mut self,
        log_density: T,
        rng: &mut impl Rng,
    ) -> (T, Option<usize>) {
        if self.lines == 0 {
            (self.quantum, self.terraces) = (T::of(MOST_QUANTUM), [T::INFINITY, T::NEG_INFINITY]);
        }
        self.values[0] = log_density;
        match self.length() {
            Length::Short => (T::of(SHORT.0), None),
            Length::Screening | Length::Middle => (T::of(MIDDLE.0), None),
            Length::Long => {
                if self.patience == 0 {
                    let power = self.long[1].wrapping_add(1) % LONG_POWERS;
                    self.long = [variate::below(rng, N as u32), power];
                }
                self.patience = self.patience.saturating_sub(1);
                let [axis, power] = self.long;
                (T::from_u32(1 << (2 * (power % LONG_POWERS))), Some(axis as usize))
            }
        }
    }

    /// Takes the log-density after `steps` steps, and says whether the line needs another.
    pub fn record(&mut self, steps: u8, log_density: T) -> bool {
        if let Some(value) = self.values.get_mut(usize::from(steps)) {
            *value = log_density;
        }
        if steps < 3 {
            return true;
        }
        self.read_line();
        self.lines = self.lines.saturating_add(1);
        let is_cleared = self.lines == LINES[0] && !self.is_suspect && !self.has_lost_bits();
        if is_cleared || self.is_noisy() || self.is_done() {
            self.lines = LINES[1];
            self.is_rough = self.is_noisy() || self.has_teeth() || self.has_terraces();
        }
        false
    }

    fn has_lost_bits(&self) -> bool {
        self.quantum >= T::of(LEAST_QUANTUM)
    }

    fn has_high_quantum(&self) -> bool {
        self.quantum >= T::of(ROUND_QUANTA[1])
    }

    fn is_noisy(&self) -> bool {
        let [short, middle, _] = self.counts;
        short >= UNEVEN_LINES && middle >= UNEVEN_LINES
    }

    fn has_teeth(&self) -> bool {
        let [.., dipping] = self.counts;
        let has_low_quantum = self.has_lost_bits() && self.quantum < T::of(ROUND_QUANTA[0]);
        // Smooth modes have dips between them too, but no jumps.
        dipping >= DIPPING_LINES
            && (self.has_high_quantum() || has_low_quantum && self.jumps >= JUMPS)
    }

    fn has_terraces(&self) -> bool {
        self.has_high_quantum() && self.terraces[0] < self.terraces[1]
    }

    /// A line that meets a wall or NaN has no third difference, and counts as even.
    fn read_line(&mut self) {
        let [a, b, c, d] = self.values;
        let rises = [b - a, c - b, d - c];
        for (rise, from) in rises.into_iter().zip(self.values) {
            if (from - a).abs() + rise.abs() < T::of(QUANTUM_RANGE) * self.quantum {
                self.read_rise(rise.abs(), from.at_least(from + rise));
            }
        }
        let third = (rises[2] - rises[1] - (rises[1] - rises[0])).abs();
        // The last bit of a large value is harmless, or else is refused by the sinks for its size.
        let excess = third - T::of(CURVE_SHARE) * (d - a).abs() - T::of(4.0) * T::EPSILON * a.abs();
        let is_uneven = |limit| third.is_finite() && excess > limit;
        let is_dip =
            |before: T, after: T| before < -T::of(DIP) && after > T::of(DIP) && after.is_finite();
        let has_dip = is_dip(rises[0], rises[1]) || is_dip(rises[1], rises[2]);
        if self.length() == Length::Middle {
            self.jumps = self.jumps.saturating_add(is_uneven(T::of(DIP)).into());
        } else if self.length() == Length::Long {
            let has_jumped = self.long[1] == 0 && a == b && (d - a).abs() > T::of(DIP);
            self.jumps = self.jumps.saturating_add(has_jumped.into());
            self.patience = if has_dip { PATIENCE } else { self.patience };
        }
        let (count, is_seen) = match self.length() {
            Length::Screening => return self.is_suspect |= is_uneven(T::of(SMOOTH)),
            Length::Short => (&mut self.counts[0], is_uneven(T::of(SHORT.1))),
            Length::Middle => (&mut self.counts[1], is_uneven(T::of(MIDDLE.1))),
            Length::Long => (&mut self.counts[2], has_dip),
        };
        *count = count.saturating_add(is_seen.into());
    }

    /// Takes a difference of this `size` between two places, of which the higher has this `level`.
    fn read_rise(&mut self, size: T, level: T) {
        // The bound covers the powers of two from the most quantum to the least.
        for _ in 0..50 {
            let multiple = math::floor(size / self.quantum + T::of(0.5));
            let miss = (size - multiple * self.quantum).abs();
            if self.has_high_quantum() && miss < T::of(QUANTUM_SLACK) {
                let [lowest, highest] = self.terraces;
                if multiple == T::ONE && (level < lowest - T::ONE || level > highest + T::ONE) {
                    self.terraces = [lowest.at_most(level), highest.at_least(level)];
                    self.patience = PATIENCE;
                }
                return;
            } else if miss == T::ZERO || !self.has_lost_bits() {
                return;
            }
            self.quantum *= T::of(0.5);
            self.terraces = [T::INFINITY, T::NEG_INFINITY];
        }
    }
}
