//! The trait that every kernel implements, and the types in its methods.

mod accept;
mod differential;
mod notice;
mod outcome;
mod period;
mod point;
mod status;
mod stored;

pub use accept::Candidate;
pub use differential::DifferentialMove;
pub use notice::Notice;
pub use outcome::{Events, Outcome};
pub use period::SharedPeriod;
pub use point::Point;
pub(super) use point::check_finite;
pub use status::{Doubts, Phase, Status};

use crate::{DefaultRng, Error};

/// A rule for moving a state `S` that leaves the distribution of the target `D` unchanged.
///
/// A kernel asks of `D` only what it needs: a [`Target`](crate::Target) for Metropolis–Hastings,
/// and plain data for Gibbs. No method has a default, so a kernel that wraps another cannot forget
/// to pass one on.
///
/// ```
/// use chainless::kernel::{Candidate, Kernel, Notice, Outcome, Point, Status};
/// use chainless::{Chain, Error, Rng, Target, variate};
///
/// /// A random walk with uniform steps.
/// struct Jitter;
///
/// impl<D: Target<f32, Float = f32>, R: Rng> Kernel<f32, D, R> for Jitter {
///     fn start(&mut self, point: &mut Point<f32>, target: &mut D) -> Result<(), Error> {
///         point.check(target)
///     }
///
///     fn step(&mut self, point: &mut Point<f32>, target: &mut D, rng: &mut R) -> Outcome {
///         let proposal = point.position() + variate::unit::<f32>(rng) - 0.5;
///         Candidate::new(proposal, target).offer(point, target, 0.0, rng)
///     }
///
///     fn tune(&mut self, point: &mut Point<f32>, target: &mut D, rng: &mut R) -> Outcome {
///         self.step(point, target, rng)
///     }
///
///     fn notify(&mut self, _: &mut Notice<'_, f32>, _: &mut Point<f32>, _: &mut D) {}
///
///     fn status(&self) -> Status {
///         Status::SETTLED
///     }
/// }
///
/// let mut chain = Chain::with_kernel(|x: &f32| -x.abs(), 20.0, Jitter, variate::generator(1))?;
/// chain.warm_up(5_000);
/// assert!(chain.position().abs() < 8.0);
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a kernel for states of type `{S}`",
    note = "wrap a proposal in `Metropolis::new` and a conditional in `Gibbs::new`; use `Block` or `Sweep` for part of a state",
    note = "a kernel's length and float type, and the number of any constraints, must be the state's"
)]
pub trait Kernel<S, D, R = DefaultRng> {
    /// Checks the kernel's settings and the starting point, and forgets any tuning.
    fn start(&mut self, point: &mut Point<S>, target: &mut D) -> Result<(), Error>;

    /// Takes one step of a fixed Markov kernel.
    fn step(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome;

    /// Takes one step of warm-up, which may change the kernel and need not preserve the target.
    ///
    /// The length of warm-up is not known: the kernel must be fit to [`step`](Self::step) after
    /// any number of calls. A kernel that learns nothing just steps.
    fn tune(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome;

    /// Hears of something from outside the kernel, such as new data.
    ///
    /// A sampler acts on the notices that concern it, and a wrapper passes all of them on.
    fn notify(&mut self, notice: &mut Notice<'_, S>, point: &mut Point<S>, target: &mut D);

    /// How far warm-up has come, and any reason not to trust the draws.
    ///
    /// It is asked after every step, so it must be cheap. A wrapper [merges](Status::and) the
    /// statuses of all its members.
    fn status(&self) -> Status;
}
