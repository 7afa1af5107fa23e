//! The two methods that Poisson and binomial draws share.

use super::{TRIES, uniform::fine_unit, unit};
use crate::{Float, Rng, math};

/// Below this mean, counts are drawn by [`invert`]; from it on, under a [`Hat`].
pub(super) const SMALL_MEAN: f64 = 10.0;

/// The largest mean for which every likely count is exact in both `T` and `u32`.
pub(super) const fn limit<T: Float>() -> u32 {
    if T::IS_F32 { 10_000_000 } else { 1_000_000_000 }
}

/// Inverts the distribution function, given P(0) and `ratio(k)` = P(k) / P(k − 1).
pub(super) fn invert<T: Float>(
    rng: &mut (impl Rng + ?Sized),
    zero: T,
    ratio: impl Fn(u32) -> T,
) -> u32 {
    for _ in 0..TRIES {
        let (mut rest, mut probability) = (fine_unit::<T>(rng), zero);
        // Rounding can leave a sliver of the unit interval to no count; then draw again.
        for k in 0..64 {
            if rest < probability {
                return k;
            }
            rest -= probability;
            probability *= ratio(k + 1);
        }
    }
    0
}

/// Hörmann's transformed rejection: a uniform u within ±½ proposes the count
/// ⌊(2a / (½ − |u|) + b) u + mean + shift⌋.
pub(super) struct Hat<T> {
    pub a: T,
    pub b: T,
    pub mean: T,
    pub shift: T,
    /// The factor that lifts the proposal's density above the weights.
    pub height: T,
    /// A chance of acceptance that every central u exceeds.
    pub squeeze: T,
}

impl<T: Float> Hat<T> {
    pub fn sample(&self, rng: &mut (impl Rng + ?Sized), ln_weight: impl Fn(u32) -> T) -> u32 {
        // The whole part is added last, so that a large mean cannot round the fraction away.
        let whole = math::floor(self.mean);
        let fraction = self.mean - whole + self.shift;
        for _ in 0..TRIES {
            let u = unit::<T>(rng) - T::of(0.5);
            let v = fine_unit::<T>(rng);
            let margin = T::of(0.5) - u.abs();
            let stretch = self.a / margin;
            let count = whole + math::floor((stretch + stretch + self.b) * u + fraction);
            let k = count.to_u32();
            let ln_hat = || math::ln(v * self.height / (stretch / margin + self.b));
            if count >= T::ZERO
                && ((margin >= T::of(0.07) && v <= self.squeeze) || ln_hat() <= ln_weight(k))
            {
                return k;
            }
        }
        whole.to_u32()
    }
}
