//! The normal distribution cut to an interval.

use super::{
    TRIES, Variate, is_positive, log_chance, log_density, require, standard_normal,
    uniform::fine_unit, unit,
};
use crate::{Error, Float, Rng, math};
use core::f64::consts::FRAC_1_SQRT_2;

/// A normal distribution cut to the interval from `low` to `high`, and scaled to a mass of 1.
///
/// Draws follow Robert (1995), "Simulation of truncated normal variables". In a tail they are
/// measured from the nearer bound, so they stay fast and accurate however far away the mean is.
///
/// ```
/// use chainless::variate::{TruncatedNormal, Variate, generator};
///
/// let x = TruncatedNormal::new(0.0_f32, 1.0, 35.0, f32::INFINITY)?.sample(&mut generator(1));
/// assert!((35.0..36.0).contains(&x));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct TruncatedNormal<T> {
    mean: T,
    sd: T,
    low: T,
    high: T,
}

impl<T: Float> TruncatedNormal<T> {
    /// `mean` and `sd` are those before the cut. Either bound may be infinite.
    #[inline]
    pub fn new(mean: T, sd: T, low: T, high: T) -> Result<Self, Error> {
        require(mean.is_finite(), "the truncated normal mean must be finite")?;
        require(is_positive(sd), "the truncated normal sd must be positive and finite")?;
        require(low < high, "the truncated normal's lower bound must be below its upper")?;
        let normal = Self { mean, sd, low, high };
        require(
            normal.gap().is_finite() && normal.width() > T::ZERO,
            "the truncated normal's sd is too small or too large for its bounds",
        )?;
        Ok(normal)
    }
}

impl<T: Float> Variate for TruncatedNormal<T> {
    type Value = T;
    type Float = T;

    #[inline]
    fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> T {
        let (peak, gap, width) = (self.peak(), self.gap(), self.width());
        let draw = (0..TRIES).find_map(|_| {
            if gap > T::ZERO {
                let inwards = if peak > self.mean { self.sd } else { -self.sd };
                try_tail(rng, gap, width).map(|depth| peak + inwards * depth)
            } else if width < T::of(2.5) {
                let x = self.low + (self.high - self.low) * unit(rng);
                log_chance(rng, self.ln_height(x)).then_some(x)
            } else {
                let x = self.mean + self.sd * standard_normal(rng);
                self.contains(x).then_some(x)
            }
        });
        draw.unwrap_or(peak).at_least(self.low).at_most(self.high)
    }

    #[inline]
    fn log_density(&self, &x: &T) -> T {
        log_density::within(self.contains(x), || {
            self.ln_height(x) - math::ln(self.sd) - math::ln(self.mass())
        })
    }
}

impl<T: Float> TruncatedNormal<T> {
    fn contains(&self, x: T) -> bool {
        self.low <= x && x <= self.high
    }

    /// The point of the interval nearest to the mean.
    fn peak(&self) -> T {
        self.mean.at_least(self.low).at_most(self.high)
    }

    /// The distance from the mean to the interval, in standard deviations.
    fn gap(&self) -> T {
        (self.peak() - self.mean).abs() / self.sd
    }

    /// The length of the interval, in standard deviations.
    fn width(&self) -> T {
        (self.high - self.low) / self.sd
    }

    /// ln of the density at x over that at the peak.
    fn ln_height(&self, x: T) -> T {
        ln_fall(self.gap(), (x - self.peak()).abs() / self.sd)
    }

    /// The area under the curve, with a height of 1 at the peak and standard deviations across.
    fn mass(&self) -> T {
        let (gap, width) = (self.gap(), self.width());
        let height = |depth| math::exp(ln_fall(gap, depth));
        if gap == T::ZERO {
            let erf = |x: T| math::erf((x - self.mean) / self.sd * T::of(FRAC_1_SQRT_2));
            (erf(self.high) - erf(self.low)) * T::of(1.253_314_137_315_500_3) // √(π/2)
        } else if width * (gap + T::ONE) < T::of(if T::IS_F32 { 0.2 } else { 0.003 }) {
            // The two tails would cancel, and Simpson's rule is exact enough.
            (T::ONE + T::of(4.0) * height(T::of(0.5) * width) + height(width)) * width / T::of(6.0)
        } else {
            math::mills_ratio(gap) - math::mills_ratio(gap + width) * height(width)
        }
    }
}

/// How far the standard normal's log-density falls from `gap` to `gap + depth`.
fn ln_fall<T: Float>(gap: T, depth: T) -> T {
    -depth * (gap + T::of(0.5) * depth)
}

/// One try at a standard normal's depth beyond `gap`, from an exponential cut to `width`.
fn try_tail<T: Float>(rng: &mut (impl Rng + ?Sized), gap: T, width: T) -> Option<T> {
    let half_gap = T::of(0.5) * gap;
    let rate = half_gap + math::hypot(half_gap, T::ONE);
    let depth = -math::ln_1p(fine_unit::<T>(rng) * math::exp_m1(-rate * width)) / rate;
    let miss = depth - T::ONE / rate;
    log_chance(rng, T::of(-0.5) * miss * miss).then_some(depth)
}
