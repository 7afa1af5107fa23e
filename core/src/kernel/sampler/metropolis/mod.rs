//! Metropolis–Hastings with any proposal.
//!
//! A step draws from the proposal and applies the [accept rule](Candidate::offer), which leaves the target
//! invariant if the proposal reports its Hastings ratio truly. Source: Hastings (1970).

mod discrete;
mod gaussian;
mod independence;
mod noise;
mod proposal;

pub use discrete::{Flip, IntegerWalk};
pub use gaussian::GaussianWalk;
pub use independence::Independence;
pub use proposal::Proposal;

use crate::kernel::base::{Candidate, Events, Kernel, Notice, Outcome, Point, Status};
use crate::variate::Generator;
use crate::{Error, Float, Rng, Target};

/// Draws a move from a [`Proposal`], and accepts or rejects it so as to keep the target.
///
/// RAM: the proposal's. Evaluations: at most one a step, and one more if another kernel has left
/// the current density unknown. Warm-up tunes nothing.
///
/// ```
/// use chainless::kernel::{GaussianWalk, Metropolis};
/// use chainless::{Chain, variate::generator};
///
/// let log_density = |x: &[f32; 1]| -0.5 * (x[0] - 3.0) * (x[0] - 3.0);
/// let kernel = Metropolis::new(GaussianWalk::new(2.4));
/// let mut chain = Chain::with_kernel(log_density, [0.0], kernel, generator(1))?;
/// let mut sum = 0.0;
/// chain.sample(10_000, |x: &[f32; 1]| sum += x[0]);
/// assert!((sum / 10_000.0 - 3.0).abs() < 0.1);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Metropolis<P> {
    proposal: P,
}

impl<P> Metropolis<P> {
    /// A kernel with this proposal, whose settings are checked when the chain starts.
    pub const fn new(proposal: P) -> Self {
        Self { proposal }
    }

    /// [`new`](Self::new) for a closure, which then needs fewer of its types written out.
    ///
    /// ```
    /// use chainless::kernel::Metropolis;
    /// use chainless::{Chain, math, variate};
    ///
    /// // Multiplying by e^z keeps a rate positive. The log Hastings ratio is z.
    /// let kernel = Metropolis::from_fn(|rate: &f32, rng| {
    ///     let z: f32 = variate::standard_normal(rng);
    ///     (rate * math::exp(z), z)
    /// });
    /// let mut chain = Chain::with_kernel(|rate: &f32| -rate, 1.0, kernel, variate::generator(1))?;
    /// chain.sample(100, |rate: &f32| assert!(*rate > 0.0));
    /// # Ok::<(), chainless::Error>(())
    /// ```
    pub const fn from_fn<S, T, R>(proposal: P) -> Self
    where
        P: FnMut(&S, &mut R) -> (S, T),
    {
        Self::new(proposal)
    }
}

impl<S, D, R, P> Kernel<S, D, R> for Metropolis<P>
where
    D: Target<S>,
    R: Generator,
    P: Proposal<S, D::Float, R>,
{
    fn start(&mut self, point: &mut Point<S>, target: &mut D) -> Result<(), Error> {
        self.proposal.check(point.position())?;
        point.check(target)
    }

    // A walk's whole step is about a hundred instructions, so calls within it would add a quarter.
    #[inline(always)]
    fn step(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        let (position, log_hastings) = self.proposal.propose(point.position(), rng);
        try_move(position, log_hastings, point, target, rng)
    }

    #[inline]
    fn tune(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        self.step(point, target, rng)
    }

    fn notify(&mut self, notice: &mut Notice<'_, S>, point: &mut Point<S>, target: &mut D) {
        if let Notice::NewData = notice {
            point.log_density(target);
        }
    }

    #[inline]
    fn status(&self) -> Status {
        Status::SETTLED
    }
}

super::stateless!(Metropolis as "metropolis");

/// Offers a move to the accept rule, unless it has no way back and so is not worth an evaluation.
#[inline(always)]
pub(super) fn try_move<S, D: Target<S>>(
    position: S,
    log_hastings: D::Float,
    point: &mut Point<S>,
    target: &mut D,
    rng: &mut impl Rng,
) -> Outcome {
    if log_hastings.is_finite() {
        Candidate::new(position, target).offer(point, target, log_hastings, rng)
    } else if log_hastings.is_nan() {
        Outcome::REJECTED.with(Events::NAN)
    } else {
        Outcome::REJECTED
    }
}
