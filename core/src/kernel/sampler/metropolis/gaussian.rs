//! The Gaussian random walk.

use core::slice;

use super::noise::noise;
use super::proposal::{Proposal, symmetric};
use crate::kernel::base::check_finite;
use crate::matrix::Cholesky;
use crate::variate::Generator;
use crate::{Error, Float};

/// Adds zero-mean Gaussian noise to an array of N floats, or to one float.
///
/// Steps of about 2.4/√N posterior standard deviations mix best. RAM: 1, N or N² floats, by
/// constructor.
///
/// The noise comes from a table: its distribution function is within 0.0005 of the normal's, and it
/// ends at 3.7 sd. It is exactly symmetric, so the chain's target is not affected.
///
/// ```
/// use chainless::kernel::GaussianWalk;
/// use chainless::matrix::Cholesky;
///
/// let round = GaussianWalk::new(0.5_f32);
/// let stretched = GaussianWalk::per_axis([0.5_f32, 20.0]);
/// let tilted = GaussianWalk::correlated(Cholesky::new(&[[1.0_f32, 0.9], [0.9, 1.0]])?);
/// assert_eq!([size_of_val(&round), size_of_val(&stretched), size_of_val(&tilted)], [4, 8, 16]);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct GaussianWalk<Scale> {
    scale: Scale,
}

impl<T: Float> GaussianWalk<T> {
    /// Steps with the same standard deviation on every axis. It must be positive and finite.
    pub const fn new(sd: T) -> Self {
        Self { scale: sd }
    }
}

impl<T: Float, const N: usize> GaussianWalk<[T; N]> {
    /// Steps with a standard deviation for each axis. All must be positive and finite.
    pub const fn per_axis(sds: [T; N]) -> Self {
        Self { scale: sds }
    }
}

impl<T: Float, const N: usize> GaussianWalk<Cholesky<T, N>> {
    /// Steps with the covariance that has this factor.
    pub const fn correlated(covariance: Cholesky<T, N>) -> Self {
        Self { scale: covariance }
    }
}

impl<T: Float, U: Float, R: Generator> Proposal<T, U, R> for GaussianWalk<T> {
    #[inline(always)]
    fn propose(&mut self, from: &T, rng: &mut R) -> (T, U) {
        let ([to], log_hastings) = displace(&[*from], noise(rng, |_| self.scale));
        (to, log_hastings)
    }

    fn check(&self, start: &T) -> Result<(), Error> {
        check_walk(&[self.scale], slice::from_ref(start))
    }
}

impl<T: Float, U: Float, R: Generator, const N: usize> Proposal<[T; N], U, R> for GaussianWalk<T> {
    #[inline(always)]
    fn propose(&mut self, from: &[T; N], rng: &mut R) -> ([T; N], U) {
        displace(from, noise(rng, |_| self.scale))
    }

    fn check(&self, start: &[T; N]) -> Result<(), Error> {
        check_walk(&[self.scale], start)
    }
}

impl<T: Float, U: Float, R: Generator, const N: usize> Proposal<[T; N], U, R>
    for GaussianWalk<[T; N]>
{
    #[inline(always)]
    fn propose(&mut self, from: &[T; N], rng: &mut R) -> ([T; N], U) {
        displace(from, noise(rng, |axis| self.scale[axis]))
    }

    fn check(&self, start: &[T; N]) -> Result<(), Error> {
        check_walk(&self.scale, start)
    }
}

impl<T: Float, U: Float, R: Generator, const N: usize> Proposal<[T; N], U, R>
    for GaussianWalk<Cholesky<T, N>>
{
    #[inline(always)]
    fn propose(&mut self, from: &[T; N], rng: &mut R) -> ([T; N], U) {
        displace(from, self.scale.times(&noise(rng, |_| T::ONE)))
    }

    fn check(&self, start: &[T; N]) -> Result<(), Error> {
        check_finite(start)
    }
}

/// The symmetric move to `from` plus noise.
#[inline]
fn displace<T: Float, U: Float, const N: usize>(from: &[T; N], mut noise: [T; N]) -> ([T; N], U) {
    for axis in 0..N {
        noise[axis] += from[axis];
    }
    (noise, symmetric())
}

fn check_walk<T: Float>(sds: &[T], start: &[T]) -> Result<(), Error> {
    if sds.iter().all(|&sd| sd > T::ZERO && sd.is_finite()) {
        check_finite(start)
    } else {
        Err(Error::Argument("a walk's sd must be positive and finite"))
    }
}
