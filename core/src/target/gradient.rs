//! Targets that also give their gradient.

use super::Target;
use crate::Float;

/// A [`Target`] that also gives its gradient, as the [Hamiltonian](crate::kernel::Hamiltonian)
/// kernels need.
///
/// Wrap a closure in [`WithGradient`]. Implement the trait on a struct when the data will change,
/// or when the chain's type must be named.
///
/// ```
/// use chainless::{Target, target::Gradient};
///
/// /// A level, read once with noise of sd 1.
/// struct Level {
///     reading: f32,
/// }
///
/// impl Target<[f32; 1]> for Level {
///     type Float = f32;
///
///     fn log_density(&mut self, state: &[f32; 1]) -> f32 {
///         self.log_density_and_gradient(state).0
///     }
/// }
///
/// impl Gradient<[f32; 1]> for Level {
///     fn log_density_and_gradient(&mut self, &[level]: &[f32; 1]) -> (f32, [f32; 1]) {
///         let residual = self.reading - level;
///         (-0.5 * residual * residual, [residual])
///     }
/// }
/// assert_eq!(Level { reading: 2.0 }.log_density_and_gradient(&[0.0]), (-2.0, [2.0]));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not give a gradient over `{S}`",
    note = "wrap a closure that returns `(log_density, gradient)` in `WithGradient`, or implement `Gradient` on a struct"
)]
pub trait Gradient<S>: Target<S> {
    /// The value of [`log_density`](Target::log_density), and its derivative by each number in
    /// `state`, laid out as a state.
    ///
    /// Only the part that a Hamiltonian kernel moves is read. Where the density is not finite the
    /// gradient may be anything, such as zeros or NaN, that is the same each time.
    fn log_density_and_gradient(&mut self, state: &S) -> (Self::Float, S);

    /// Moves any angle that has run off one end of its range back in at the other, so that
    /// trajectories can go round. A [`Periodic`](crate::Constraint::Periodic) constraint does this
    /// for you.
    #[inline]
    fn wrap(&mut self, state: &mut S) {
        let _ = state;
    }
}

/// Makes a target of a closure or function that returns the log-density and its gradient.
///
/// ```
/// use chainless::{Target, target::WithGradient};
///
/// let mut target = WithGradient(|&[x, y]: &[f32; 2]| (-0.5 * (x * x + y * y), [-x, -y]));
/// assert_eq!(target.log_density(&[0.0, 2.0]), -2.0);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct WithGradient<F>(pub F);

impl<S, T: Float, F: FnMut(&S) -> (T, S)> Target<S> for WithGradient<F> {
    type Float = T;

    #[inline]
    fn log_density(&mut self, state: &S) -> T {
        self.0(state).0
    }
}

impl<S, T: Float, F: FnMut(&S) -> (T, S)> Gradient<S> for WithGradient<F> {
    #[inline]
    fn log_density_and_gradient(&mut self, state: &S) -> (T, S) {
        self.0(state)
    }
}
