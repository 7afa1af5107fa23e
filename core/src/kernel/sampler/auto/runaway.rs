//! Noticing an improper posterior that the coordinate search took for a proper one.
//!
//! Along an endless ridge the chain spreads without limit, and the density stays level. Where the
//! density does change, a change of scale only means that the chain has come to another place.

use crate::kernel::adapt::location_scale::LocationScale;
use crate::{Float, stored};

/// A parameter has run away when its width has grown by this factor. A Cauchy's grows by about the
/// square root of the number of draws. Fitted.
const GROWTH: f64 = 1e3;
/// A change of the log-density by this and N more is no fluctuation, whose sd is √(N / 2).
const CHANGE: f64 = 10.0;

#[derive(Clone, Debug)]
pub(super) struct Runaway<T, const N: usize> {
    /// The widths and the log-density after the last such change.
    widths: [T; N],
    log_density: T,
    /// One more than the first parameter that has run away, or 0.
    found: u16,
}

stored!(impl[T: Float, const N: usize] Runaway<T, N> as "runaway" { widths, log_density, found });

impl<T: Float, const N: usize> Runaway<T, N> {
    pub const IDLE: Self = Self { widths: [T::ZERO; N], log_density: T::ZERO, found: 0 };

    pub fn clear(&mut self) {
        *self = Self { log_density: T::NEG_INFINITY, ..Self::IDLE };
    }

    pub fn parameter(&self) -> Option<u16> {
        self.found.checked_sub(1)
    }

    /// Looks at the shape of the `whole` posterior, and the chain's log-density.
    pub fn observe(&mut self, whole: &LocationScale<T, N>, log_density: T) {
        let has_changed = (log_density - self.log_density).abs() > T::of(CHANGE + N as f64);
        self.found = 0;
        for (index, (row, first)) in whole.scale.rows.iter().zip(&mut self.widths).enumerate().rev()
        {
            let width = row.iter().fold(T::ZERO, |width, entry| width.at_least(entry.abs()));
            if has_changed {
                (*first, self.log_density) = (width, log_density);
            } else if width > T::of(GROWTH) * *first {
                self.found = index as u16 + 1;
            }
        }
    }
}
