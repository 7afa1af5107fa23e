//! How long a tempered run must be before a sink may answer.
//!
//! A *round trip* takes a replica from the cold rung to the hottest and back, which gives it a chance to
//! change mode. Their number alone can mislead. A replica in a narrow mode seldom gets far up the ladder,
//! so it gives most of the draws while the others hurry round without it. The weights are then wrong until
//! many such replicas have come and gone, and nothing in the draws shows it. So this also measures each
//! *stay*: the draws that a replica gives between two visits to the hottest rung.

use crate::Float;

/// The round trips that an answer needs. They miss a mode of weight 0.3 once in 300 times.
const TRIPS: u32 = 16;
/// The overlong stays that an answer needs. Fitted: with half as many, the errors are too small.
const LONG_STAYS: f64 = 200.0;
/// The most stays on record, which keeps the sums accurate in `f32`.
const MEMORY: f64 = 8_192.0;

#[derive(Clone, Debug)]
pub(super) struct RoundTrips<T, const M: usize> {
    /// How many have ended since warm-up.
    pub count: u32,
    /// The stay so far of the replica on each rung.
    pub open_stays: [u32; M],
    /// The number of stays that have ended, their sum, and the sum of their squares.
    pub ended_stays: [T; 3],
    /// The draws since the count was last a multiple of `TRIPS`.
    pub draws: u32,
    /// The draws that an answer needs, or 0 until that is known.
    pub needed: u32,
}

impl<T: Float, const M: usize> RoundTrips<T, M> {
    pub const NONE: Self =
        Self { count: 0, open_stays: [0; M], ended_stays: [T::ZERO; 3], draws: 0, needed: 0 };

    /// The fewest draws that can be trusted.
    pub fn least_draws(&self) -> u32 {
        if self.needed == 0 { u32::MAX } else { self.needed }
    }

    /// Follows a step of warm-up. The stays are kept, since they take long to measure.
    pub fn restart(&mut self) {
        (self.count, self.draws, self.needed) = (0, 0, 0);
    }

    /// Counts a draw, in which a round trip may have `ended`.
    #[inline]
    pub fn count_draw(&mut self, ended: bool) {
        self.draws = self.draws.saturating_add(1);
        self.count = self.count.wrapping_add(ended.into());
        if ended && self.count.is_multiple_of(TRIPS) {
            self.needed =
                core::mem::take(&mut self.draws).max(self.draws_for_long_stays().to_u32());
        }
    }

    /// Follows a swap between this rung and the next hotter.
    #[inline]
    pub fn swap(&mut self, rung: usize) {
        if let Ok([colder, hotter]) = self.open_stays.get_disjoint_mut([rung, rung + 1]) {
            core::mem::swap(colder, hotter);
        }
    }

    /// Lengthens the stay of the cold replica, and ends that of the hottest.
    #[inline]
    pub fn count_stay(&mut self) {
        self.open_stays[0] = self.open_stays[0].saturating_add(1);
        if let Some(stay @ 1..) = self.open_stays.last_mut() {
            self.ended_stays = with_stay(self.ended_stays, core::mem::take(stay));
            if self.ended_stays[0] > T::of(MEMORY) {
                self.fade();
            }
        }
    }

    /// Halves the weight of the stays that have ended.
    pub fn fade(&mut self) {
        self.ended_stays = self.ended_stays.map(|sum| T::of(0.5) * sum);
    }

    /// The typical draw belongs to a stay of Σn²/Σn. That is twice the mean stay where all replicas are
    /// alike, and whatever is beyond three times comes from a few that linger.
    fn draws_for_long_stays(&self) -> T {
        let open = self.open_stays.iter().filter(|&&stay| stay > 0);
        let [count, sum, squares] =
            open.fold(self.ended_stays, |sums, &stay| with_stay(sums, stay));
        T::of(LONG_STAYS) * (squares / sum - T::of(3.0) * sum / count)
    }
}

fn with_stay<T: Float>([count, sum, squares]: [T; 3], stay: u32) -> [T; 3] {
    let stay = T::from_u32(stay);
    [count + T::ONE, sum + stay, squares + stay * stay]
}
