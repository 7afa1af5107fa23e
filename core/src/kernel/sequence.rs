//! Tuples and arrays of kernels, which run in order.

use super::{Kernel, Outcome, Point};
use crate::{DefaultRng, Error};

/// Kernels that run in order, or one at a time under a [`RandomScan`](super::RandomScan): a tuple
/// of up to eight, an array, or a [`Sweep`](super::Sweep).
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
#[inline(always)]
pub(super) fn advance<const TUNE: bool, S, D, R>(
    kernel: &mut impl Kernel<S, D, R>,
    point: &mut Point<S>,
    target: &mut D,
    rng: &mut R,
) -> Outcome {
    if TUNE { kernel.tune(point, target, rng) } else { kernel.step(point, target, rng) }
}

/// Advances each member in turn.
#[inline(always)]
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

    #[inline(always)]
    fn step(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        advance_all::<false, _, _, _, _>(self, point, target, rng)
    }

    #[inline(always)]
    fn tune(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
        advance_all::<true, _, _, _, _>(self, point, target, rng)
    }

    #[inline(always)]
    fn walker(&self) -> u8 {
        self.iter().fold(0, |all, kernel| all ^ kernel.walker())
    }

    fn retarget(&mut self, point: &mut Point<S>, target: &mut D) {
        for kernel in self {
            kernel.retarget(point, target);
        }
    }
}

impl<S, D, R, K: Kernel<S, D, R>, const N: usize> Sequence<S, D, R> for [K; N] {
    const LEN: usize = N;

    #[inline(always)]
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

            #[inline(always)]
            fn step(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
                Outcome::NONE$(.and(self.$index.step(point, target, rng)))+
            }

            #[inline(always)]
            fn tune(&mut self, point: &mut Point<S>, target: &mut D, rng: &mut R) -> Outcome {
                Outcome::NONE$(.and(self.$index.tune(point, target, rng)))+
            }

            #[inline(always)]
            fn walker(&self) -> u8 {
                0 $(^ self.$index.walker())+
            }

            fn retarget(&mut self, point: &mut Point<S>, target: &mut D) {
                $(self.$index.retarget(point, target);)+
            }
        }

        impl<S, D, R, $($kernel: Kernel<S, D, R>),+> Sequence<S, D, R> for ($($kernel,)+) {
            const LEN: usize = [$($index),+].len();

            #[inline(always)]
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
