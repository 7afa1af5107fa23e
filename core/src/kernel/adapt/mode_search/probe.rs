//! Tail probes: following a ridge past the end of the mixture.
//!
//! A chain shows only the gaps that it reaches, and it seldom reaches the far end of a thin ridge. A
//! probe is a coordinate search on the density times a power of the distance from the posterior's
//! centre. On a light tail that shifts it by a few sds, and along a ridge it carries it to the end.
//! The tilt is this library's own device, after umbrella sampling (Torrie and Valleau 1977).

use super::{Discovery, ModeSearch, Stage, UNKNOWN_EXCESS};
use crate::kernel::adapt::mixture::{Mixture, MixtureFit, TransportMap};
use crate::kernel::adapt::optimise::RestartableSearch;
use crate::{Float, Rng, Target, math, variate};

/// The power of one plus the squared distance. Fitted.
const TILT: f64 = 3.0;
/// A probe's axes say little before the first number of sweeps, and it gives up after the second. Fitted.
const SWEEPS: [u32; 2] = [4, 150];
/// It ends sooner once its axes have been steady for this many, which in a funnel they are not. Fitted.
const STEADY_SWEEPS: u32 = 35;
/// The log-odds from which a tail matters, though only a part of it is counted. Fitted.
const LEAST_LOG_ODDS: f64 = -8.0;

/// A target, tilted away from a `centre` if there is one.
///
/// Every coordinate search of the default kernel goes through this, so that one copy is compiled.
pub(crate) struct Tilted<'a, D, T, const N: usize> {
    target: &'a mut D,
    centre: Option<&'a TransportMap<T, N>>,
}

impl<'a, D, T: Float, const N: usize> Tilted<'a, D, T, N> {
    pub fn level(target: &'a mut D) -> Self {
        Self { target, centre: None }
    }

    fn tilt(&self, x: &[T; N]) -> T {
        let tilt = |centre: &TransportMap<T, N>| math::ln(T::ONE + centre.squared_distance(x));
        self.centre.map_or(T::ZERO, |centre| T::of(TILT) * tilt(centre))
    }
}

impl<D: Target<[T; N], Float = T>, T: Float, const N: usize> Target<[T; N]>
    for Tilted<'_, D, T, N>
{
    type Float = T;

    fn log_density(&mut self, x: &[T; N]) -> T {
        self.target.log_density(x) + self.tilt(x)
    }

    fn scatter(&mut self, x: &mut [T; N], rng: &mut dyn Rng) -> bool {
        self.target.scatter(x, rng)
    }
}

impl<T: Float, const N: usize> ModeSearch<T, N> {
    /// Takes a step of a probe, which starts at a draw from the mixture.
    pub(super) fn probe(
        &mut self,
        search: &mut RestartableSearch<T, N>,
        fit: &MixtureFit<T, N>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) {
        let tilted = &mut Tilted { target, centre: Some(&fit.mixture().defensive().map) };
        let sweeps = search.sweeps();
        if let Stage::Idle = self.stage {
            let map = &fit.mixture().choose(rng).component.map;
            *self.point.edit() = map.forward(&variate::standard_normals(rng));
            search.estimate.copy(&map.affine);
            search.start(self.point.position());
            if self.point.log_density(tilted).is_finite() {
                self.stage = Stage::Probing;
            }
            return;
        }
        search.step(&mut self.point, tilted, rng);
        if search.sweeps() == sweeps {
            return;
        }
        let position = *self.point.position();
        let log_density = self.point.log_density(tilted) - tilted.tilt(&position);
        // A component here would have the probe's axes. A typical draw is N / 2 below its centre.
        search.estimate.location = position;
        let peak = Mixture::ln_density_alone(&search.estimate, &position);
        let log_odds = fit.excess(log_density - peak) + T::of(0.5 * N as f64);
        if search.sweeps() >= SWEEPS[0]
            && log_odds > T::of(LEAST_LOG_ODDS)
            && fit.excess_at(&position, log_density) > T::of(UNKNOWN_EXCESS)
        {
            self.stage = Stage::Found(Discovery { log_odds, is_mode: false });
        } else if search.steady_sweeps() >= STEADY_SWEEPS || search.sweeps() >= SWEEPS[1] {
            self.tally.count_probe(false);
            self.stage = Stage::Idle;
        }
    }
}
