//! The binomial distribution.

use super::counts::{self, Hat};
use super::{Variate, is_probability, log_density, require};
use crate::{Error, Float, Rng, math};

/// The number of successes in n independent trials: P(k) = C(n, k) pᵏ (1 − p)ⁿ⁻ᵏ.
///
/// Draws use inversion below a mean of 10, and from there Hörmann (1993), "The generation of binomial
/// random variates".
///
/// ```
/// use chainless::variate::{Binomial, Variate, generator};
///
/// let successes = Binomial::new(20, 0.3_f32)?.sample(&mut generator(1));
/// assert!(successes <= 20);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Binomial<T> {
    trials: u32,
    p: T,
}

impl<T: Float> Binomial<T> {
    /// There may be up to 10⁷ trials in `f32`, which cannot count much further, or 10⁹ in `f64`.
    #[inline]
    pub fn new(trials: u32, p: T) -> Result<Self, Error> {
        require(
            trials <= counts::limit::<T>(),
            "the binomial trials must be at most 1e7 in f32, or 1e9 in f64",
        )?;
        require(is_probability(p), "the binomial probability must be from 0 to 1")?;
        Ok(Self { trials, p })
    }
}

impl<T: Float> Variate for Binomial<T> {
    type Value = u32;
    type Float = T;

    #[inline]
    fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> u32 {
        let rarer = count_rarer(rng, self.trials, self.p.at_most(T::ONE - self.p)).min(self.trials);
        if self.p > T::of(0.5) { self.trials - rarer } else { rarer }
    }

    #[inline]
    fn log_density(&self, &successes: &u32) -> T {
        log_density::binomial(successes, self.trials, self.p)
    }
}

/// A draw for a `p` of at most ½.
fn count_rarer<T: Float>(rng: &mut (impl Rng + ?Sized), trials: u32, p: T) -> u32 {
    let n = T::from_u32(trials);
    let mean = n * p;
    if mean < T::of(counts::SMALL_MEAN) {
        let odds = p / (T::ONE - p);
        let ratio = |k| odds * (n + T::ONE - T::from_u32(k)) / T::from_u32(k);
        return counts::invert(rng, math::exp(n * math::ln_1p(-p)), ratio);
    }
    let sd = math::sqrt(mean * (T::ONE - p));
    let b = T::of(1.15) + T::of(2.53) * sd;
    let hat = Hat {
        a: T::of(-0.0873) + T::of(0.0248) * b + T::of(0.01) * p,
        b,
        mean,
        shift: T::of(0.5),
        height: (T::of(2.83) + T::of(5.1) / b) * sd,
        squeeze: T::of(0.92) - T::of(4.2) / b,
    };
    let ln_probability = |k| log_density::binomial(k, trials, p);
    hat.sample(rng, |k| ln_probability(k) - ln_probability((mean + p).to_u32()))
}
