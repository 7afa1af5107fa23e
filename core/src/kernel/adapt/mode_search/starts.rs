//! Where a restart begins.

use crate::kernel::adapt::location_scale::LocationScale;
use crate::{Float, Rng, Target, math, variate};

/// A way to guess where another mode might be, from the shape of a known one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Strategy {
    /// Anywhere in the region that the target declares, or else `Distant`.
    Scatter,
    /// Far off in a random direction.
    Distant,
    /// Every parameter times a random factor, which suits physical quantities.
    Rescale,
    /// Parameters swapped or negated. Two peaks, or two decays, fit as well either way round.
    Symmetry,
}

/// A restart begins at the best of k² candidates, for a random k below the first of these, or the
/// second in a thorough search. Most get few, since the best of many favours wide modes. Fitted.
const CANDIDATE_ROOTS: [u32; 2] = [9, 20];
/// The candidates of `Symmetry` for each pair of parameters, and the most partners counted. Fitted.
const SYMMETRY_CANDIDATES: (usize, usize) = (10, 20);

impl Strategy {
    /// Two restarts in three scatter. The rarer strategies come early, in case the search is short.
    pub fn of_restart(restart: u32) -> Self {
        match restart % 12 {
            1 => Self::Symmetry,
            3 | 7 => Self::Rescale,
            5 => Self::Distant,
            _ => Self::Scatter,
        }
    }

    /// Whether the known mode's scale says anything about the scale at such a start.
    pub fn keeps_scale(self) -> bool {
        matches!(self, Self::Scatter | Self::Distant)
    }

    /// The most that [`candidates`](Self::candidates) gives.
    pub const fn most_candidates<const N: usize>() -> u32 {
        CANDIDATE_ROOTS[1].pow(2) + (SYMMETRY_CANDIDATES.0 * N * SYMMETRY_CANDIDATES.1) as u32
    }

    /// How many candidates a restart gets.
    pub fn candidates<const N: usize>(self, is_thorough: bool, rng: &mut impl Rng) -> u32 {
        let [usual, thorough] = CANDIDATE_ROOTS;
        match self {
            Self::Symmetry => (SYMMETRY_CANDIDATES.0 * N * N.min(SYMMETRY_CANDIDATES.1)) as u32,
            Self::Scatter if is_thorough => variate::below(rng, thorough).pow(2),
            _ => variate::below(rng, usual).pow(2),
        }
    }

    /// A place to try. A distant one is about `distance` times the `known` mode's scale from it.
    pub fn candidate<T: Float, const N: usize>(
        self,
        known: &LocationScale<T, N>,
        distance: T,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> [T; N] {
        let mut x = known.perturb(&known.location, T::ONE, rng);
        match self {
            Self::Scatter if target.scatter(&mut x, rng) => {}
            Self::Scatter | Self::Distant => x = known.perturb(&x, distance, rng),
            Self::Rescale => x = x.map(|x| x * math::exp(variate::standard_normal(rng))),
            Self::Symmetry => swap_or_negate(&mut x, rng),
        }
        x
    }
}

/// Swaps a third of the coordinates with those a fixed distance on, or negates a third.
fn swap_or_negate<T: Float, const N: usize>(x: &mut [T; N], rng: &mut impl Rng) {
    let distance = variate::below(rng, N as u32 / 2 + 1) as usize;
    for i in 0..N {
        let other = i.wrapping_add(distance);
        if other < N && variate::below(rng, 3) == 0 {
            (x[i], x[other]) = if distance == 0 { (-x[i], -x[i]) } else { (x[other], x[i]) };
        }
    }
}
