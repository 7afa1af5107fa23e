//! The chain rule from the user's units to unconstrained coordinates.

use super::bijector::{Bijector, Map, squash_slopes};
use super::{Constraint, Unconstrained};
use crate::Float;
use crate::target::Gradient;

impl<D, T, const N: usize> Gradient<[T; N]> for Unconstrained<'_, D, T, N>
where
    D: Gradient<[T; N], Float = T>,
    T: Float,
{
    #[inline]
    fn log_density_and_gradient(&mut self, u: &[T; N]) -> (T, [T; N]) {
        let (x, log_jacobian) = self.bijector.constrain(u);
        if log_jacobian > T::NEG_INFINITY {
            let seen = self.bijector.wrapped(x);
            let (log_density, mut gradient) = self.target.log_density_and_gradient(&seen);
            pull_back(self.bijector, u, &x, &mut gradient);
            (log_density + log_jacobian, gradient)
        } else {
            (T::NEG_INFINITY, [T::ZERO; N])
        }
    }

    #[inline]
    fn wrap(&mut self, u: &mut [T; N]) {
        self.bijector.keep_in_windows(u);
    }
}

/// Turns a gradient by the values `x` into one by the unconstrained coordinates `u`, and adds the
/// log-Jacobian's. It runs backwards, since a coordinate also moves those that come after it.
#[inline]
fn pull_back<T: Float, const N: usize>(
    bijector: &Bijector<T, N>,
    u: &[T; N],
    x: &[T; N],
    gradient: &mut [T; N],
) {
    // The derivative by the coordinates that rest on this one in an ordered run.
    let mut carried = T::ZERO;
    let mut shares = LaterShares::NONE;
    for i in (0..N).rev() {
        let slope = gradient[i] + core::mem::replace(&mut carried, T::ZERO);
        gradient[i] = match bijector.constraints[i] {
            _ if bijector.maps[i] == Map::Identity => slope,
            _ if let Map::Linear(factor) = bijector.maps[i] => slope * factor,
            Constraint::Free | Constraint::Periodic(..) => slope,
            Constraint::Positive => slope * x[i] + T::ONE,
            Constraint::Above(bound) | Constraint::Below(bound) => slope * (x[i] - bound) + T::ONE,
            Constraint::Between(low, high) => {
                let (factor, tilt) = squash_slopes(x[i], low, high);
                slope * factor + tilt
            }
            Constraint::AbovePrevious => {
                carried = slope;
                slope * (x[i] - x[i.saturating_sub(1)]) + T::ONE
            }
            // The last share's unconstrained coordinate is a spare standard normal.
            Constraint::Simplex(length) => shares.add(x[i], slope, length).unwrap_or(-u[i]),
        };
    }
}

/// Totals over the shares of a simplex that come after the present one.
struct LaterShares<T> {
    count: u16,
    sum: T,
    /// Of each share times the derivative by it.
    moment: T,
}

impl<T: Float> LaterShares<T> {
    const NONE: Self = Self { count: 0, sum: T::ZERO, moment: T::ZERO };

    /// Takes in a share, and gives the derivative by its logit unless it is the last.
    fn add(&mut self, share: T, slope: T, length: u16) -> Option<T> {
        self.count += 1;
        self.sum += share;
        self.moment += share * slope;
        let spread = self.moment + T::from_u32(self.count.into());
        let by_logit = (self.count > 1).then(|| share * slope + T::ONE - share / self.sum * spread);
        if self.count >= length {
            *self = Self::NONE;
        }
        by_logit
    }
}
