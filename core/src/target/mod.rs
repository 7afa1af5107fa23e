//! The distribution to sample: a log-density, and the data behind it.

mod disperse;
mod gradient;
mod split;
pub(crate) mod tempered;
pub use disperse::disperse;
pub use gradient::{Gradient, WithGradient};
pub use split::Split;

use crate::{Float, Rng};

/// An unnormalised log-density over states of type `S`.
///
/// Any closure from `&S` to a float is a target. Implement the trait on a struct when the data
/// will change, or when the chain's type must be named, as in a `static`.
///
/// ```
/// use chainless::Target;
///
/// /// A level, read four times with noise of sd 1.
/// struct Level {
///     readings: [f32; 4],
/// }
///
/// impl Target<[f32; 1]> for Level {
///     type Float = f32;
///
///     fn log_density(&mut self, &[level]: &[f32; 1]) -> f32 {
///         self.readings.iter().map(|y| -0.5 * (y - level) * (y - level)).sum()
///     }
/// }
/// assert_eq!(Level { readings: [1.0; 4] }.log_density(&[0.0]), -2.0);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a log-density over `{S}`",
    label = "this needs a log-density",
    note = "a closure must borrow a state like the start and return the same float type, as in `|x: &[f32; 2]| -> f32`; a struct must implement `Target`",
    note = "wrap a closure that returns `(log_density, gradient)` in `WithGradient`; the gradient has the state's type",
    note = "only `Gibbs` takes plain data and only `FiniteState` a table of weights, and neither does inside `Tempering`"
)]
pub trait Target<S> {
    /// `f32` or `f64`.
    type Float: Float;

    /// The log of the density at `state`, up to a constant; −∞ where the state is impossible.
    ///
    /// The same state must give the same value until the chain's
    /// [`update_target`](crate::Chain::update_target) is called.
    fn log_density(&mut self, state: &S) -> Self::Float;

    /// The log-prior and the log-likelihood at `state`, whose sum is the log-density.
    ///
    /// Tempering flattens only the likelihood. By default the whole density counts as likelihood.
    #[inline]
    fn log_prior_and_likelihood(&mut self, state: &S) -> (Self::Float, Self::Float) {
        (Self::Float::ZERO, self.log_density(state))
    }

    /// Moves `state` to a random plausible place, such as a draw from the prior, and returns
    /// `true`. Warm-up looks for other modes from such places.
    ///
    /// By default no such region is known, and this returns `false`.
    fn scatter(&mut self, state: &mut S, rng: &mut dyn Rng) -> bool {
        let _ = (state, rng);
        false
    }
}

#[diagnostic::do_not_recommend]
impl<S, T: Float, F: FnMut(&S) -> T> Target<S> for F {
    type Float = T;

    #[inline]
    fn log_density(&mut self, state: &S) -> T {
        self(state)
    }
}
