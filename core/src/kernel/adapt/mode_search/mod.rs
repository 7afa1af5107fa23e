//! Multi-start mode search: looking for modes that the mixture does not know.
//!
//! Each restart picks the best of some [candidates](starts) far from the known modes, and climbs from
//! there by coordinate search, until it comes to a known mode, converges on a new one, or proves
//! hopeless. How often restarts return to known modes says how much is left to find, as in Boender and
//! Rinnooy Kan (1987), "Bayesian stopping rules for multistart global optimization methods". The search
//! has a point of its own, and never moves the chain.

mod starts;
mod stored;

use super::mixture::{Mixture, MixtureFit};
use super::optimise::CoordinateSearch;
use crate::kernel::base::Point;
use crate::vector::squared_length;
use crate::{Float, Rng, Target, math, variate};
use starts::Strategy;

/// After the first number of restarts, it is suspect if none has returned to a known mode. After the
/// second, what has been found is taken to be all that there is. Both are counts that were fitted.
const RESTARTS: [u32; 2] = [8, 200];
/// An excess log-weight above which the mixture does not know a place: it underrates it twentyfold.
const UNKNOWN_EXCESS: f64 = 3.0;
/// A restart gives up on a peak once it has been steady for so many sweeps with such low log-odds. Fitted.
const HOPELESS: (u32, f64) = (3, -11.0);
/// Distant candidates lie from 8 to 8 e⁵, or 1,200, times a known mode's scale from it. Fitted.
const LEAST_DISTANCE: f64 = 8.0;
const LN_DISTANCE_RANGE: f64 = 5.0;
/// While every candidate is impossible, the distance shrinks by this factor. Fitted.
const RETREAT: f64 = 0.7;

#[derive(Clone, Debug)]
pub(crate) struct ModeSearch<T, const N: usize> {
    point: Point<[T; N]>,
    stage: Stage<T>,
    /// How many restarts have ended since the chain's own search converged.
    restarts: u32,
    /// How many since the mixture was started have led back to a known mode, or found nowhere else.
    returns: u32,
}

#[derive(Clone, Copy, Debug)]
enum Stage<T> {
    Idle,
    /// Trying candidates. The point is the best so far, and `best` its log-density.
    Choosing {
        distance: T,
        candidates_left: u32,
        best: T,
    },
    /// `is_promising` while it is as high as the chain, somewhere that the mixture does not know.
    Climbing {
        is_promising: bool,
    },
}

/// A mode that the mixture does not know. The coordinate search holds its shape.
pub(crate) struct NewMode<T, const N: usize> {
    /// A draw from it, and the log-density there.
    pub position: [T; N],
    pub log_density: T,
    /// ln of its mass over that of all the known modes, roughly.
    pub log_odds: T,
}

impl<T: Float, const N: usize> ModeSearch<T, N> {
    pub const IDLE: Self =
        Self { point: Point::new([T::ZERO; N]), stage: Stage::Idle, restarts: 0, returns: 0 };

    /// The sweeps after which a climb that has not converged is given up. Fitted.
    const MOST_SWEEPS: u32 = 100 + 4 * N as u32;
    /// A squared distance within which nearly all of a component's draws lie: 99.9% of a normal's.
    const NEARBY: u32 = 12 + 3 * N as u32;
    /// A climb's first axes, as a share of the way back. Candidates fall closer in few dimensions. Fitted.
    const FIRST_AXES: f64 = 0.3 * (N * N) as f64 / ((N + 3) * (N + 3)) as f64;

    /// Drops the restart that is under way.
    pub fn cancel(&mut self) {
        self.stage = Stage::Idle;
    }

    /// Forgets every restart.
    pub fn clear(&mut self) {
        (self.stage, self.restarts, self.returns) = (Stage::Idle, 0, 0);
    }

    /// Follows a fresh mixture, to which no restart has returned yet.
    pub fn forget_returns(&mut self) {
        (self.stage, self.returns) = (Stage::Idle, 0);
    }

    /// Follows a change that another kernel has made to the target.
    pub fn forget_log_density(&mut self) {
        self.point.edit();
    }

    /// Whether it seems to be climbing a mode that matters.
    pub fn is_promising(&self) -> bool {
        matches!(self.stage, Stage::Climbing { is_promising: true })
    }

    /// Whether most restarts end on other peaks, as among the aliases of a frequency. The highest may
    /// then have a small basin.
    pub fn has_far_to_go(&self) -> bool {
        self.restarts < RESTARTS[1] && self.restarts / 2 > self.returns
    }

    /// Whether a mode that matters may yet be found. If many restarts have not come upon the known
    /// ones a second time, they are as likely to have passed over another.
    pub fn expects_more(&self) -> bool {
        let [least, most] = RESTARTS;
        self.is_promising() || self.returns == 0 && (least..most).contains(&self.restarts)
    }

    /// Climbs from a place that the chain has stumbled on, with the axes that `search` has.
    pub fn climb_from(&mut self, point: &Point<[T; N]>, search: &mut CoordinateSearch<T, N>) {
        self.point.clone_from(point);
        self.stage = Stage::Climbing { is_promising: true };
        search.start(point.position());
    }

    /// Evaluates the density once, and gives any mode on which the `search` has just converged.
    pub fn step(
        &mut self,
        search: &mut CoordinateSearch<T, N>,
        fit: &MixtureFit<T, N>,
        chain_log_density: T,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> Option<NewMode<T, N>> {
        let Stage::Climbing { .. } = self.stage else {
            self.try_candidate(search, fit, target, rng);
            return None;
        };
        let sweeps = search.sweeps();
        search.step(&mut self.point, target, rng);
        let log_density = self.point.log_density(target);
        if search.sweeps() == sweeps && log_density.is_finite() {
            return None;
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
        if is_done || is_overdue || is_hopeless || has_returned || !log_density.is_finite() {
            self.end_restart(has_returned);
        } else {
            self.stage = Stage::Climbing { is_promising };
        }
        (is_done && is_unknown).then_some(NewMode { position, log_density, log_odds })
    }

    /// Tries one more candidate and keeps the higher, since a search at random finds narrow peaks on a
    /// plateau sooner than a walk does. After the last it starts to climb.
    fn try_candidate(
        &mut self,
        search: &mut CoordinateSearch<T, N>,
        fit: &MixtureFit<T, N>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) {
        let strategy = Strategy::of_restart(self.restarts);
        let (mut distance, candidates_left, mut best) = match self.stage {
            Stage::Choosing { distance, candidates_left, best } => {
                (distance, candidates_left, best)
            }
            _ => {
                search.estimate.clone_from(&fit.mixture().choose(rng).component.map.affine);
                let factor = math::exp(T::of(LN_DISTANCE_RANGE) * variate::unit(rng));
                let candidates = strategy.candidates::<N>(self.has_far_to_go(), rng);
                (T::of(LEAST_DISTANCE) * factor, candidates, T::NEG_INFINITY)
            }
        };
        let mut candidate = Point::new(strategy.candidate(&search.estimate, distance, target, rng));
        let log_density = candidate.log_density(target);
        let is_all_impossible = !log_density.is_finite() && !best.is_finite();
        if is_all_impossible {
            distance *= T::of(RETREAT);
        } else if log_density > best && !Self::is_known(fit, candidate.position(), log_density) {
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

    fn begin_climb(&mut self, strategy: Strategy, search: &mut CoordinateSearch<T, N>) {
        let x = self.point.position();
        if strategy.keeps_scale() {
            let way_back = math::sqrt(squared_length(&search.estimate.whiten(x)) / T::of(N as f64));
            let factor = T::of(Self::FIRST_AXES) * way_back;
            search.estimate.enlarge(factor.at_least(T::ONE).at_most(math::sqrt(T::MAX)));
            search.start(x);
        } else {
            search.start_cold(x);
        }
        self.stage = Stage::Climbing { is_promising: false };
    }

    fn end_restart(&mut self, found_nothing_new: bool) {
        self.restarts = self.restarts.saturating_add(1);
        self.returns = self.returns.saturating_add(found_nothing_new.into());
        self.stage = Stage::Idle;
    }

    /// Whether `x` is on the slopes of a mode that the mixture covers.
    fn is_known(fit: &MixtureFit<T, N>, x: &[T; N], log_density: T) -> bool {
        let mut body = fit.mixture().body().iter();
        body.any(|component| component.map.squared_distance(x) < T::from_u32(Self::NEARBY))
            && fit.excess_at(x, log_density) < T::of(UNKNOWN_EXCESS)
    }
}
