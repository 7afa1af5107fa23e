//! Checks that rounding has not spoiled the density: that it is not [rough](roughness), and that
//! [NaN hides no mass](nan_edge).
//!
//! A chain samples the density that it is given, so its draws cannot show either fault. These checks
//! evaluate the density at places of their own, near the chain's, and never move the chain. Both are
//! this library's own, and their constants were chosen on the models in `tests/default_kernel/rounding.rs`.

mod nan_edge;
mod roughness;

use super::location_scale::LocationScale;
use crate::kernel::base::{Doubts, Events, Outcome, Point};
use crate::{Float, Rng, Target, stored};
use nan_edge::NanEdge;
use roughness::Roughness;

/// Takes 18 evaluations on a smooth density. It takes at most 558 on any, and 256 more if it has met NaN.
#[derive(Clone, Debug)]
pub(crate) struct RoundingCheck<T, const N: usize> {
    roughness: Roughness<T>,
    nan_edge: NanEdge<T>,
    has_met_nan: bool,
    /// The steps of warm-up before its next turn.
    wait: u16,
    /// The line on which either check is working. They take turns with it, roughness first.
    line: Line<T, N>,
}

stored!(impl[T: Float, const N: usize] RoundingCheck<T, N> as "rounding check" {
    roughness, nan_edge, has_met_nan, wait, line
});

impl<T: Float, const N: usize> RoundingCheck<T, N> {
    pub const NEW: Self = Self {
        roughness: Roughness::NEW,
        nan_edge: NanEdge::NEW,
        has_met_nan: false,
        wait: 0,
        line: Line { origin: [T::ZERO; N], step: [T::ZERO; N], visits: 0 },
    };

    /// Forgets all evidence, because the data has changed.
    #[inline(never)]
    pub fn restart(&mut self) {
        *self = Self::NEW;
    }

    /// Checks again, because the chain has moved to another mode. A rough density may offer one new mode
    /// after another, so a check that is under way goes on, and a verdict of roughness stands meanwhile.
    pub fn recheck(&mut self) {
        if !self.roughness.is_under_way() {
            let is_rough = self.roughness.is_rough;
            self.restart();
            self.roughness.is_rough = is_rough;
        }
    }

    /// Hears how one of the chain's own steps went. A NaN gives the check more to do.
    pub fn observe(&mut self, outcome: Outcome) {
        self.has_met_nan |= outcome.events.contains(Events::NAN);
    }

    pub fn is_done(&self) -> bool {
        self.roughness.is_done() && (!self.has_met_nan || self.nan_edge.is_done())
    }

    /// Whether it is unfinished, and what it has seen so far makes a verdict of roughness likely.
    pub fn is_suspicious(&self) -> bool {
        self.roughness.is_suspicious()
    }

    /// Counts a step of warm-up, and says whether to give it to [`step`](Self::step). The chain must
    /// move between turns, which takes longer in more dimensions.
    pub fn takes_turn(&mut self) -> bool {
        self.wait = self.wait.checked_sub(1).unwrap_or(N.div_ceil(2) as u16);
        self.wait == 0 && !self.is_done()
    }

    pub fn doubts(&self) -> Doubts {
        let mut doubts = Doubts::empty();
        doubts.set(Doubts::ROUGH_DENSITY, self.roughness.is_rough);
        doubts.set(Doubts::NAN_MASS, self.nan_edge.hides_mass());
        doubts
    }

    /// Evaluates the density once near `point`, which should be a typical draw and should move between
    /// calls. The `shape` is that of its mode, and a factor of two does not matter.
    ///
    /// If another kernel `has_moved` the point since the last call, the density may have changed. The
    /// check then works through one whole line in this call, in at most 21 evaluations.
    pub fn step(
        &mut self,
        point: &mut Point<[T; N]>,
        has_moved: bool,
        shape: &LocationScale<T, N>,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) {
        let log_density = point.log_density(target);
        if !log_density.is_finite() {
            return;
        }
        let is_roughness = !self.roughness.is_done();
        if has_moved || self.line.visits == 0 {
            let (size, axis) = match is_roughness {
                true => self.roughness.begin::<N>(log_density, rng),
                false => (self.nan_edge.begin::<N>(log_density), None),
            };
            let x = point.position();
            self.line = Line::new(x, &shape.perturb(x, size, rng), axis);
        }
        for _ in 0..if has_moved { nan_edge::MOST_VISITS } else { 1 } {
            let visit = self.line.visits.saturating_add(1);
            let mut evaluate = |steps| target.log_density(&self.line.at(steps));
            let goes_on = match is_roughness {
                true => self.roughness.record(visit, evaluate(T::from_u32(visit.into()))),
                false => self.nan_edge.record(visit, evaluate(self.nan_edge.next(visit))),
            };
            self.line.visits = if goes_on { visit } else { 0 };
            if !goes_on {
                break;
            }
        }
    }
}

/// A step is at least this many times ε of each coordinate, so that it moves them all.
const LEAST_STEP: f64 = 4.0;

/// A line from one of the chain's draws.
#[derive(Clone, Debug)]
struct Line<T, const N: usize> {
    origin: [T; N],
    step: [T; N],
    /// The evaluations made on it, or 0 once it is finished with.
    visits: u8,
}

stored!(impl[T: Float, const N: usize] Line<T, N> as "line" { origin, step, visits });

impl<T: Float, const N: usize> Line<T, N> {
    /// A line `towards` a place, along one `axis` or all. Its step is a difference of two floats, so whole
    /// steps land on floats and are evenly spaced.
    fn new(origin: &[T; N], towards: &[T; N], axis: Option<usize>) -> Self {
        let step = core::array::from_fn(|i| {
            let (x, least) = (origin[i], T::of(LEAST_STEP) * T::EPSILON * origin[i]);
            let end = if (towards[i] - x).abs() < least.abs() { x - least } else { towards[i] };
            if axis.is_none_or(|axis| axis == i) { end - x } else { T::ZERO }
        });
        Self { origin: *origin, step, visits: 0 }
    }

    fn at(&self, steps: T) -> [T; N] {
        crate::vector::shifted(&self.origin, steps, &self.step)
    }
}
