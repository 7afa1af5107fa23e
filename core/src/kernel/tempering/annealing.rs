//! Searching for the highest mode by heating and cooling.

use super::tempered::{Heat, Tempered};
use crate::kernel::Point;
use crate::kernel::adaptive::explorer::Explorer;
use crate::{Error, Float, Problem, Rng, Target, math};

/// Stage s has β = 2^s. A descent ends at this stage, which is within about 0.01 sd of a peak.
const COLDEST: i32 = 12;
/// The stages that descents start from, in turn. Mild ones suit heavy tails and near modes.
const HOTTEST: [i32; 4] = [-8, -4, -12, -18];

/// Simulated annealing: looks for the highest mode, or for a place to start a chain.
///
/// It climbs from the start as warm-up does. Then, for as long as it is run, it heats the best place
/// so far and cools it again. Each such descent may end on any mode, so allow ten or more.
///
/// It evaluates the density once a step, and takes about N² + 5 N + 30 floats of RAM.
///
/// ```
/// use chainless::{kernel::Annealing, math, variate::generator};
///
/// let well = |x: f32| -0.5 * x * x;
/// let mut log_density = |&[x]: &[f32; 1]| math::ln_add_exp(well(x + 20.0), 1.0 + well(x - 20.0));
/// let mut search = Annealing::new([-20.0]);
/// let [mode] = search.run(5_000, &mut log_density, &mut generator(1))?;
/// assert!((mode - 20.0).abs() < 0.01 && search.descents() >= 10);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Annealing<T, const N: usize> {
    explorer: Explorer<T, N>,
    /// Its density is that of the present stage.
    point: Point<[T; N]>,
    best: [T; N],
    height: T,
    /// `None` until the start has been checked.
    heat: Option<Heat<T>>,
    stage: i32,
    descents: u32,
}

impl<T: Float, const N: usize> Annealing<T, N> {
    /// A search from `start`, which the first [`run`](Self::run) checks.
    pub const fn new(start: [T; N]) -> Self {
        Self {
            explorer: Explorer::IDLE,
            point: Point::new(start),
            best: start,
            height: T::ZERO,
            heat: None,
            stage: 0,
            descents: 0,
        }
    }

    /// Takes `steps` steps, and gives the highest place so far.
    ///
    /// Many short calls give the same bits as one long call. The target must be the same in each.
    /// It fails on a start whose density is not finite, and with [`Problem::Drift`] while the first
    /// climb is running off without limit.
    pub fn run(
        &mut self,
        steps: usize,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Result<[T; N], Error> {
        if self.heat.is_none() {
            self.explorer.begin(&mut self.point, target)?;
            self.height = self.point.log_density(target);
            self.heat = Some(Heat::new(T::ONE, T::ZERO, T::ZERO));
        }
        for _ in 0..steps {
            self.step(target, rng);
        }
        if self.descents == 0 && self.explorer.is_unbounded() {
            return Err(Problem::Drift.into());
        }
        Ok(self.best)
    }

    /// The log-density of the highest place so far, once the search has begun.
    pub fn log_density(&self) -> Option<T> {
        self.heat.map(|_| self.height)
    }

    /// How many times the search has cooled onto a peak.
    pub const fn descents(&self) -> u32 {
        self.descents
    }

    fn step(&mut self, target: &mut impl Target<[T; N], Float = T>, rng: &mut impl Rng) {
        let Some(heat) = self.heat else { return };
        // The prior is cooled too, since the mode is that of the whole density.
        let mut watched = |x: &[T; N]| {
            let height = target.log_density(x);
            if height > self.height && height.is_finite() {
                (self.best, self.height) = (*x, height);
            }
            height
        };
        let view = &mut Tempered::at(&mut watched, heat);
        if self.point.known::<T>().is_none() {
            self.point.log_density(view);
            return;
        }
        self.explorer.step(&mut self.point, view, rng);
        // At β = 1 the explorer may have far to climb. Elsewhere it only has to keep up.
        let done = match self.stage {
            0 if self.descents == 0 => self.explorer.has_arrived(),
            0 => self.explorer.has_arrived() || self.explorer.sweeps > 200,
            _ => self.explorer.sweeps >= 12,
        };
        if done {
            self.next_stage(target, rng);
        }
    }

    fn next_stage(&mut self, target: &mut impl Target<[T; N], Float = T>, rng: &mut impl Rng) {
        let before = self.stage;
        self.stage += if before < 0 { 1 } else { 2 };
        let position = self.point.edit();
        if self.stage > COLDEST {
            self.stage = HOTTEST[(self.descents % 4) as usize];
            self.descents = self.descents.saturating_add(1);
            *position = self.best;
            if self.descents % 3 == 2 {
                target.scatter(position, rng);
            }
        }
        let power = |stage| math::powi(T::of(2.0), stage);
        self.explorer.frame.enlarge(math::sqrt(power(before - self.stage)));
        self.explorer.start(position);
        let depth = T::from_u32(5 + N as u32);
        self.heat = Some(Heat::new(power(self.stage), self.height, depth));
    }
}
