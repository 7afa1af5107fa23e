//! Simulated annealing: searching for the highest mode by heating and cooling.
//!
//! It is an optimiser, and samples nothing. Source: Kirkpatrick, Gelatt and Vecchi (1983),
//! "Optimization by simulated annealing".

use super::CoordinateSearch;
use crate::kernel::base::Point;
use crate::target::tempered::{Temperature, Tempered};
use crate::{Error, Float, Problem, Rng, Target, math};

/// Stage s has β = 2^s. A descent ends at this stage, where a normal is 1/64 of its own width.
const COLDEST: i32 = 12;
/// The stages that descents start from, in turn. Mild ones suit heavy tails and near modes. Fitted.
const HOTTEST: [i32; 4] = [-8, -4, -12, -18];
/// The sweeps at each stage, in which the search only has to keep up with the cooling. Fitted.
const STAGE_SWEEPS: u32 = 12;
/// The most sweeps at β = 1, where a later descent may have far to climb. Fitted.
const CLIMB_SWEEPS: u32 = 200;
/// One descent in this many starts from wherever the target scatters it. Fitted.
const SCATTER_EVERY: u32 = 3;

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
    search: CoordinateSearch<T, N>,
    /// Its density is that of the present stage.
    point: Point<[T; N]>,
    best: [T; N],
    highest: T,
    /// `None` until the start has been checked.
    temperature: Option<Temperature<T>>,
    stage: i32,
    descents: u32,
}

impl<T: Float, const N: usize> Annealing<T, N> {
    /// A search from `start`, which the first [`run`](Self::run) checks.
    pub const fn new(start: [T; N]) -> Self {
        Self {
            search: CoordinateSearch::IDLE,
            point: Point::new(start),
            best: start,
            highest: T::ZERO,
            temperature: None,
            stage: 0,
            descents: 0,
        }
    }

    /// Takes `steps` steps, and gives the highest place so far.
    ///
    /// Many short calls give the same bits as one long call. The target must be the same in each.
    /// It fails on a start whose density is not finite, and with [`Problem::Improper`] while the first
    /// climb is running off without limit.
    pub fn run(
        &mut self,
        steps: usize,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Result<[T; N], Error> {
        if self.temperature.is_none() {
            self.search.begin(&mut self.point, target)?;
            self.highest = self.point.log_density(target);
            self.temperature = Some(Temperature::new(T::ONE, T::ZERO, T::ZERO));
        }
        for _ in 0..steps {
            self.step(target, rng);
        }
        if self.descents == 0 && self.search.has_run_off() {
            return Err(Problem::Improper.into());
        }
        Ok(self.best)
    }

    /// The log-density of the highest place so far, once the search has begun.
    pub fn log_density(&self) -> Option<T> {
        self.temperature.map(|_| self.highest)
    }

    /// How many times the search has cooled onto a peak.
    pub const fn descents(&self) -> u32 {
        self.descents
    }

    fn step(&mut self, target: &mut impl Target<[T; N], Float = T>, rng: &mut impl Rng) {
        let Some(temperature) = self.temperature else { return };
        // The prior is cooled too, since the mode is that of the whole density.
        let mut watched = |x: &[T; N]| {
            let log_density = target.log_density(x);
            if log_density > self.highest && log_density.is_finite() {
                (self.best, self.highest) = (*x, log_density);
            }
            log_density
        };
        let view = &mut Tempered::at(&mut watched, temperature);
        if self.point.known::<T>().is_none() {
            self.point.log_density(view);
            return;
        }
        self.search.step(&mut self.point, view, rng);
        let done = match self.stage {
            0 if self.descents == 0 => self.search.has_converged(),
            0 => self.search.has_converged() || self.search.sweeps() > CLIMB_SWEEPS,
            _ => self.search.sweeps() >= STAGE_SWEEPS,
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
            self.stage = HOTTEST[self.descents as usize % HOTTEST.len()];
            self.descents = self.descents.saturating_add(1);
            *position = self.best;
            if self.descents % SCATTER_EVERY == SCATTER_EVERY - 1 {
                target.scatter(position, rng);
            }
        }
        let power = |stage| math::powi(T::of(2.0), stage);
        self.search.estimate.enlarge(math::sqrt(power(before - self.stage)));
        self.search.start(position);
        // A normal's draws lie N / 2 below its peak, so this leaves nearly all of them above the knee.
        let depth = T::from_u32(5 + N as u32);
        self.temperature = Some(Temperature::new(power(self.stage), self.highest, depth));
    }
}
