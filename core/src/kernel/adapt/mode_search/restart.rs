//! Restarts: multi-start local search for other modes.
//!
//! Each picks the best of some [candidates](super::starts) away from the known modes, and climbs from
//! there by coordinate search, until it comes to a known mode, converges on a new one, or proves
//! hopeless.

use super::starts::Strategy;
use super::{Discovery, ModeSearch, Stage, Tilted, UNKNOWN_EXCESS};
use crate::kernel::adapt::mixture::{Mixture, MixtureFit};
use crate::kernel::adapt::optimise::RestartableSearch;
use crate::kernel::base::Point;
use crate::vector::squared_length;
use crate::{Float, Rng, Target, math, variate};

/// A restart gives up on a peak once it has been steady for so many sweeps with such low log-odds. Fitted.
const HOPELESS: (u32, f64) = (6, -11.0);
/// Distant candidates lie from 8 to 8 e⁵, or 1,200, times a known mode's scale from it. Fitted.
const LEAST_DISTANCE: f64 = 8.0;
const LN_DISTANCE_RANGE: f64 = 5.0;
/// The best of a scatter may be on a narrow peak, so its first axes are shorter by this factor. Fitted.
const SCATTER_AXES: f64 = 0.05;
/// While every candidate is impossible, the distance shrinks by this factor. Fitted.
const RETREAT: f64 = 0.7;

impl<T: Float, const N: usize> ModeSearch<T, N> {
    /// The sweeps after which a climb that has not converged is given up. Fitted.
    const MOST_SWEEPS: u32 = 100 + 4 * N as u32;
    /// A squared distance within which nearly all of a component's draws lie: 99.9% of a normal's.
    const NEARBY: u32 = 12 + 3 * N as u32;
    /// A climb's first axes, as a share of the way back. Candidates fall closer in few dimensions. Fitted.
    const FIRST_AXES: f64 = 0.3 * (N * N) as f64 / ((N + 3) * (N + 3)) as f64;

    /// Takes a step of the climb, and judges it at the end of each sweep.
    pub(super) fn climb(
        &mut self,
        search: &mut RestartableSearch<T, N>,
        fit: &MixtureFit<T, N>,
        chain_log_density: T,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) {
        let (sweeps, target) = (search.sweeps(), &mut Tilted::level(target));
        search.step(&mut self.point, target, rng);
        let log_density = self.point.log_density(target);
        if search.sweeps() == sweeps && log_density.is_finite() {
            return;
        }
        let position = *self.point.position();
        let log_odds =
            fit.excess(log_density - Mixture::ln_density_alone(&search.estimate, &position));
        let is_unknown = fit.excess_at(&position, log_density) > T::of(UNKNOWN_EXCESS);
        let is_promising = is_unknown && log_density > chain_log_density;
        // A climb that never converges is on an endless plateau, unless it is higher than the chain.
        let is_overdue = search.sweeps() > Self::MOST_SWEEPS;
        let is_done = search.has_converged() || is_overdue && is_promising;
        let is_hopeless = search.steady_sweeps() >= HOPELESS.0 && log_odds < T::of(HOPELESS.1);
        let has_returned = Self::is_known(fit, &position, log_density);
        if is_done && is_unknown {
            self.stage = Stage::Found(Discovery { log_odds, is_mode: true });
        } else if is_done || is_overdue || is_hopeless || has_returned || !log_density.is_finite() {
            self.end_restart(has_returned || is_done);
        } else {
            self.stage = Stage::Climbing { is_promising };
        }
    }

    /// Tries one more candidate and keeps the higher, since a search at random finds narrow peaks on a
    /// plateau sooner than a walk does. After the last it starts to climb.
    pub(super) fn try_candidate(
        &mut self,
        search: &mut RestartableSearch<T, N>,
        fit: &MixtureFit<T, N>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) {
        let strategy = Strategy::of_restart(self.tally.restarts);
        let (mut distance, candidates_left, mut best) = match self.stage {
            Stage::Choosing { distance, candidates_left, best } => {
                (distance, candidates_left, best)
            }
            _ => {
                search.estimate.copy(&fit.mixture().choose(rng).component.map.affine);
                let factor = math::exp(T::of(LN_DISTANCE_RANGE) * variate::unit(rng));
                // Many candidates pay only where they are spread over a declared region.
                let is_thorough =
                    self.tally.other_peaks > 0 && target.scatter(self.point.edit(), rng);
                let candidates = strategy.candidates::<N>(is_thorough, rng);
                (T::of(LEAST_DISTANCE) * factor, candidates, T::NEG_INFINITY)
            }
        };
        let place = strategy.candidate(&search.estimate, &search.origin, distance, target, rng);
        let mut candidate = Point::new(place);
        let log_density = candidate.log_density(target);
        let is_all_impossible = !log_density.is_finite() && !best.is_finite();
        if is_all_impossible {
            distance *= T::of(RETREAT);
        } else if log_density > best && !Self::is_known(fit, &place, log_density) {
            (self.point, best) = (candidate, log_density);
        }
        if candidates_left > 0 || is_all_impossible && distance > T::ONE {
            let candidates_left = candidates_left.saturating_sub(1);
            self.stage = Stage::Choosing { distance, candidates_left, best };
        } else if best.is_finite() {
            self.begin_climb(strategy, search);
        } else {
            self.end_restart(true);
        }
    }

    fn begin_climb(&mut self, strategy: Strategy, search: &mut RestartableSearch<T, N>) {
        let x = self.point.position();
        if strategy.keeps_scale() {
            let way_back = math::sqrt(squared_length(&search.estimate.whiten(x)) / T::of(N as f64));
            let caution = if strategy == Strategy::Scatter { T::of(SCATTER_AXES) } else { T::ONE };
            let factor = T::of(Self::FIRST_AXES) * caution * way_back;
            search.estimate.enlarge(factor.at_least(T::ONE).at_most(math::sqrt(T::MAX)));
            search.start(x);
        } else {
            search.start_cold(x);
        }
        self.stage = Stage::Climbing { is_promising: false };
    }

    fn end_restart(&mut self, has_returned: bool) {
        self.tally.count_restart(has_returned);
        self.stage = Stage::Idle;
    }

    /// Whether `x` is on the slopes of a mode that the mixture covers.
    fn is_known(fit: &MixtureFit<T, N>, x: &[T; N], log_density: T) -> bool {
        let mut body = fit.mixture().body().iter();
        body.any(|component| component.map.squared_distance(x) < T::from_u32(Self::NEARBY))
            && fit.excess_at(x, log_density) < T::of(UNKNOWN_EXCESS)
    }
}
