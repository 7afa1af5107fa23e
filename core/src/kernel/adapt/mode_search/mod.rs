//! Looking for mass that the mixture does not know: other modes, and tails that run on.
//!
//! [Restarts](restart) climb from far away, and [probes](probe) walk outwards from within. A
//! [tally](tally) of how they end says when to stop. The search has a point of its own, and never
//! moves the chain.

mod probe;
mod restart;
mod starts;
mod stored;
mod tally;

pub(crate) use probe::Tilted;

use super::mixture::MixtureFit;
use super::optimise::RestartableSearch;
use crate::kernel::base::Point;
use crate::{Float, Rng, Target};
use tally::Tally;

/// An excess log-weight above which the mixture does not know a place: it underrates it twentyfold.
const UNKNOWN_EXCESS: f64 = 3.0;

#[derive(Clone, Debug)]
pub(crate) struct ModeSearch<T, const N: usize> {
    point: Point<[T; N]>,
    stage: Stage<T>,
    tally: Tally,
}

#[derive(Clone, Copy, Debug)]
enum Stage<T> {
    Idle,
    /// Trying candidates for a restart. The point is the best so far, and `best` its log-density.
    Choosing {
        distance: T,
        candidates_left: u32,
        best: T,
    },
    /// `is_promising` while it is as high as the chain, somewhere that the mixture does not know.
    Climbing {
        is_promising: bool,
    },
    Probing,
    Found(Discovery<T>),
}

/// Mass that the mixture does not know, at the search's point. The coordinate search holds its shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Discovery<T> {
    /// ln of its mass over all that is known, roughly.
    pub log_odds: T,
    /// Whether it is a mode of its own, and not a tail of a known one.
    pub is_mode: bool,
}

impl<T: Float, const N: usize> ModeSearch<T, N> {
    pub const IDLE: Self =
        Self { point: Point::new([T::ZERO; N]), stage: Stage::Idle, tally: Tally::COLD };

    /// Forgets every restart.
    pub fn clear(&mut self) {
        (self.stage, self.tally) = (Stage::Idle, Tally::COLD);
    }

    /// Starts counting again, since new data may have raised another mode.
    pub fn reopen(&mut self) {
        (self.stage, self.tally) = (Stage::Idle, Tally::REOPENED);
    }

    /// Follows a change that another kernel has made to the target.
    pub fn forget_log_density(&mut self) {
        self.point.edit();
    }

    /// What has been found. The search waits there until it is [dismissed](Self::dismiss).
    pub fn discovery(&self) -> Option<Discovery<T>> {
        if let Stage::Found(discovery) = self.stage { Some(discovery) } else { None }
    }

    /// Where that is.
    pub fn position(&self) -> &[T; N] {
        self.point.position()
    }

    /// Goes on from a discovery. After one that `matters`, the count starts again.
    pub fn dismiss(&mut self, matters: bool) {
        match self.stage {
            Stage::Found(Discovery { is_mode: false, .. }) => self.tally.count_probe(matters),
            _ if matters => self.tally.count_mode(),
            _ => self.tally.count_restart(false),
        }
        self.stage = Stage::Idle;
    }

    /// Whether it seems to be climbing a mode that matters.
    pub fn is_promising(&self) -> bool {
        matches!(self.stage, Stage::Climbing { is_promising: true })
    }

    /// Whether there is evidence that nothing is left to find.
    pub fn is_complete(&self) -> bool {
        self.tally.has_enough_restarts
            && self.tally.has_enough_probes()
            && !self.is_promising()
            && self.discovery().is_none()
    }

    /// Whether a mode that matters may well be found yet.
    pub fn expects_more(&self) -> bool {
        self.is_promising() || self.tally.is_rough()
    }

    /// Evaluates the density at most once, using the `search` for its own point.
    pub fn step(
        &mut self,
        search: &mut RestartableSearch<T, N>,
        fit: &MixtureFit<T, N>,
        chain_log_density: T,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) {
        match self.stage {
            Stage::Found(_) => {}
            Stage::Idle if !self.tally.wants_probe(fit.has_light_tail()) => {
                self.try_candidate(search, fit, target, rng);
            }
            Stage::Idle | Stage::Probing => self.probe(search, fit, target, rng),
            Stage::Choosing { .. } => self.try_candidate(search, fit, target, rng),
            Stage::Climbing { .. } => self.climb(search, fit, chain_log_density, target, rng),
        }
    }
}
