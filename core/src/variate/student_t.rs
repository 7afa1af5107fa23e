//! Student's t distribution.

use super::{
    Variate, gamma::gamma_of_any_shape, is_positive, keep_positive, log_density, require,
    standard_normal,
};
use crate::{Error, Float, Rng, math};

/// Student's t distribution: a bell curve with heavy tails, for readings with outliers.
///
/// Its density is proportional to (1 + z² / dof)^(−(dof + 1) / 2), where z = (x − location) / scale.
/// A draw is a normal over the root of a gamma with mean 1 (Devroye, 1986, "Non-uniform random
/// variate generation", IX.5).
///
/// ```
/// use chainless::variate::{StudentT, Variate, generator};
///
/// let x = StudentT::new(4.0_f32, 0.0, 1.0)?.sample(&mut generator(1));
/// assert!(x.is_finite());
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct StudentT<T> {
    dof: T,
    location: T,
    scale: T,
}

impl<T: Float> StudentT<T> {
    /// `dof` is the degrees of freedom: 1 gives the Cauchy distribution, and many give the normal.
    #[inline]
    pub fn new(dof: T, location: T, scale: T) -> Result<Self, Error> {
        require(is_positive(dof), "the Student-t degrees of freedom must be positive and finite")?;
        require(location.is_finite(), "the Student-t location must be finite")?;
        require(is_positive(scale), "the Student-t scale must be positive and finite")?;
        Ok(Self { dof, location, scale })
    }
}

impl<T: Float> Variate for StudentT<T> {
    type Value = T;
    type Float = T;

    #[inline]
    fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> T {
        let shape = T::of(0.5) * self.dof;
        let precision = keep_positive(gamma_of_any_shape(rng, shape) / shape);
        self.location + self.scale * (standard_normal::<T>(rng) / math::sqrt(precision))
    }

    #[inline]
    fn log_density(&self, &x: &T) -> T {
        log_density::student_t(x, self.dof, self.location, self.scale)
    }
}
