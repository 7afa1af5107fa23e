//! Random variates for proposals and conditionals, and their [log-densities](log_density).
//!
//! Every rejection loop is bounded. A working generator reaches a bound less than once in 10¹⁸
//! draws; a stuck one gets a value in the support.

use crate::{Error, Float, Rng};

mod bernoulli;
mod beta;
mod binomial;
mod categorical;
mod chance;
mod counts;
mod dirichlet;
mod exponential;
mod gamma;
mod generator;
mod inverse_gamma;
pub mod log_density;
mod multivariate_normal;
mod normal;
mod poisson;
mod standard_gamma;
mod student_t;
mod truncated_normal;
mod uniform;
mod ziggurat;

pub use bernoulli::Bernoulli;
pub use beta::Beta;
pub use binomial::Binomial;
pub use categorical::{Categorical, categorical_ln};
pub use chance::log_chance;
pub use dirichlet::Dirichlet;
pub use exponential::{Exponential, standard_exponential};
pub use gamma::Gamma;
pub use generator::{DefaultRng, Generator, generator, stream};
pub use inverse_gamma::InverseGamma;
pub use multivariate_normal::MultivariateNormal;
pub use normal::Normal;
pub use poisson::Poisson;
pub(crate) use standard_gamma::standard_gamma;
pub use student_t::StudentT;
pub use truncated_normal::TruncatedNormal;
pub use uniform::{Uniform, below, unit};
pub use ziggurat::{standard_normal, standard_normals};

/// A distribution that can be drawn from, and whose density is known.
///
/// ```
/// use chainless::variate::{Gamma, Variate, generator};
///
/// let mut rng = generator(1);
/// let gamma = Gamma::new(2.0_f32, 0.5)?;
/// let x = gamma.sample(&mut rng);
/// assert!(gamma.log_density(&x).is_finite());
/// # Ok::<(), chainless::Error>(())
/// ```
pub trait Variate {
    /// What a draw is.
    type Value;
    /// The number type of the parameters and the density.
    type Float: Float;

    /// One draw.
    fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> Self::Value;

    /// The normalised log-density (or log-probability), which is −∞ outside the support.
    fn log_density(&self, value: &Self::Value) -> Self::Float;
}

/// The bound on rejection loops, all of which accept about half of their tries or more.
const TRIES: u32 = 64;

/// A float's bits. From +0 to +∞ they are ordered as the floats are, and all others lie above.
///
/// Checking a gamma's parameters and draw through these saves 7% of the pumps job on a Cortex-M4F.
#[inline]
fn bits<T: Float>(x: T) -> u64 {
    if T::IS_F32 { x.to_f32().to_bits().into() } else { x.to_f64().to_bits() }
}

/// Whether x is above 0 and finite.
#[inline]
fn is_positive<T: Float>(x: T) -> bool {
    (1..bits(T::INFINITY)).contains(&bits(x))
}

/// Whether p is from 0 to 1.
#[inline]
fn is_probability<T: Float>(p: T) -> bool {
    p >= T::ZERO && p <= T::ONE
}

#[inline]
fn require(holds: bool, requirement: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Argument(requirement)) }
}

/// Keeps a draw that underflowed or overflowed positive and finite, so that its logarithm is usable.
#[inline]
fn keep_positive<T: Float>(x: T) -> T {
    if (bits(T::MIN_POSITIVE)..bits(T::INFINITY)).contains(&bits(x)) {
        return x;
    }
    core::hint::cold_path();
    x.at_least(T::MIN_POSITIVE).at_most(T::MAX)
}

/// Keeps a fraction that rounded to 0 or 1 strictly between them.
#[inline]
fn keep_fraction<T: Float>(x: T) -> T {
    x.at_least(T::MIN_POSITIVE).at_most(T::ONE - T::EPSILON * T::of(0.5))
}
