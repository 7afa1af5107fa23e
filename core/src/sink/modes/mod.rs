//! Each mode's weight, centre and spread.

mod histogram;

use super::parts::{Watch, enough, real};
use super::{Chance, Counts, Ess, Moments};
use crate::chain::Step;
use crate::{Float, Problem};
use histogram::Histogram;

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
/// In `f32` it takes about 110 K (N + 1) + 240 N + 640 bytes.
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
    /// The count at which the regions were last reviewed.
    reviewed: u64,
    /// These cover the whole run, whatever the cuts.
    watch: Watch,
    errors: Ess<T, N>,
    last: [T; N],
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Region<T, const N: usize> {
    cut: Cut<T>,
    moments: Moments<T, N>,
    histograms: [Histogram<T>; N],
}

/// A region is the part of its `parent` where one parameter exceeds a value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Cut<T> {
    parent: usize,
    axis: usize,
    above: T,
    /// The histogram that had the valley. It goes on filling, to show up a cut made by chance.
    evidence: Histogram<T>,
}

impl<T: Float, const N: usize, const K: usize> Modes<T, N, K> {
    /// No draws yet.
    pub const fn new() -> Self {
        const { assert!(N >= 1 && K >= 1, "there must be a parameter, and room for a mode") };
        Self {
            regions: [const {
                Region {
                    cut: Cut { parent: 0, axis: 0, above: T::ZERO, evidence: Histogram::EMPTY },
                    moments: Moments::new(),
                    histograms: [Histogram::EMPTY; N],
                }
            }; K],
            cuts: 0,
            overflowed: false,
            visits: Counts::new(),
            reviewed: 0,
            watch: Watch::EMPTY,
            errors: Ess::new(),
            last: [T::ZERO; N],
        }
    }

    /// Forgets every draw.
    pub fn clear(&mut self) {
        self.undo_cuts();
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
        self.watch.check::<T>()?;
        (0..N).try_for_each(|axis| self.check(axis))?;
        if self.overflowed {
            return Err(Problem::TooManyValues);
        }
        let mut modes = heapless::Vec::<Mode<T, N>, K>::new();
        for (index, Region { moments, .. }) in self.live().enumerate() {
            if moments.count() < 2 || self.has_false_cut() {
                return Err(Problem::LowEss);
            }
            let mut mode = Mode {
                weight: self.visits.probability(index)?,
                centre: core::array::from_fn(|i| moments.mean(i).unwrap_or(T::NAN)),
                spread: core::array::from_fn(|i| moments.sd(i).unwrap_or(T::NAN)),
            };
            // A few brief visits do not show that a mode is light, only that it is hard to reach.
            if mode.weight.probability * mode.weight.ess < T::of(10.0) {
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

    /// Refuses a parameter whose draws, over the whole run, cannot be trusted.
    fn check(&self, axis: usize) -> Result<(), Problem> {
        let moments = self.errors.moments();
        let mean = moments.mean(axis).ok_or(Problem::NonFiniteDraw)?;
        let sd = moments.sd(axis).ok_or(Problem::ExtremeScale)?;
        let ess = (self.errors.ess(axis)).ok_or_else(|| self.watch.explain_constant(mean))?;
        if sd < T::of(4.0) * T::EPSILON * mean.abs() {
            return Err(Problem::CoarsePosition);
        }
        enough(ess, real(self.count()))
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
        self.visits.add(Some(home), Some(draw[0]), step);
        self.errors.push(draw);
        self.watch.observe(step, *draw != self.last);
        self.last = *draw;
        if self.count().wrapping_sub(self.reviewed) >= (self.reviewed / 8).max(128) {
            self.reviewed = self.count();
            self.review();
        }
    }

    fn has_false_cut(&self) -> bool {
        (self.live().skip(1)).any(|Region { cut, .. }| !cut.evidence.dips_at(cut.above))
    }

    /// Undoes the cuts if one has proved false, and otherwise cuts each region that has a valley.
    #[cold]
    fn review(&mut self) {
        // One excursion into a tail can look like a mode, until it is never repeated.
        let deserted = self.visits.count() > self.count() / 2
            && self.live().any(|region| region.moments.count() == 0);
        if deserted || self.has_false_cut() {
            return self.undo_cuts();
        }
        self.overflowed = false;
        for parent in 0..K.min(self.cuts.saturating_add(1)) {
            let histograms = &mut self.regions[parent].histograms;
            let cut = histograms.iter().enumerate().find_map(|(axis, histogram)| {
                Some(Cut { parent, axis, above: histogram.valley()?, evidence: *histogram })
            });
            let room = self.cuts.saturating_add(1);
            match cut {
                None => histograms.iter_mut().for_each(Histogram::refit),
                Some(cut) if room < K => {
                    histograms.fill(Histogram::EMPTY);
                    (self.regions[room].cut, self.cuts) = (cut, room);
                    self.recount();
                }
                Some(_) => self.overflowed = true,
            }
        }
    }

    fn undo_cuts(&mut self) {
        (self.cuts, self.overflowed) = (0, false);
        for region in &mut self.regions {
            region.histograms.fill(Histogram::EMPTY);
        }
        self.recount();
    }

    fn recount(&mut self) {
        self.visits.clear();
        self.regions.iter_mut().for_each(|region| region.moments.clear());
    }
}

sink!([T: Float, const N: usize, const K: usize] Modes<T, N, K>, [T; N],
    |modes, draw, step| modes.add(draw, step));
