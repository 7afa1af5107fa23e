//! Gibbs updates: drawing part of the state from its distribution given the rest.
//!
//! The rest keeps its marginal and the part gets its exact conditional, so the target is invariant.
//! Source: Geman and Geman (1984), "Stochastic relaxation, Gibbs distributions, and the Bayesian
//! restoration of images".

use crate::kernel::base::{Events, Kernel, Notice, Outcome, Point, Status};
use crate::{DefaultRng, Error};

/// Redraws part of a state `S` from its distribution given the rest and the data `D`.
///
/// Any closure or function over `(&mut S, &D, &mut R)` that returns `Result<(), Error>` is a
/// conditional. Implement the trait on a struct when the chain's type must be named.
///
/// ```
/// use chainless::kernel::{Conditional, Gibbs};
/// use chainless::{Chain, DefaultRng, Error, variate};
///
/// /// A level, given one reading with noise of sd 1.
/// struct Level;
///
/// impl Conditional<f32, f32> for Level {
///     fn draw(&mut self, level: &mut f32, reading: &f32, rng: &mut DefaultRng) -> Result<(), Error> {
///         *level = reading + variate::standard_normal::<f32>(rng);
///         Ok(())
///     }
/// }
/// static CHAIN: Chain<f32, f32, Gibbs<Level>> = Chain::idle(5.0, 0.0, Gibbs::new(Level));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a conditional for states `{S}` and data `{D}`",
    note = "give a closure to `Gibbs::from_fn`, as in `|state: &mut State, data: &Data, rng| {{ ...; Ok(()) }}`",
    note = "inside a `Block` its data is a `Given`; and it cannot be tempered, so put it beside `Tempering` in a tuple"
)]
pub trait Conditional<S, D, R = DefaultRng> {
    /// Overwrites its part of `state` with a fresh draw. Write each value only once it is drawn:
    /// after an error the chain goes on from whatever `state` holds.
    fn draw(&mut self, state: &mut S, data: &D, rng: &mut R) -> Result<(), Error>;
}

#[diagnostic::do_not_recommend]
impl<S, D, R, F: FnMut(&mut S, &D, &mut R) -> Result<(), Error>> Conditional<S, D, R> for F {
    #[inline]
    fn draw(&mut self, state: &mut S, data: &D, rng: &mut R) -> Result<(), Error> {
        self(state, data, rng)
    }
}

/// Draws from a [`Conditional`]. A tuple of these is a systematic-scan Gibbs sampler.
///
/// The chain's target is the conditional's data, and need not be a density. A step reports
/// [`Events::DRAWN`], or [`Events::FAILED`] if the conditional returns an error.
///
/// RAM: the conditional's, and an [`Error`]. Evaluations: none.
///
/// ```
/// use chainless::kernel::Gibbs;
/// use chainless::variate::{generator, standard_normal};
/// use chainless::{Chain, math};
///
/// // Two unit normals, whose correlation is the data.
/// let axis = |i: usize| {
///     Gibbs::from_fn(move |x: &mut [f32; 2], rho: &f32, rng| {
///         x[i] = rho * x[1 - i] + math::sqrt(1.0 - rho * rho) * standard_normal::<f32>(rng);
///         Ok(())
///     })
/// };
/// let mut chain = Chain::with_kernel(0.5, [0.0; 2], (axis(0), axis(1)), generator(1))?;
/// let mut sum = 0.0;
/// chain.sample(10_000, |x: &[f32; 2]| sum += x[0] * x[1]);
/// assert!((sum / 10_000.0 - 0.5).abs() < 0.06);
/// assert_eq!(chain.kernel().0.error(), None);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Gibbs<C> {
    conditional: C,
    error: Option<Error>,
}

impl<C> Gibbs<C> {
    /// A kernel that draws from this function or struct.
    pub const fn new(conditional: C) -> Self {
        Self { conditional, error: None }
    }

    /// [`new`](Self::new) for a closure, which then needs fewer of its types written out.
    pub const fn from_fn<S, D, R>(conditional: C) -> Self
    where
        C: FnMut(&mut S, &D, &mut R) -> Result<(), Error>,
    {
        Self::new(conditional)
    }

    /// The conditional's first error since the chain started or its data last changed.
    pub const fn error(&self) -> Option<Error> {
        self.error
    }
}

impl<S, D, R, C: Conditional<S, D, R>> Kernel<S, D, R> for Gibbs<C> {
    fn start(&mut self, _: &mut Point<S>, _: &mut D) -> Result<(), Error> {
        self.error = None;
        Ok(())
    }

    #[inline]
    fn step(&mut self, point: &mut Point<S>, data: &mut D, rng: &mut R) -> Outcome {
        match self.conditional.draw(point.edit(), data, rng) {
            Ok(()) => Outcome::NONE.with(Events::DRAWN),
            Err(error) => {
                self.error.get_or_insert(error);
                Outcome::NONE.with(Events::FAILED)
            }
        }
    }

    #[inline]
    fn tune(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        self.step(point, target, rng)
    }

    fn notify(&mut self, notice: &mut Notice<'_, S>, _: &mut Point<S>, _: &mut D) {
        if let Notice::NewData = notice {
            self.error = None;
        }
    }

    #[inline]
    fn status(&self) -> Status {
        Status::SETTLED
    }
}

super::stateless!(Gibbs as "gibbs");
