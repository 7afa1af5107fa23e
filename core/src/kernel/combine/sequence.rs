//! Tuples and arrays of kernels, which run in order.
//!
//! Each member leaves the target invariant, so their composition does. Source: Tierney (1994), "Markov
//! chains for exploring posterior distributions", where it is called a cycle.

use crate::kernel::base::{Kernel, Notice, Outcome, Point, Status};
use crate::{DefaultRng, Error};

/// Kernels that run in order, or one at a time under a [`RandomScan`](crate::kernel::RandomScan): a tuple
/// of up to eight, an array, or a [`Sweep`](crate::kernel::Sweep).
///
/// RAM and evaluations are the sum of the members'.
///
/// ```
/// use chainless::kernel::{GaussianWalk, Metropolis};
/// use chainless::{Chain, variate::generator};
///
/// // A short step, then a long one.
/// let kernels = [0.1, 10.0].map(|sd| Metropolis::new(GaussianWalk::new(sd)));
/// let mut chain = Chain::with_kernel(|x: &f32| -x.abs(), 0.0, kernels, generator(1))?;
/// chain.warm_up(100);
/// # Ok::<(), chainless::Error>(())
/// ```
pub trait Sequence<S, D, R = DefaultRng>: Kernel<S, D, R> {
    /// How many members there are.
    const LEN: usize;

    /// Has the member at `index`, if there is one, [`tune`](Kernel::tune) if `TUNE` is set and
    /// [`step`](Kernel::step) otherwise.
    fn advance_one<const TUNE: bool>(
        &mut self,
        index: usize,
        point: &mut Point<S>,
        target: &mut D,
        rng: &mut R,
    ) -> Outcome;
}

/// Tunes or steps. The choice is a constant, so firmware that never warms up links no tuning.
#[inline]
pub(super) fn advance<const TUNE: bool, S, D, R>(
    kernel: &mut impl Kernel<S, D, R>,
    point: &mut Point<S>,
    target: &mut D,
    rng: &mut R,
) -> Outcome {
    if TUNE { kernel.tune(point, target, rng) } else { kernel.step(point, target, rng) }
}

/// Advances each member in turn.
#[inline]
pub(super) fn advance_all<const TUNE: bool, S, D, R, K: Sequence<S, D, R>>(
    kernels: &mut K,
    point: &mut Point<S>,
    target: &mut D,
    rng: &mut R,
) -> Outcome {
    let mut outcome = Outcome::NONE;
    for index in 0..K::LEN {
        outcome = outcome.and(kernels.advance_one::<TUNE>(index, point, target, rng));
    }
    outcome
}

impl<S, D, R, K: Kernel<S, D, R>, const N: usize> Kernel<S, D, R> for [K; N] {
    fn start(&mut self, point: &mut Point<S>, target: &mut D) -> Result<(), Error> {
        const { assert!(N > 0, "an array of kernels must not be empty") };
        self.iter_mut().try_for_each(|kernel| kernel.start(point, target))
    }

    #[inline]
    fn step(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        advance_all::<false, _, _, _, _>(self, point, target, rng)
    }

    #[inline]
    fn tune(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        advance_all::<true, _, _, _, _>(self, point, target, rng)
    }

    fn notify(&mut self, notice: &mut Notice<'_, S>, point: &mut Point<S>, target: &mut D) {
        self.iter_mut().for_each(|kernel| kernel.notify(notice, point, target));
    }

    #[inline]
    fn status(&self) -> Status {
        Status::of_all(self.iter().map(K::status))
    }
}

impl<S, D, R, K: Kernel<S, D, R>, const N: usize> Sequence<S, D, R> for [K; N] {
    const LEN: usize = N;

    #[inline]
    fn advance_one<const TUNE: bool>(
        &mut self,
        index: usize,
        point: &mut Point<S>,
        target: &mut D,
        rng: &mut R,
    ) -> Outcome {
        match self.get_mut(index) {
            Some(kernel) => advance::<TUNE, _, _, _>(kernel, point, target, rng),
            None => Outcome::NONE,
        }
    }
}

macro_rules! tuple_kernel {
    ($($kernel:ident $index:tt),+) => {
        impl<S, D, R, $($kernel: Kernel<S, D, R>),+> Kernel<S, D, R> for ($($kernel,)+) {
            fn start(&mut self, point: &mut Point<S>, target: &mut D) -> Result<(), Error> {
                $(self.$index.start(point, target)?;)+
                Ok(())
            }

            #[inline]
            fn step(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
                Outcome::NONE$(.and(self.$index.step(point, target, rng)))+
            }

            #[inline]
            fn tune(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
                Outcome::NONE$(.and(self.$index.tune(point, target, rng)))+
            }

            fn notify(&mut self, notice: &mut Notice<'_, S>, point: &mut Point<S>, target: &mut D) {
                $(self.$index.notify(notice, point, target);)+
            }

            #[inline]
            fn status(&self) -> Status {
                Status::of_all([$(self.$index.status()),+].into_iter())
            }
        }

        impl<S, D, R, $($kernel: Kernel<S, D, R>),+> Sequence<S, D, R> for ($($kernel,)+) {
            const LEN: usize = [$($index),+].len();

            #[inline]
            fn advance_one<const TUNE: bool>(
                &mut self,
                index: usize,
                point: &mut Point<S>,
                target: &mut D,
                rng: &mut R,
            ) -> Outcome {
                match index {
                    $($index => advance::<TUNE, _, _, _>(&mut self.$index, point, target, rng),)+
                    _ => Outcome::NONE,
                }
            }
        }
    };
}

for_tuples!(tuple_kernel);
