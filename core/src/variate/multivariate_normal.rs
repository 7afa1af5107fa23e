//! The multivariate normal distribution.

use super::{Variate, log_density, require, standard_normals};
use crate::math::HALF_LN_TAU;
use crate::matrix::Cholesky;
use crate::{Error, Float, Rng};

/// Correlated normals, with density proportional to exp(−(x − mean)ᵀ Σ⁻¹ (x − mean) / 2).
///
/// Draws go through a Cholesky factor of the covariance Σ or of the precision Σ⁻¹, so neither is
/// inverted (Rue, 2001, "Fast sampling of Gaussian Markov random fields").
///
/// ```
/// use chainless::variate::{MultivariateNormal, Variate, generator};
///
/// let pair = MultivariateNormal::from_covariance([0.0_f32; 2], &[[1.0, 0.99], [0.99, 1.0]])?;
/// let [x, y] = pair.sample(&mut generator(1));
/// assert!((x - y).abs() < 1.0);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct MultivariateNormal<T, const N: usize> {
    mean: [T; N],
    factor: Cholesky<T, N>,
    of_precision: bool,
}

impl<T: Float, const N: usize> MultivariateNormal<T, N> {
    /// The covariance must be symmetric and positive definite.
    pub fn from_covariance(mean: [T; N], covariance: &[[T; N]; N]) -> Result<Self, Error> {
        Self::new(mean, covariance, false)
    }

    /// Takes the inverse of the covariance, which is what a linear model's conditional gives.
    pub fn from_precision(mean: [T; N], precision: &[[T; N]; N]) -> Result<Self, Error> {
        Self::new(mean, precision, true)
    }

    fn new(mean: [T; N], matrix: &[[T; N]; N], of_precision: bool) -> Result<Self, Error> {
        require(mean.into_iter().all(T::is_finite), "the multivariate normal mean must be finite")?;
        Ok(Self { mean, factor: Cholesky::new(matrix)?, of_precision })
    }
}

impl<T: Float, const N: usize> Variate for MultivariateNormal<T, N> {
    type Value = [T; N];
    type Float = T;

    fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> [T; N] {
        let z = standard_normals(rng);
        let offset = if self.of_precision {
            self.factor.solve_transposed(&z)
        } else {
            self.factor.times(&z)
        };
        core::array::from_fn(|i| self.mean[i] + offset[i])
    }

    fn log_density(&self, x: &[T; N]) -> T {
        let offset = core::array::from_fn(|i| x[i] - self.mean[i]);
        let (z, ln_scale) = if self.of_precision {
            (self.factor.transposed_times(&offset), self.factor.ln_det())
        } else {
            (self.factor.solve(&offset), -self.factor.ln_det())
        };
        let fall: T = z.into_iter().map(|z| T::of(0.5) * z * z + T::of(HALF_LN_TAU)).sum();
        log_density::within(fall.is_finite(), || ln_scale - fall)
    }
}
