//! Looking for modes that the mixture does not know.

use super::aim::Aim;
use super::mixture::Mixture;
use super::sampler::Sampler;
use crate::kernel::Point;
use crate::kernel::adaptive::compact;
use crate::kernel::adaptive::explorer::Explorer;
use crate::{Float, Rng, Target, math};

/// The trips after which scouts take what they have found to be all that there is.
const THOROUGH: u32 = 200;

/// A second point, which is thrown far from the known modes and explores from where it lands.
#[derive(Clone, Debug)]
pub(super) struct Scout<T, const N: usize> {
    pub(super) point: Point<[T; N]>,
    pub(super) errand: Errand<T>,
    /// How many trips have ended since the chain stopped exploring.
    pub(super) trips: u32,
    /// How many since the mixture was started have led back to a known mode, or found nowhere else.
    pub(super) returns: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Errand<T> {
    Resting,
    /// Being thrown `reach` widths. `best` is the log-density of the best landing so far.
    Landing {
        reach: T,
        throws_left: u32,
        best: T,
    },
    /// `promising` while it is as high as the chain, somewhere that the mixture does not cover.
    Exploring {
        promising: bool,
    },
}

impl<T: Float, const N: usize> Scout<T, N> {
    pub(super) const RESTING: Self =
        Self { point: Point::new([T::ZERO; N]), errand: Errand::Resting, trips: 0, returns: 0 };

    pub(super) fn recall(&mut self) {
        self.errand = Errand::Resting;
    }

    /// Whether it seems to be climbing a mode that matters.
    pub(super) fn is_promising(&self) -> bool {
        matches!(self.errand, Errand::Exploring { promising: true })
    }

    /// Whether most trips end on other peaks, as among the aliases of a frequency. The highest may
    /// then have a small basin, so the search gets more steps, and each trip more throws.
    pub(super) fn has_far_to_search(&self) -> bool {
        self.trips < THOROUGH && self.trips / 2 > self.returns
    }

    /// Whether a mode that matters may yet be found. If many trips have not come upon the known ones
    /// a second time, they are as likely to have passed over another.
    pub(super) fn expects_more(&self) -> bool {
        self.is_promising() || self.returns == 0 && (8..THOROUGH).contains(&self.trips)
    }

    /// Explores from a place that the chain has stumbled on.
    pub(super) fn send_to(&mut self, point: &Point<[T; N]>, explorer: &mut Explorer<T, N>) {
        self.point.clone_from(point);
        self.errand = Errand::Exploring { promising: true };
        explorer.start(point.position());
    }

    /// Evaluates the density once. True when the explorer has settled on an unknown mode.
    pub(super) fn step(
        &mut self,
        explorer: &mut Explorer<T, N>,
        sampler: &Sampler<T, N>,
        chain_height: T,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> bool {
        let Errand::Exploring { .. } = self.errand else {
            self.throw(explorer, sampler, target, rng);
            return false;
        };
        let sweeps = explorer.sweeps;
        explorer.step(&mut self.point, target, rng);
        let height = compact::height(&mut self.point, target);
        if explorer.sweeps == sweeps && height.is_finite() {
            return false;
        }
        let x = self.point.position();
        let underrated = sampler.surprise(x, height) > T::of(3.0);
        let promising = underrated && height > chain_height;
        // A scout that never settles is on an endless plateau, unless it stands higher than the chain.
        let tired = explorer.sweeps > 100 + 4 * N as u32;
        let settled = explorer.has_arrived() || tired && promising;
        let hopeless =
            explorer.calm_sweeps >= 3 && self.log_odds(explorer, sampler, height) < T::of(-11.0);
        let known = Self::is_known(sampler, x, height);
        if settled || tired || hopeless || known || !height.is_finite() {
            self.come_home(known);
        } else {
            self.errand = Errand::Exploring { promising };
        }
        settled && underrated
    }

    /// The log of the mass around the scout over that of all the known modes, roughly.
    pub(super) fn log_odds(
        &self,
        explorer: &Explorer<T, N>,
        sampler: &Sampler<T, N>,
        height: T,
    ) -> T {
        height
            - Mixture::ln_density_alone(&explorer.frame, self.point.position())
            - sampler.usual_excess
    }

    /// Throws the scout once more and keeps the higher place, since a search at random finds narrow
    /// peaks on a plateau sooner than a walk does. After the last throw it starts to explore.
    fn throw(
        &mut self,
        explorer: &mut Explorer<T, N>,
        sampler: &Sampler<T, N>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) {
        let (mixture, aim) = (&sampler.mixture, Aim::of_trip(self.trips));
        let (mut reach, throws_left, mut best) = match self.errand {
            Errand::Landing { reach, throws_left, best } => (reach, throws_left, best),
            _ => {
                let home = mixture.pick(None, rng);
                explorer.frame.copy(&mixture.at(home).frame, T::ONE, T::ZERO);
                // From 8 to 1,200 widths, evenly in the logarithm.
                let reach = T::of(8.0) * math::exp(T::of(5.0) * compact::unit(rng));
                (reach, aim.throws::<N>(self.has_far_to_search(), rng), T::NEG_INFINITY)
            }
        };
        let home = &mut explorer.frame;
        let position = aim.throw(home, reach, target, rng);
        let mut landing = Point::new(position);
        let height = compact::height(&mut landing, target);
        if !height.is_finite() && !best.is_finite() {
            reach *= T::of(0.7);
        } else if height > best && !Self::is_known(sampler, &position, height) {
            (self.point, best) = (landing, height);
        }
        if throws_left > 0 || !height.is_finite() && !best.is_finite() && reach > T::ONE {
            self.errand =
                Errand::Landing { reach, throws_left: throws_left.saturating_sub(1), best };
        } else if best.is_finite() {
            // Steps start at a fraction of the way home, less in few dimensions where throws fall close.
            let (x, n) = (self.point.position(), T::from_u32(N as u32));
            let share = T::of(0.3) * n * n / ((n + T::of(3.0)) * (n + T::of(3.0)));
            if matches!(aim, Aim::Rescale | Aim::Mirror) {
                explorer.start_cold(x);
            } else {
                home.enlarge((share * math::sqrt(home.bent_distance(x) / n)).at_least(T::ONE));
                explorer.start(x);
            }
            self.errand = Errand::Exploring { promising: false };
        } else {
            self.come_home(true);
        }
    }

    #[inline(never)]
    fn come_home(&mut self, found_nothing_new: bool) {
        self.trips = self.trips.saturating_add(1);
        self.returns = self.returns.saturating_add(found_nothing_new.into());
        self.errand = Errand::Resting;
    }

    /// Whether `x` is on the slopes of a mode that the mixture covers.
    fn is_known(sampler: &Sampler<T, N>, x: &[T; N], height: T) -> bool {
        let nearby = T::of(12.0) + T::of(3.0) * T::from_u32(N as u32);
        sampler.mixture.body().any(|c| c.frame.bent_distance(x) < nearby)
            && sampler.surprise(x, height) < T::of(3.0)
    }
}
