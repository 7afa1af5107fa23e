//! Each mode's weight, centre and spread, from a tree of cuts at the valleys of the marginals.

mod bins;
mod regions;
mod replicas;

use super::parts::{Verdict, Watch, real};
use super::{Chance, CountPool, Counts, Ess};
use crate::chain::Step;
use crate::{Float, Problem};
use regions::Region;
use replicas::Replicas;

// These were chosen.
/// The fewest effective draws in each mode. A few brief visits do not show that a mode is light, only
/// that it is hard to reach.
const LEAST_VISITS: f64 = 10.0;
/// The regions are reviewed each time that the run grows by one part in this many, and by this many draws.
const REVIEW_GROWTH: u64 = 8;
const REVIEW_DRAWS: u64 = 128;
/// The draws between two counts of where the replicas are.
const CENSUS_DRAWS: u64 = 64;

/// One mode of a posterior, as [`Modes`] reports it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Mode<T, const N: usize> {
    /// Its share of the posterior, with an interval for the error of the run.
    pub weight: Chance<T>,
    /// The mean of its draws.
    pub centre: [T; N],
    /// Their standard deviation in each parameter.
    pub spread: [T; N],
}

/// Sorts the draws into as many modes as there are, up to `K`, and needs no scales.
///
/// It cuts the space wherever one parameter's draws have a deep valley, and then looks within each
/// part, so a skewed or curved mode stays whole. So do modes that overlap in every parameter.
/// Weights and moments count from the last cut, which in a run that mixes comes early.
///
/// In `f32` it takes about 115 K (N + 1) + 240 N + 760 bytes.
///
/// ```
/// use chainless::{sink::Modes, variate};
///
/// let mut rng = variate::generator(1);
/// let mut modes = Modes::<f32, 1>::new();
/// for _ in 0..10_000 {
///     let centre = if variate::unit::<f32>(&mut rng) < 0.3 { -20.0 } else { 20.0 };
///     modes.push(&[centre + variate::standard_normal::<f32>(&mut rng)]);
/// }
/// let [heavier, lighter] = modes.estimate()?[..] else { panic!() };
/// assert!((heavier.centre[0] - 20.0).abs() < 0.1);
/// assert!((lighter.weight.probability - 0.3).abs() < 0.02);
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Modes<T, const N: usize, const K: usize = 6> {
    /// The first begins as the whole space, and each later one is cut from an earlier one.
    regions: [Region<T, N>; K],
    cuts: usize,
    /// Whether a valley was left uncut for want of room.
    overflowed: bool,
    /// The region of each draw since the last cut.
    visits: Counts<T, K>,
    replicas: Replicas<K>,
    /// The reviews that it will take to find again any cuts that were undone with a false one.
    reviews_owed: u8,
    /// The count at which the regions were last reviewed.
    reviewed: u64,
    /// These cover the whole run, whatever the cuts.
    watch: Watch,
    errors: Ess<T, N>,
    last: [T; N],
}

impl<T: Float, const N: usize, const K: usize> Modes<T, N, K> {
    /// No draws yet.
    pub const fn new() -> Self {
        const { assert!(N >= 1 && K >= 1, "there must be a parameter, and room for a mode") };
        Self {
            regions: [const { Region::EMPTY }; K],
            cuts: 0,
            overflowed: false,
            visits: Counts::new(),
            replicas: Replicas::UNSEEN,
            reviews_owed: 0,
            reviewed: 0,
            watch: Watch::EMPTY,
            errors: Ess::new(),
            last: [T::ZERO; N],
        }
    }

    /// Forgets every draw.
    pub fn clear(&mut self) {
        self.keep_cuts(0);
        self.reviews_owed = 0;
        (self.reviewed, self.watch, self.last) = (0, Watch::EMPTY, [T::ZERO; N]);
        self.errors.clear();
    }

    /// Adds a draw that came from no chain.
    pub fn push(&mut self, draw: &[T; N]) {
        self.add(draw, &Step::PUSHED);
    }

    /// How many draws there have been.
    pub fn count(&self) -> u64 {
        self.watch.count
    }

    /// The modes, heaviest first, if the diagnostics pass.
    ///
    /// More than `K` of them is [`Problem::TooManyValues`].
    pub fn estimate(&self) -> Result<heapless::Vec<Mode<T, N>, K>, Problem> {
        let mut verdict = Verdict::default();
        self.watch.check::<T>(&mut verdict);
        (0..N).for_each(|axis| self.check(axis, &mut verdict));
        verdict.refuse_if(self.overflowed, Problem::TooManyValues);
        let is_unsure = self.live().skip(1).any(|region| !region.cut.still_dips());
        verdict
            .refuse_if(!self.overflowed && (is_unsure || self.reviews_owed > 0), Problem::LowEss);
        verdict.result()?;
        let most_ess = self.most_ess();
        let mut modes = heapless::Vec::<Mode<T, N>, K>::new();
        for (index, Region { moments, .. }) in self.live().enumerate() {
            if moments.count() < 2 {
                return Err(Problem::LowEss);
            }
            let mut mode = Mode {
                weight: CountPool::of(&self.visits).probability_within(index, most_ess)?,
                centre: core::array::from_fn(|i| moments.mean(i).unwrap_or(T::NAN)),
                spread: core::array::from_fn(|i| moments.sd(i).unwrap_or(T::NAN)),
            };
            if mode.weight.probability * mode.weight.ess < T::of(LEAST_VISITS) {
                return Err(Problem::LowEss);
            }
            for other in &mut modes {
                if mode.weight.probability > other.weight.probability {
                    core::mem::swap(other, &mut mode);
                }
            }
            modes.push(mode).map_err(|_| Problem::TooManyValues)?;
        }
        Ok(modes)
    }

    /// Checks one parameter's draws over the whole run.
    fn check(&self, axis: usize, verdict: &mut Verdict) {
        let moments = self.errors.moments();
        let Some(mean) = moments.mean(axis) else {
            return verdict.refuse(Problem::NonFiniteDraw);
        };
        let variance = moments.variance(axis).unwrap_or(T::INFINITY);
        if variance == T::ZERO {
            return verdict.refuse(self.watch.explain_constant(mean));
        }
        verdict.check_scale(mean, variance);
        let ess = self.errors.ess(axis).unwrap_or(T::NAN);
        verdict.check_ess(ess, real(self.count()), T::from_u32(self.watch.divergences));
    }

    /// What the replicas' comings and goings allow any weight to be worth.
    fn most_ess(&self) -> T {
        let tallies = self.visits.counts.iter().zip(&self.visits.arrivals).enumerate();
        let heaviest = tallies.max_by_key(|&(_, (&count, _))| count);
        heaviest.map_or(T::INFINITY, |(region, (&count, &arrivals))| {
            self.replicas.most_ess(region, real::<T>(count) / real(self.visits.count()), arrivals)
        })
    }

    fn live(&self) -> impl Iterator<Item = &Region<T, N>> {
        self.regions.iter().take(self.cuts.saturating_add(1))
    }

    fn add(&mut self, draw: &[T; N], step: &Step) {
        // A repeated value says nothing new about where the valleys are.
        let fresh = |axis: usize| draw.get(axis).filter(|&x| Some(x) != self.last.get(axis));
        let mut home = 0;
        for (index, Region { cut, .. }) in
            self.regions.iter_mut().enumerate().skip(1).take(self.cuts)
        {
            if cut.parent == home {
                if let Some(&x) = fresh(cut.axis) {
                    cut.evidence.add(x);
                }
                if draw.get(cut.axis) > Some(&cut.above) {
                    home = index;
                }
            }
        }
        if let Some(region) = self.regions.get_mut(home) {
            region.moments.push(draw);
            for (axis, histogram) in region.histograms.iter_mut().enumerate() {
                if let Some(&x) = fresh(axis) {
                    histogram.add(x);
                }
            }
        }
        self.visit(home, draw[0], step);
        self.errors.push(draw);
        self.watch.observe(step, *draw != self.last);
        self.last = *draw;
        if self.count().wrapping_sub(self.reviewed)
            >= (self.reviewed / REVIEW_GROWTH).max(REVIEW_DRAWS)
        {
            self.reviewed = self.count();
            self.review();
        }
    }

    /// Counts a draw in the region `home`. It has arrived there only if its own replica was last seen
    /// elsewhere.
    fn visit(&mut self, home: usize, witness: T, step: &Step) {
        self.visits.last = self.replicas.see(step.replica, home) as u32;
        self.visits.add(Some(home), Some(witness), step);
        if self.visits.count().is_multiple_of(CENSUS_DRAWS) {
            self.replicas.take_census();
        }
    }
}

sink!([T: Float, const N: usize, const K: usize] Modes<T, N, K>, [T; N],
    |modes, draw, step| modes.add(draw, step));
