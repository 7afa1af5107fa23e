//! The beta distribution.

use super::{
    Variate, gamma::ln_gamma_draw, is_positive, keep_fraction, log_density, require, standard_gamma,
};
use crate::{Error, Float, Rng, math};

/// The beta distribution, with density xᵃ⁻¹ (1 − x)ᵇ⁻¹ / B(a, b) between 0 and 1.
///
/// A draw is X / (X + Y) for gamma draws of shapes a and b (Devroye, 1986, "Non-uniform random
/// variate generation", IX.4). It never equals 0 or 1.
///
/// ```
/// use chainless::variate::{Beta, Variate, generator};
///
/// let p = Beta::new(0.5_f32, 0.5)?.sample(&mut generator(1));
/// assert!(0.0 < p && p < 1.0);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Beta<T> {
    a: T,
    b: T,
}

impl<T: Float> Beta<T> {
    /// The mean is `a / (a + b)`.
    #[inline]
    pub fn new(a: T, b: T) -> Result<Self, Error> {
        require(
            is_positive(a) && is_positive(b) && is_positive(a + b),
            "the beta shapes must be positive, with a finite sum",
        )?;
        Ok(Self { a, b })
    }
}

impl<T: Float> Variate for Beta<T> {
    type Value = T;
    type Float = T;

    #[inline]
    fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> T {
        let shapes = [self.a, self.b];
        keep_fraction(if self.a < T::ONE || self.b < T::ONE {
            // Both gamma draws could underflow, but their logarithms cannot.
            let [ln_x, ln_y] = shapes.map(|shape| ln_gamma_draw(rng, shape));
            math::logistic(ln_x - ln_y)
        } else {
            let [x, y] = shapes.map(|shape| standard_gamma(rng, shape));
            x / (x + y)
        })
    }

    #[inline]
    fn log_density(&self, &x: &T) -> T {
        log_density::beta(x, self.a, self.b)
    }
}
