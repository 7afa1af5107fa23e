//! Proposals that ignore the current state.

use super::Proposal;
use crate::variate::{Generator, Variate};
use crate::{Error, Float};

/// Proposes a fresh draw from a fixed distribution, wherever the chain is.
///
/// The distribution must cover the whole target, and should have heavier tails, or the chain
/// sticks in them. RAM: the distribution's, whose density is evaluated twice a step.
///
/// ```
/// use chainless::kernel::{Independence, Metropolis};
/// use chainless::variate::{Exponential, generator};
/// use chainless::{Chain, Error};
///
/// let log_density = |x: &f32| -2.0 * x;
/// let kernel = Metropolis::new(Independence::new(Exponential::new(1.0)?));
/// Chain::with_kernel(log_density, 1.0, kernel, generator(1))?.warm_up(10);
///
/// let trapped = Chain::with_kernel(log_density, -1.0, kernel, generator(1));
/// assert_eq!(trapped.err(), Some(Error::StartOutsideProposal));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Independence<V> {
    distribution: V,
}

impl<V: Variate> Independence<V> {
    /// A proposal that draws from `distribution`.
    pub const fn new(distribution: V) -> Self {
        Self { distribution }
    }
}

impl<V: Variate, R: Generator> Proposal<V::Value, V::Float, R> for Independence<V> {
    #[inline]
    fn propose(&mut self, from: &V::Value, rng: &mut R) -> (V::Value, V::Float) {
        let to = self.distribution.sample(rng);
        let log_hastings = self.distribution.log_density(from) - self.distribution.log_density(&to);
        (to, log_hastings)
    }

    fn check(&self, start: &V::Value) -> Result<(), Error> {
        if self.distribution.log_density(start).is_finite() {
            Ok(())
        } else {
            Err(Error::StartOutsideProposal)
        }
    }
}
