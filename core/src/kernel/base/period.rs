//! How chains agree on the period in which to report an angle.

use crate::Float;
use crate::float::AnyFloat;

/// Carries the first chain's window for one periodic coordinate to the other chains.
///
/// [`Chain::align`](crate::Chain::align) sends it to each chain in turn. Only
/// [`Constrained`](crate::kernel::Constrained) reads it.
#[derive(Debug)]
pub struct SharedPeriod {
    /// Which periodic coordinate it is about, counting through the whole kernel.
    coordinate: u32,
    /// How many of them the present chain has shown.
    seen: u32,
    window: Option<[AnyFloat; 2]>,
}

impl SharedPeriod {
    pub(crate) fn about(coordinate: u32) -> Self {
        Self { coordinate, seen: 0, window: None }
    }

    /// Gets ready for the next chain.
    pub(crate) fn rewind(&mut self) {
        self.seen = 0;
    }

    /// Whether any chain had such a coordinate.
    pub(crate) fn was_found(&self) -> bool {
        self.window.is_some()
    }

    /// Is shown each periodic coordinate's window in turn. For the one that it is about, it gives
    /// the window of the first chain.
    pub(crate) fn exchange<T: Float>(&mut self, own: [T; 2]) -> Option<[T; 2]> {
        let is_wanted = self.seen == self.coordinate;
        self.seen = self.seen.wrapping_add(1);
        if !is_wanted {
            return None;
        }
        let [centre, spread] = *self.window.get_or_insert(own.map(T::into_any));
        Some([T::from_any(centre)?, T::from_any(spread)?])
    }
}
