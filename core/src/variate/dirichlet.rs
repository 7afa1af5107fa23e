//! The Dirichlet distribution.

use super::gamma::{gamma_of_any_shape, ln_gamma_draw};
use super::{Variate, is_positive, keep_positive, log_density, require};
use crate::{Error, Float, Rng, math};

/// The distribution of N shares that sum to 1, with density proportional to Π xᵢ^(aᵢ − 1).
///
/// A draw is N gamma draws over their sum (Devroye, 1986, "Non-uniform random variate generation",
/// XI.4), in logarithms so that tiny concentrations work. No share is 0.
///
/// ```
/// use chainless::variate::{Dirichlet, Variate, generator};
///
/// let shares = Dirichlet::new([1.0_f32, 2.0, 3.0])?.sample(&mut generator(1));
/// assert!((shares.iter().sum::<f32>() - 1.0).abs() < 1e-6);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Dirichlet<T, const N: usize> {
    concentrations: [T; N],
}

impl<T: Float, const N: usize> Dirichlet<T, N> {
    /// The mean shares are in proportion to the concentrations.
    #[inline]
    pub fn new(concentrations: [T; N]) -> Result<Self, Error> {
        const { assert!(N > 0, "a Dirichlet distribution needs at least one share") };
        let valid = concentrations.into_iter().all(is_positive)
            && is_positive::<T>(concentrations.into_iter().sum());
        require(valid, "the Dirichlet concentrations must be positive, with a finite sum")?;
        Ok(Self { concentrations })
    }
}

impl<T: Float, const N: usize> Variate for Dirichlet<T, N> {
    type Value = [T; N];
    type Float = T;

    #[inline]
    fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> [T; N] {
        let largest = |all: [T; N]| all.into_iter().fold(T::NEG_INFINITY, T::at_least);
        let mut weights = self.concentrations;
        if (T::ONE..T::of(1e30)).contains(&largest(weights)) {
            for weight in &mut weights {
                *weight = gamma_of_any_shape(rng, *weight);
            }
        } else {
            // The sum of the gamma draws could underflow or overflow, but their logarithms cannot.
            let logs = weights.map(|shape| ln_gamma_draw(rng, shape));
            let highest = largest(logs);
            weights = logs.map(|log| math::exp(log - highest));
        }
        let total: T = weights.into_iter().sum();
        weights.map(|weight| keep_positive(weight / total))
    }

    #[inline]
    fn log_density(&self, x: &[T; N]) -> T {
        log_density::dirichlet(x, &self.concentrations)
    }
}
