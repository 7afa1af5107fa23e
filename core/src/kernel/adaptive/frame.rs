//! A centre and a shape: the coordinates in which a posterior looks like a unit ball.

use super::Shape;
use super::compact;
use crate::kernel::{Candidate, Outcome, Point};
use crate::matrix::Cholesky;
use crate::{Float, Rng, Target, math};

#[derive(Clone, Debug)]
pub(crate) struct Frame<T, const N: usize, L = Cholesky<T, N>> {
    pub(crate) centre: [T; N],
    pub(crate) shape: L,
}

impl<T: Float, const N: usize, L: Shape<T, N>> Frame<T, N, L> {
    pub(crate) const ZERO: Self = Self { centre: [T::ZERO; N], shape: L::ZERO };

    /// Where `x` lies in this frame.
    fn whiten(&self, x: &[T; N]) -> [T; N] {
        self.shape.whiten(&core::array::from_fn(|i| x[i] - self.centre[i]))
    }

    /// Whether the frame has stopped being of use at `x`: its ridge has grown without end, or new data
    /// has left `x` far outside it.
    pub(crate) fn has_failed(&self, x: &[T; N], new_data: bool) -> bool {
        self.shape.is_too_thin()
            || new_data && squared_length(&self.whiten(x)) > T::from_u32(30 + 4 * N as u32)
    }

    /// A random place about `reach` widths from `x` along each axis.
    pub(crate) fn leap(&self, x: &[T; N], reach: T, rng: &mut impl Rng) -> [T; N] {
        shifted(x, reach, &self.shape.colour(&compact::normals(rng)))
    }

    /// A random-walk step, `scale` times as long as is best for a Gaussian of this shape.
    pub(crate) fn walk(
        &self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
        scale: T,
        rng: &mut impl Rng,
    ) -> Outcome {
        let reach = scale * (T::of(2.38) / math::sqrt(T::from_u32(N as u32)));
        let position = self.leap(point.position(), reach, rng);
        compact::offer(Candidate::new(position, target), T::ZERO, point, target, rng)
    }

    pub(crate) fn enlarge(&mut self, factor: T) {
        (0..N).for_each(|column| self.shape.stretch(column, |_| factor));
    }

    /// Takes a natural-gradient step on the likelihood of `x`, or away from it if `rate` is negative,
    /// for a Student-t distribution with `dof` degrees of freedom.
    pub(crate) fn learn(&mut self, x: &[T; N], rate: T, dof: T) {
        let z = self.whiten(x);
        if let Some((decay, gain)) = pace::<T, N>(squared_length(&z), rate, dof) {
            let offset = self.shape.pull(&z, gain, decay);
            self.centre = shifted(&self.centre, gain, &offset);
        }
    }
}

/// The share of itself that a frame gives up for a draw at this squared `distance`, and the share
/// that the draw gets. A Student-t fit gives far draws less.
#[inline(always)]
pub(super) fn pace<T: Float, const N: usize>(distance: T, rate: T, dof: T) -> Option<(T, T)> {
    let weight = (dof + T::from_u32(N as u32)) / (dof + distance);
    // No one draw may change a variance by more than half, which also keeps it positive.
    let change = rate.abs() * (weight * distance).at_least(T::ONE);
    let rate = rate / (T::of(2.0) * change).at_least(T::ONE);
    distance.is_finite().then_some((rate, rate * weight))
}

pub(crate) fn squared_length<T: Float, const N: usize>(z: &[T; N]) -> T {
    z.iter().map(|&z| z * z).sum()
}

/// `x` + `amount` · `direction`.
pub(crate) fn shifted<T: Float, const N: usize>(
    x: &[T; N],
    amount: T,
    direction: &[T; N],
) -> [T; N] {
    core::array::from_fn(|i| x[i] + amount * direction[i])
}
