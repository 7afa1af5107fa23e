//! Noticing a tail that the independence sampler cannot be trusted to cover.
//!
//! Such a sampler mixes as fast as its largest importance weight allows (Mengersen and Tweedie 1996,
//! "Rates of convergence of the Hastings and Metropolis algorithms"). Where a thin ridge runs on past
//! the last component the weights are huge, so the chain only creeps along it, and most runs leave its
//! far end out. A run that meets the start of such a tail must not be answered.

use crate::kernel::adapt::mixture::{MixtureFit, Transition, Weighted};
use crate::{Float, math, stored};

/// No smaller excess log-weight counts: a chain leaves such a place within a dozen steps.
const LEAST_EXCESS: f64 = 2.5;
/// A shorter run is judged as if it had this many more draws, the length that the docs advise.
const USUAL_DRAWS: f64 = 20_000.0;
/// Where other kernels move the point, the weights also vary with the rest of the state, and an excess
/// counts from this many mean deviations above their mean. For a normal that is 2.4 sd.
const SHARED_DEVIATIONS: f64 = 3.0;
/// Those means give the nth draw a weight of n to one less than this power, and so forget the climb.
const SHARED_GAIN: f64 = 4.0;

#[derive(Clone, Debug)]
pub(crate) struct TailCheck<T> {
    /// Draws since warm-up.
    draws: u32,
    /// The mean of the log-weights in warm-up, and their mean deviation from it.
    mean: T,
    deviation: T,
    /// Whether the latest draw went into such a tail.
    pub is_in_tail: bool,
}

stored!(impl[T: Float] TailCheck<T> as "tail check" { draws, mean, deviation, is_in_tail });

impl<T: Float> TailCheck<T> {
    pub const IDLE: Self = Self { draws: 0, mean: T::ZERO, deviation: T::ZERO, is_in_tail: false };
    /// For weights of which nothing is known.
    pub const UNKNOWN: Self = Self { mean: T::NAN, ..Self::IDLE };

    /// Follows a step of warm-up, which may have changed the mixture.
    pub fn restart(&mut self) {
        (self.draws, self.is_in_tail) = (0, false);
    }

    /// Follows a change to the target's constant.
    pub fn forget_mean(&mut self) {
        self.mean = T::NAN;
    }

    /// Learns from a draw of warm-up, at this `age`.
    pub fn learn(&mut self, log_weight: T, age: u32) {
        let rate = T::of(SHARED_GAIN) / (T::from_u32(age) + T::of(SHARED_GAIN));
        match log_weight - self.mean {
            gap if gap.is_finite() => {
                self.mean += rate * gap;
                self.deviation += rate * (gap.abs() - self.deviation);
            }
            _ => self.mean = log_weight,
        }
    }

    /// Judges a step of sampling.
    pub fn observe<const N: usize>(
        &mut self,
        step: &Transition<T, N>,
        fit: &MixtureFit<T, N>,
        is_shared: bool,
    ) {
        self.draws = self.draws.saturating_add(1);
        self.is_in_tail = if is_shared {
            // Another kernel, or a swap, may bring the chain anywhere. It will also take it away.
            let usual = self.mean + T::of(SHARED_DEVIATIONS) * self.deviation;
            let is_in_tail = |end: &Weighted<T, N>| self.is_tail(end, end.log_weight - usual, fit);
            is_in_tail(step.end()) && !is_in_tail(&step.from)
        } else {
            self.is_tail(&step.from, fit.excess(step.from.log_weight), fit)
        };
    }

    /// Whether the body underrates a place on the outskirts by this `excess`, and the defensive
    /// component does so by more than a run of this length can make up for.
    fn is_tail<const N: usize>(
        &self,
        place: &Weighted<T, N>,
        excess: T,
        fit: &MixtureFit<T, N>,
    ) -> bool {
        // Log-weights vary more in more dimensions. Fitted.
        let allowance = T::of(0.5 * N as f64 - 3.7);
        // The neck of a funnel is underrated too, but is near enough for local moves to cover. This
        // squared distance in the defensive component is about 1.7 of the posterior's sds. Fitted.
        let outskirts = T::of(1.6 * N as f64 - 0.7);
        let proposals =
            || place.density.defensive_share() * (T::from_u32(self.draws) + T::of(USUAL_DRAWS));
        excess > T::of(LEAST_EXCESS)
            && math::exp(excess - allowance) > proposals()
            && fit.mixture().defensive().map.squared_distance(&place.position) > outskirts
    }
}
