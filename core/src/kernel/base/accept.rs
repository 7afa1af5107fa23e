//! The one Metropolis–Hastings accept rule.
//!
//! It makes the flow of probability from x to y equal that from y to x, and so leaves the target
//! invariant. Source: Hastings (1970), "Monte Carlo sampling methods using Markov chains and their
//! applications".

use super::{Events, Outcome, Point};
use crate::{Float, Rng, Target, variate};

/// A proposed position with its log-density, ready to be accepted or rejected.
///
/// ```
/// use chainless::kernel::{Candidate, Outcome, Point};
///
/// let mut target = |x: &f32| -x * x;
/// let mut rng = chainless::variate::generator(1);
/// let mut point = Point::new(3.0);
/// let uphill = Candidate::new(1.0, &mut target);
/// assert_eq!(uphill.offer(&mut point, &mut target, 0.0, &mut rng), Outcome::ACCEPTED);
/// assert_eq!(*point.position(), 1.0);
/// ```
#[derive(Clone, Debug)]
pub struct Candidate<S, T> {
    position: S,
    log_density: T,
}

impl<S, T: Float> Candidate<S, T> {
    /// Evaluates the target at a proposed position.
    #[inline]
    pub fn new(position: S, target: &mut impl Target<S, Float = T>) -> Self {
        Self { log_density: target.log_density(&position), position }
    }

    /// The log-density at the proposed position.
    #[inline]
    pub fn log_density(&self) -> T {
        self.log_density
    }

    /// Moves `point` from x to this position y with probability min(1, p(y) q(y, x) / (p(x) q(x, y))).
    ///
    /// `log_hastings` is ln q(y, x) − ln q(x, y), where q(x, y) is the density of proposing y
    /// from x; it is 0 for a symmetric proposal. A density that is not finite is rejected.
    #[cfg_attr(target_os = "none", inline)]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn offer(
        self,
        point: &mut Point<S>,
        target: &mut impl Target<S, Float = T>,
        log_hastings: T,
        rng: &mut (impl Rng + ?Sized),
    ) -> Outcome {
        let log_ratio = self.log_density - point.log_density(target) + log_hastings;
        self.decide(point, log_ratio, rng)
    }

    /// The rule itself. It is apart from the target so that one copy serves every kind of target.
    // In firmware a shared copy saves flash. On a host, a call would add a fifth to a walk's step.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn decide(self, point: &mut Point<S>, log_ratio: T, rng: &mut (impl Rng + ?Sized)) -> Outcome {
        if variate::log_chance(rng, log_ratio) && self.log_density < T::INFINITY {
            point.move_to(self.position, self.log_density);
            Outcome::ACCEPTED
        } else if self.log_density.is_nan() {
            Outcome::REJECTED.with(Events::NAN)
        } else if self.log_density == T::INFINITY {
            Outcome::REJECTED.with(Events::INFINITE)
        } else {
            Outcome::REJECTED
        }
    }
}
