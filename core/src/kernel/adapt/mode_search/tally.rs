//! When a mode search has seen enough.
//!
//! After n restarts that ended on w different peaks, the expected number of peaks is
//! w (n − 1) / (n − w − 2), and the search may stop when that is within a half of w. That is the rule
//! of Boender and Rinnooy Kan (1987), "Bayesian stopping rules for multistart global optimization
//! methods". Peaks that are too low to matter are not stored, so each is counted as a new one.

use crate::stored;

/// The most other peaks that count, from cold and after new data. A rough density has thousands, and
/// what says that they do not matter is that restarts keep returning to the known modes. Fitted.
const COUNTED_PEAKS: [u8; 2] = [3, 1];
/// How many restarts must have returned. Fitted.
const LEAST_RETURNS: u8 = 6;
/// After this many restarts with no discovery, what has been found is taken to be all. Fitted.
const MOST_RESTARTS: u8 = 200;
/// The probes in a row that must find no tail: the first number, and the second for each tail that
/// has been found, up to the third. A ridge that ran on once often runs further. Fitted.
const CLEAR_PROBES: [u8; 3] = [4, 2, 5];

/// Once there have been enough of both, each probe follows this many restarts. Fitted.
const RESTARTS_PER_PROBE: u8 = 3;

/// How the restarts and probes have ended since the last discovery.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tally {
    pub restarts: u8,
    /// The restarts that led back to a known mode, or found nowhere else. The rest found low peaks.
    returns: u8,
    /// The low peaks, and one for a mode besides the first.
    pub other_peaks: u8,
    pub has_enough_restarts: bool,
    clear_probes: u8,
    tails: u8,
    /// Whether the modes were known before the data changed.
    is_reopened: bool,
}

stored!(impl[] Tally as "tally" { restarts, returns, other_peaks, has_enough_restarts, clear_probes, tails, is_reopened });

impl Tally {
    pub const COLD: Self = Self {
        restarts: 0,
        returns: 0,
        other_peaks: 0,
        has_enough_restarts: false,
        clear_probes: 0,
        tails: 0,
        is_reopened: false,
    };
    pub const REOPENED: Self = Self { is_reopened: true, ..Self::COLD };

    pub fn count_restart(&mut self, has_returned: bool) {
        // Far past the most that are needed, the count wraps, so that the strategies still take turns.
        self.restarts = self.restarts.checked_add(1).unwrap_or(MOST_RESTARTS + 4);
        self.returns = self.returns.saturating_add(has_returned.into());
        self.other_peaks = self.other_peaks.saturating_add((!has_returned).into());
        let [cold, reopened] = COUNTED_PEAKS;
        let peaks = 1 + self.other_peaks.min(if self.is_reopened { reopened } else { cold });
        self.has_enough_restarts |= self.restarts >= MOST_RESTARTS
            || self.restarts >= (2 * peaks + 3) * peaks + 2 && self.returns >= LEAST_RETURNS;
    }

    /// Starts the count again, after a mode that matters.
    pub fn count_mode(&mut self) {
        *self = Self { other_peaks: 1, ..Self::COLD };
    }

    pub fn count_probe(&mut self, found_a_tail: bool) {
        self.tails = self.tails.saturating_add(found_a_tail.into());
        self.clear_probes = if found_a_tail { 0 } else { self.clear_probes.saturating_add(1) };
    }

    pub fn has_enough_probes(&self) -> bool {
        let [least, more, most_tails] = CLEAR_PROBES;
        self.clear_probes >= least + more * self.tails.min(most_tails)
    }

    /// Whether an unfinished search may well have missed a mode: there are several peaks, and under a
    /// third of the restarts return.
    pub fn is_rough(&self) -> bool {
        self.other_peaks >= COUNTED_PEAKS[0]
            && self.returns < self.other_peaks / 2
            && !self.has_enough_restarts
    }

    /// Whether to probe next. Probes wait for a fit that seems good, and take turns with restarts
    /// once there have been enough of both.
    pub fn wants_probe(&self, fit_seems_good: bool) -> bool {
        if self.has_enough_probes() {
            self.has_enough_restarts && self.clear_probes < self.restarts / RESTARTS_PER_PROBE
        } else {
            self.has_enough_restarts || fit_seems_good
        }
    }
}
