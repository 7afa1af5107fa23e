//! How long a run must be before a sink may answer.
//!
//! Round trips alone can mislead. A state in a narrow mode seldom gets far up the ladder, so it
//! gives most of the draws while the others hurry round without it. The weights are then wrong
//! until many such states have come and gone, and nothing in the draws shows it.

use crate::Float;

/// The round trips that a lap needs. They miss a mode of weight 0.3 once in 300 times.
const TRIPS: u32 = 16;
/// The overlong stays that a lap needs. With half as many, errors are still too small.
const LONG_STAYS: f64 = 200.0;
/// The most stays on record, which keeps the sums accurate in `f32`.
const MEMORY: f64 = 8_192.0;

/// Cuts a run into laps, each long enough for an answer, by the *stays* of its states: the draws
/// that one gives between two visits to the hottest rung.
#[derive(Clone, Debug)]
pub(super) struct Laps<T, const M: usize> {
    /// The stay so far of the state on each rung.
    pub(super) open: [u32; M],
    /// The number of stays that have ended, their sum, and the sum of their squares.
    pub(super) ended: [T; 3],
    /// The draws in the present lap.
    pub(super) length: u32,
}

impl<T: Float, const M: usize> Laps<T, M> {
    pub(super) const EMPTY: Self = Self { open: [0; M], ended: [T::ZERO; 3], length: 0 };

    /// Follows a swap between this rung and the next hotter.
    #[inline]
    pub(super) fn swap(&mut self, rung: usize) {
        if let Ok([colder, hotter]) = self.open.get_disjoint_mut([rung, rung + 1]) {
            core::mem::swap(colder, hotter);
        }
    }

    /// Counts a draw from the cold state, and ends the stay of the hottest.
    #[inline]
    pub(super) fn count_draw(&mut self) {
        self.length = self.length.saturating_add(1);
        self.open[0] = self.open[0].saturating_add(1);
        if let Some(stay @ 1..) = self.open.last_mut() {
            self.ended = with_stay(self.ended, core::mem::take(stay));
            if self.ended[0] > T::of(MEMORY) {
                self.fade();
            }
        }
    }

    /// Halves the weight of the stays that have ended.
    pub(super) fn fade(&mut self) {
        self.ended = self.ended.map(|sum| T::of(0.5) * sum);
    }

    /// Ends the lap if it is long enough, now that there have been so many round `trips`.
    #[inline]
    pub(super) fn finish(&mut self, trips: u32) -> bool {
        let ends = trips.is_multiple_of(TRIPS) && T::from_u32(self.length) >= self.least_length();
        if ends {
            self.length = 0;
        }
        ends
    }

    /// The typical draw belongs to a stay of Σn²/Σn. That is twice the mean stay where all states
    /// are alike, and whatever is beyond three times comes from a few that linger.
    fn least_length(&self) -> T {
        let open = self.open.iter().filter(|&&stay| stay > 0);
        let [count, sum, squares] = open.fold(self.ended, |sums, &stay| with_stay(sums, stay));
        (T::of(LONG_STAYS) * (squares / sum - T::of(3.0) * sum / count)).at_least(T::ZERO)
    }
}

fn with_stay<T: Float>([count, sum, squares]: [T; 3], stay: u32) -> [T; 3] {
    let stay = T::from_u32(stay);
    [count + T::ONE, sum + stay, squares + stay * stay]
}
