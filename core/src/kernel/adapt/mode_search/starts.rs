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
    /// Near where the user started the chain, which is often a good guess that the first climb overshot.
    Origin,
    /// `Scatter` in one or two parameters, such as a frequency, with the rest left where they fit.
    Partial,
}

/// A restart begins at the best of k² candidates, for a random k below the first of these. Most get
/// few, since the best of many favours wide modes. On a density with several peaks, `Partial` takes the
/// second and `Scatter` the third, to hit a narrow peak on a plateau. Fitted.
const CANDIDATE_ROOTS: [u32; 3] = [9, 20, 45];
/// The candidates of `Symmetry` for each pair of parameters, and the most partners counted. Fitted.
const SYMMETRY_CANDIDATES: (usize, usize) = (6, 20);
/// `Origin` strays from the start by e⁻³, or 5%, to all of the way to the known mode. Fitted.
const LN_ORIGIN_RANGE: f64 = 3.0;

impl Strategy {
    /// The strategies take turns. The rarer ones come early, in case the search is short. Fitted.
    pub fn of_restart(restart: u8) -> Self {
        match restart % 12 {
            1 => Self::Symmetry,
            2 | 8 => Self::Origin,
            4 | 11 => Self::Rescale,
            5 => Self::Distant,
            6 | 9 => Self::Partial,
            _ => Self::Scatter,
        }
    }

    /// Whether the known mode's scale says anything about the scale at such a start.
    pub fn keeps_scale(self) -> bool {
        !matches!(self, Self::Rescale | Self::Symmetry)
    }

    /// The most that [`candidates`](Self::candidates) gives.
    pub const fn most_candidates<const N: usize>() -> u32 {
        CANDIDATE_ROOTS[2].pow(2) + (SYMMETRY_CANDIDATES.0 * N * SYMMETRY_CANDIDATES.1) as u32
    }

    /// How many candidates a restart gets.
    pub fn candidates<const N: usize>(self, is_thorough: bool, rng: &mut impl Rng) -> u32 {
        let [usual, partial, scatter] = CANDIDATE_ROOTS;
        match self {
            Self::Symmetry => (SYMMETRY_CANDIDATES.0 * N * N.min(SYMMETRY_CANDIDATES.1)) as u32,
            Self::Partial if is_thorough => variate::below(rng, partial).pow(2),
            Self::Scatter if is_thorough => variate::below(rng, scatter).pow(2),
            _ => variate::below(rng, usual).pow(2),
        }
    }

    /// A place to try. A distant one is about `distance` times the `known` mode's scale from it.
    pub fn candidate<T: Float, const N: usize>(
        self,
        known: &LocationScale<T, N>,
        origin: &[T; N],
        distance: T,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> [T; N] {
        let near = known.perturb(&known.location, T::ONE, rng);
        let mut x = near;
        match self {
            Self::Scatter | Self::Partial if target.scatter(&mut x, rng) => {}
            Self::Scatter | Self::Partial | Self::Distant => x = known.perturb(&x, distance, rng),
            Self::Rescale => x = x.map(|x| x * math::exp(variate::standard_normal(rng))),
            Self::Origin => {
                let share = math::exp(-T::of(LN_ORIGIN_RANGE) * variate::unit(rng));
                for (x, &origin) in x.iter_mut().zip(origin) {
                    *x = origin + share * (*x - origin) * variate::standard_normal(rng);
                }
            }
            Self::Symmetry => swap_or_negate(&mut x, rng),
        }
        if self == Self::Partial {
            let chosen = variate::below(rng, N as u32) as usize;
            for (i, (x, near)) in x.iter_mut().zip(near).enumerate() {
                if i != chosen && variate::below(rng, N as u32) != 0 {
                    *x = near;
                }
            }
        }
        x
    }
}

/// Negates some coordinates, or swaps two groups of them. A model lists the parameters of its like parts
/// either part by part or kind by kind, so a group is a run of neighbours or an evenly spaced set.
fn swap_or_negate<T: Float, const N: usize>(x: &mut [T; N], rng: &mut impl Rng) {
    let mut below = |bound: usize| variate::below(rng, bound as u32) as usize;
    let (first, offset) = (below(N), below(N));
    let (spacing, length) =
        (if below(2) == 0 { 1 } else { 1 + below(N / 2) }, 1 + below(N.div_ceil(2)));
    for member in 0..length {
        let i = first.wrapping_add(member.wrapping_mul(spacing)) % N;
        let j = i.wrapping_add(offset) % N;
        (x[i], x[j]) = if offset == 0 { (-x[i], -x[i]) } else { (x[j], x[i]) };
    }
}
