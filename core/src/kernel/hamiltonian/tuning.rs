//! Warm-up: finding the posterior, then learning a metric and a step size from every move.

use super::Metric;
use super::leapfrog::{Site, Trajectory, dot};
use crate::kernel::adaptive::frame::shifted;
use crate::kernel::adaptive::learner::Learner;
use crate::kernel::{Events, Point};
use crate::{Error, Float, Target, math};

/// The age by which the step size is roughly right.
const ROUGH: u32 = 20;
/// The age to which new data sets learning back.
const SUPPLE: u32 = 100;
/// After new data, this many misfits in a row show that the tuning is no longer of use.
const PATIENCE: u8 = 24;

/// All that warm-up learns. The metric is the explorer's shape.
#[derive(Clone, Debug)]
pub(super) struct Tuning<T, const N: usize, L> {
    pub(super) learner: Learner<T, N, L>,
    pub(super) step_size: T,
    /// After new data, for how many steps in a row each axis has been far too short or too long.
    pub(super) misfits: [u8; N],
    /// The user's settings.
    pub(super) acceptance: Option<T>,
    pub(super) first_step_size: Option<T>,
}

impl<T: Float, const N: usize, L: Metric<T, N>> Tuning<T, N, L> {
    pub(super) const IDLE: Self = Self {
        learner: Learner::IDLE,
        step_size: T::ZERO,
        misfits: [0; N],
        acceptance: None,
        first_step_size: None,
    };

    /// The age after which more warm-up gains little.
    const SETTLED: u32 = 400 + if L::HOLDS_CORRELATION { 20 * N as u32 } else { 0 };

    pub(super) fn start(
        &mut self,
        point: &mut Point<[T; N]>,
        target: &mut impl Target<[T; N], Float = T>,
    ) -> Result<(), Error> {
        if self.acceptance.is_some_and(|a| !(a > T::ZERO && a < T::ONE)) {
            return Err(Error::Argument("the acceptance must be between 0 and 1"));
        }
        self.learner.begin(point, target)?;
        self.forget();
        if let Some(step_size) = self.first_step_size {
            if !(step_size > T::ZERO && step_size.is_finite()) {
                return Err(Error::Argument("the step size must be positive and finite"));
            }
            self.learner.explorer.frame.shape.reset(&[T::ONE; N]);
            (self.step_size, self.learner.age) = (step_size, ROUGH);
        }
        Ok(())
    }

    fn forget(&mut self) {
        (self.step_size, self.learner.age) = (T::of(0.4), 0);
        (self.learner.retargeted, self.misfits) = (false, [0; N]);
    }

    #[inline(always)]
    pub(super) fn warnings(&self) -> Events {
        match self.learner.age {
            1..ROUGH => Events::NOT_WARMED_UP | Events::UNSETTLED,
            _ => self.learner.warnings(Self::SETTLED),
        }
    }

    /// The weight of one more step in what is learnt. It forgets the early steps, but ever more slowly.
    pub(super) fn rate(&self) -> T {
        T::ONE / (T::from_u32(self.learner.age) + T::of(8.0))
    }

    /// Learns from a step, whose trajectory had this mean `acceptance` probability.
    pub(super) fn learn<P: Trajectory<T, N>>(
        &mut self,
        from: &Site<T, N>,
        to: &Site<T, N>,
        acceptance: T,
    ) {
        let rate = self.rate();
        let miss = acceptance - self.acceptance.unwrap_or(T::from_f32(P::ACCEPTANCE));
        self.step_size = (self.step_size * (T::ONE + T::of(4.0) * rate * miss))
            .at_least(T::of(1e-6))
            .at_most(T::from_f32(P::LONGEST_STEP));

        let metric = &mut self.learner.explorer.frame.shape;
        let moved = shifted(&to.position, -T::ONE, &from.position);
        let turned = shifted(&to.gradient, -T::ONE, &from.gradient);
        let (jump, kick) = (metric.whiten(&moved), metric.force(&turned));
        if (dot(&jump, &jump) + dot(&kick, &kick)).is_finite() {
            metric.balance(&jump, &kick, T::of(0.6) * rate);
        }
        let in_range = |width: &T| *width > T::of(1e-32) && *width < T::of(1e16);
        let mut is_lost = !(to.log_density.is_finite() && metric.widths().iter().all(in_range));

        // At equilibrium a step changes the log-density by about √N.
        let rise = to.log_density - from.log_density;
        self.learner.age = self.learner.age.saturating_add(1);
        if rise > T::of(15.0) + T::of(5.0) * math::sqrt(T::from_u32(N as u32)) {
            self.learner.age = self.learner.age.min(ROUGH);
        }

        self.learner.retargeted &= self.learner.age < Self::SETTLED;
        if self.learner.retargeted {
            is_lost |= self.no_longer_fits(&moved, &turned, acceptance);
        }
        if is_lost || self.learner.explorer.frame.has_failed(&to.position, false) {
            self.learner.explorer.start(&to.position);
            self.forget();
        }
    }

    /// Whether steps have long been hopeless, or far too short for some axis.
    fn no_longer_fits(&mut self, moved: &[T; N], turned: &[T; N], acceptance: T) -> bool {
        for i in 0..N {
            // Between independent draws this is 2 on average, whatever the posterior.
            let work = (moved[i] * turned[i]).abs();
            if acceptance < T::of(0.01) || moved[i] != T::ZERO && work < T::of(0.1) {
                self.misfits[i] = self.misfits[i].saturating_add(1);
            } else if moved[i] != T::ZERO {
                self.misfits[i] = 0;
            }
        }
        self.misfits.iter().any(|&misfits| misfits >= PATIENCE)
    }

    /// Gets ready to learn quickly again, after new data.
    pub(super) fn loosen(&mut self) {
        self.learner.loosen(SUPPLE);
    }
}
