//! The warm-up of HMC and NUTS: a coordinate search, then a metric and a step size learnt from every move.
//!
//! The step size follows the Robbins–Monro recursion towards a mean acceptance, as in Andrieu and Thoms
//! (2008), "A tutorial on adaptive MCMC". Unlike dual averaging, that needs no end to warm-up.

use super::leapfrog::Evaluated;
use super::trajectory::Trajectory;
use crate::kernel::adapt::adaptation::Adaptation;
use crate::kernel::adapt::{Scale, metric};
use crate::kernel::base::{Phase, Point, Status};
use crate::vector::difference;
use crate::{Error, Float, Target};

/// The age by which the step size is roughly right, and burn-in ends. Fitted.
const BURN_IN: u32 = 20;
/// The age to which new data sets learning back. Fitted.
const REOPENED: u32 = 100;
/// A step counts for 1 / (age + this) in what is learnt. Fitted.
const PRIOR_COUNT: f64 = 8.0;
/// How many times as fast as that the step size and the metric learn. Fitted.
const STEP_SIZE_GAIN: f64 = 4.0;
const METRIC_GAIN: f64 = 0.6;
/// The step size at first, which is stable while the search's scales are right within a factor of 5.
const FIRST_STEP_SIZE: f64 = 0.4;
/// Limits that only keep the step size and the metric from running off.
const LEAST_STEP_SIZE: f64 = 1e-6;
const WIDTHS: [f64; 2] = [1e-32, 1e16];
/// After new data, a step is a misfit if its acceptance is under the first, or for one axis if the
/// changes of position and gradient multiply to under the second. Between independent draws that
/// product is 2 on average, whatever the posterior. Fitted.
const MISFIT: [f64; 2] = [0.01, 0.1];
/// This many misfits in a row show that the tuning is no longer of use. Fitted.
const PATIENCE: u8 = 24;

/// All that warm-up learns. The metric is the adaptation's scale.
#[derive(Clone, Debug)]
pub(super) struct Tuning<T, const N: usize, L> {
    pub(super) adaptation: Adaptation<T, N, L>,
    pub(super) step_size: T,
    /// After new data, for how many steps in a row each axis has been far too short or too long.
    pub(super) misfits: [u8; N],
    /// The user's settings.
    pub(super) acceptance: Option<T>,
    pub(super) first_step_size: Option<T>,
}

impl<T: Float, const N: usize, L: Scale<T, N>> Tuning<T, N, L> {
    pub(super) const IDLE: Self = Self {
        adaptation: Adaptation::IDLE,
        step_size: T::ZERO,
        misfits: [0; N],
        acceptance: None,
        first_step_size: None,
    };

    /// The age after which more warm-up gains little. Fitted.
    const SETTLED: u32 = 400 + if L::IS_DENSE { 20 * N as u32 } else { 0 };
    /// A rise of the log-density that shows the chain to be still climbing. At equilibrium a step changes
    /// it by about √N. Fitted.
    const CLIMB: u32 = 15 + (25 * N as u32).isqrt();

    pub(super) fn start(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
    ) -> Result<(), Error> {
        if self.acceptance.is_some_and(|a| !(a > T::ZERO && a < T::ONE)) {
            return Err(Error::Argument("the acceptance must be between 0 and 1"));
        }
        self.adaptation.begin(point, target)?;
        self.forget();
        if let Some(step_size) = self.first_step_size {
            if !(step_size > T::ZERO && step_size.is_finite()) {
                return Err(Error::Argument("the step size must be positive and finite"));
            }
            self.adaptation.scale_mut().reset(&[T::ONE; N]);
            (self.step_size, self.adaptation.age) = (step_size, BURN_IN);
        }
        Ok(())
    }

    fn forget(&mut self) {
        (self.step_size, self.misfits) = (T::of(FIRST_STEP_SIZE), [0; N]);
    }

    #[inline]
    pub(super) fn status(&self) -> Status {
        match self.adaptation.age {
            1..BURN_IN => Status::new(Phase::BurnIn),
            _ => self.adaptation.status(Self::SETTLED),
        }
    }

    /// The weight of one more step in what is learnt. It forgets the early steps, but ever more slowly.
    pub(super) fn rate(&self) -> T {
        T::ONE / (T::from_u32(self.adaptation.age) + T::of(PRIOR_COUNT))
    }

    /// Learns from a step, whose trajectory had this mean `acceptance` probability.
    pub(super) fn learn<P: Trajectory<T, N>>(
        &mut self,
        from: &Evaluated<T, N>,
        to: &Evaluated<T, N>,
        acceptance: T,
    ) {
        let rate = self.rate();
        let miss = acceptance - self.acceptance.unwrap_or(T::from_f32(P::ACCEPTANCE));
        self.step_size = (self.step_size * (T::ONE + T::of(STEP_SIZE_GAIN) * rate * miss))
            .at_least(T::of(LEAST_STEP_SIZE))
            .at_most(T::from_f32(P::LARGEST_STEP_SIZE));
        let (dx, dg) =
            (difference(&to.position, &from.position), difference(&to.gradient, &from.gradient));
        metric::learn(self.adaptation.scale_mut(), &dx, &dg, T::of(METRIC_GAIN) * rate);

        let Self { adaptation, misfits, .. } = self;
        adaptation.age = adaptation.age.saturating_add(1);
        if to.log_density - from.log_density > T::from_u32(Self::CLIMB) {
            adaptation.age = adaptation.age.min(BURN_IN);
        }
        adaptation.has_new_data &= adaptation.age < Self::SETTLED;
        let in_range = |width: &T| *width > T::of(WIDTHS[0]) && *width < T::of(WIDTHS[1]);
        // A metric that has run off is as much of a loss as a position with no density.
        let is_sound = adaptation.scale().diagonal().iter().all(in_range);
        let log_density = if is_sound { to.log_density } else { T::NAN };
        let misfit = |_: &_| count_misfits(misfits, &dx, &dg, acceptance) >= PATIENCE;
        if adaptation.restart_if_lost(&to.position, log_density, misfit) {
            self.forget();
        }
    }

    /// Gets ready to learn quickly again, after new data.
    pub(super) fn reopen(&mut self) {
        self.adaptation.reopen(REOPENED);
    }
}

/// Counts a step in each axis's run of misfits, and gives the longest run.
fn count_misfits<T: Float, const N: usize>(
    misfits: &mut [u8; N],
    dx: &[T; N],
    dg: &[T; N],
    acceptance: T,
) -> u8 {
    for i in 0..N {
        let has_moved = dx[i] != T::ZERO;
        if acceptance < T::of(MISFIT[0]) || has_moved && (dx[i] * dg[i]).abs() < T::of(MISFIT[1]) {
            misfits[i] = misfits[i].saturating_add(1);
        } else if has_moved {
            misfits[i] = 0;
        }
    }
    misfits.iter().copied().fold(0, u8::max)
}
