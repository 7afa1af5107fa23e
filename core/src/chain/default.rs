//! Chains with the default kernel and generator.

use super::Chain;
use crate::kernel::{Auto, Constrained, Constraint};
use crate::{Error, Float, Target, variate};

/// The type that [`Chain::new`] gives, for where it must be named.
///
/// ```
/// use chainless::{Chain, chain::DefaultChain, kernel::Auto};
///
/// type Density = fn(&[f32; 2]) -> f32;
/// const IDLE: DefaultChain<Density, f32, 2> =
///     Chain::idle(|x| -x[0].abs() - x[1].abs(), [0.0; 2], Auto::new());
/// ```
pub type DefaultChain<D, T, const N: usize> = Chain<D, [T; N], Auto<T, N>>;

/// The type that [`Chain::constrained`] gives, for where it must be named.
pub type ConstrainedChain<D, T, const N: usize> = Chain<D, [T; N], Constrained<Auto<T, N>, T, N>>;

impl<D: Target<[T; N], Float = T>, T: Float, const N: usize> DefaultChain<D, T, N> {
    /// A chain with the [default kernel](Auto), which needs no tuning and no gradient.
    ///
    /// The log-density must be finite at `start`. Warm the chain up for 2,500 N steps.
    ///
    /// ```
    /// use chainless::Chain;
    ///
    /// let mut chain = Chain::new(|x: &[f64; 1]| -(x[0] - 1e6).abs(), [0.0], 42)?;
    /// chain.warm_up(2_500);
    /// assert!((chain.position()[0] - 1e6).abs() < 20.0);
    /// # Ok::<(), chainless::Error>(())
    /// ```
    pub fn new(target: D, start: [T; N], seed: u64) -> Result<Self, Error> {
        Self::with_kernel(target, start, Auto::new(), variate::generator(seed))
    }
}

impl<D: Target<[T; N], Float = T>, T: Float, const N: usize> ConstrainedChain<D, T, N> {
    /// A chain with the default kernel and a [`Constraint`] on each parameter.
    ///
    /// The density, the start and the draws are all in your own units.
    ///
    /// ```
    /// use chainless::{Chain, Constraint::Between, Summary, math::ln};
    ///
    /// // Two failures in ten trials.
    /// let log_density = |&[p]: &[f32; 1]| 2.0 * ln(p) + 8.0 * ln(1.0 - p);
    /// let mut chain = Chain::constrained(log_density, [0.5], [Between(0.0, 1.0)], 42)?;
    /// chain.warm_up(2_500);
    /// let mut summary = Summary::new();
    /// chain.sample(5_000, &mut summary);
    /// assert!((summary.estimate(0)?.mean - 0.25).abs() < 0.01);
    /// # Ok::<(), chainless::Error>(())
    /// ```
    pub fn constrained(
        target: D,
        start: [T; N],
        constraints: [Constraint<T>; N],
        seed: u64,
    ) -> Result<Self, Error> {
        let kernel = Constrained::new(constraints, Auto::new());
        Self::with_kernel(target, start, kernel, variate::generator(seed))
    }
}
