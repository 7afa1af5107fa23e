//! The scales in which the motion is simulated, and how a move improves them.

use super::leapfrog::dot;
use crate::Float;
use crate::kernel::adaptive::Shape;
use crate::kernel::adaptive::shape::Factor;
use crate::matrix::Cholesky;

/// A [`Shape`] L whose L Lᵀ is the inverse mass: a dense [`Cholesky`], or an array of N scales.
///
/// A dense metric removes correlations, at about N² operations a leapfrog step.
///
/// ```
/// use chainless::kernel::Hmc;
///
/// let (dense, diagonal): (Hmc<f32, 64>, Hmc<f32, 64, 256, [f32; 64]>) = Default::default();
/// assert!(size_of_val(&dense) > 10 * size_of_val(&diagonal));
/// ```
pub trait Metric<T, const N: usize>: Shape<T, N> + sealed::Mass<T, N> {}

impl<T: Float, const N: usize> Metric<T, N> for Cholesky<T, N> {}
impl<T: Float, const N: usize> Metric<T, N> for [T; N] {}

mod sealed {
    pub trait Mass<T, const N: usize> {
        /// Adds `time` · L p to a position: the drift of a whitened momentum.
        fn drift(&self, position: &mut [T; N], momentum: &[T; N], time: T);

        /// Lᵀ g: a gradient in whitened coordinates.
        fn force(&self, gradient: &[T; N]) -> [T; N];

        /// Widens along a whitened `jump`, and narrows along the `kick` by which it changed the force.
        ///
        /// The two balance, on average, at the metric that brings the posterior nearest to a unit
        /// normal in Fisher divergence. For a Gaussian they then cancel at every move, so there is
        /// no noise to average away; and as both are differences, no centre need be known.
        fn balance(&mut self, jump: &[T; N], kick: &[T; N], gain: T);
    }
}

/// The length of a row of a triangle, with a 0 more if that makes whole pairs, which vectorise.
#[inline(always)]
fn paired<const N: usize>(row: usize) -> usize {
    N.min((row | 1) + 1)
}

/// The gain, lowered if need be so that no one move changes a variance by more than half.
fn limited<T: Float>(gain: T, squares: T) -> T {
    gain / (T::of(2.0) * gain * squares).at_least(T::ONE)
}

#[expect(clippy::needless_range_loop, reason = "constant ranges unroll into a triangle")]
impl<T: Float, const N: usize> sealed::Mass<T, N> for Cholesky<T, N> {
    #[inline(always)]
    fn drift(&self, position: &mut [T; N], momentum: &[T; N], time: T) {
        for i in 0..N {
            let mut sums = [-T::ZERO; 2];
            for j in 0..paired::<N>(i) {
                sums[j % 2] += self.rows[i][j] * momentum[j];
            }
            position[i] += time * (sums[0] + sums[1]);
        }
    }

    #[inline(always)]
    fn force(&self, gradient: &[T; N]) -> [T; N] {
        let mut force = [-T::ZERO; N];
        for i in 0..N {
            for j in 0..paired::<N>(i) {
                force[j] += self.rows[i][j] * gradient[i];
            }
        }
        force
    }

    fn balance(&mut self, jump: &[T; N], kick: &[T; N], gain: T) {
        let gain = limited(gain, dot(jump, jump).at_least(dot(kick, kick)));
        for (direction, gain) in [(jump, gain), (kick, -gain)] {
            self.pull(direction, gain, T::ZERO);
        }
    }
}

impl<T: Float, const N: usize> sealed::Mass<T, N> for [T; N] {
    #[inline(always)]
    fn drift(&self, position: &mut [T; N], momentum: &[T; N], time: T) {
        for i in 0..N {
            position[i] += time * self[i] * momentum[i];
        }
    }

    #[inline(always)]
    fn force(&self, gradient: &[T; N]) -> [T; N] {
        let mut force = *gradient;
        for i in 0..N {
            force[i] *= self[i];
        }
        force
    }

    fn balance(&mut self, jump: &[T; N], kick: &[T; N], gain: T) {
        for i in 0..N {
            // One steep side makes the kicks large, and would starve the long side of a skewed axis.
            // Against −jump · kick alone the scale would be the sd, so this goes halfway to that.
            let (out, back) = (jump[i] * jump[i], T::of(0.5) * kick[i] * (kick[i] - jump[i]));
            self[i] *= T::ONE + T::of(0.5) * limited(gain, out.at_least(back)) * (out - back);
        }
    }
}
