//! Random places between bounds, from which searches for modes and dispersed chains start.

use super::bijector::{Bijector, Map, half_gap, logit};
use super::{Constraint, Unconstrained};
use crate::{Float, Rng, Target, math, target, variate};

/// A value is plausible within this factor of the magnitude that it has, or had at the start. An interval
/// is wide if it reaches further. Chosen.
const PLAUSIBLE_FACTOR: f64 = 1e3;

/// Moves every coordinate with two bounds to a random place between them. False if there is none.
///
/// An even spread over a wide interval never lands near a posterior of ordinary size. So half of the time,
/// or always if `stays_near`, all the coordinates with wide intervals get plausible values.
pub(super) fn between_bounds<T: Float, const N: usize>(
    bijector: &Bijector<T, N>,
    u: &mut [T; N],
    stays_near: bool,
    rng: &mut dyn Rng,
) -> bool {
    let (x, _) = bijector.constrain(u);
    let (mut any, mut is_near) = (false, stays_near.then_some(true));
    for i in 0..N {
        let (share, map) = (variate::unit::<T>(rng), bijector.maps[i]);
        u[i] = match bijector.constraints[i] {
            Constraint::Between(low, high) => {
                let size = x[i].abs().at_least(bijector.magnitudes[i]);
                let is_wide = half_gap(low, high) > T::of(PLAUSIBLE_FACTOR) * size;
                let value =
                    if is_wide && *is_near.get_or_insert_with(|| variate::below(rng, 2) == 0) {
                        plausible(size, low, high, rng)
                    } else {
                        (T::ONE - share) * low + share * high
                    };
                match map {
                    Map::Curved => logit(value, low, high),
                    Map::Identity => value,
                    Map::Linear(slope) => value / slope,
                }
            }
            Constraint::Simplex(_) if map == Map::Curved => math::ln(share / (T::ONE - share)),
            Constraint::Simplex(length) => share / T::from_u32(length.into()),
            Constraint::Periodic(low, high) => {
                bijector.windows[i].centre + (share - T::of(0.5)) * (high - low)
            }
            _ => continue,
        };
        any = true;
    }
    any
}

/// A value of either sign that the bounds allow, whose logarithm has a triangular spread about that of
/// `size`. It is measured from the place in the interval that is nearest to 0.
fn plausible<T: Float>(size: T, low: T, high: T, rng: &mut dyn Rng) -> T {
    let power = variate::unit::<T>(rng) - variate::unit::<T>(rng);
    let offset = size * math::exp(power * math::ln(T::of(PLAUSIBLE_FACTOR)));
    let offset = if variate::below(rng, 2) == 0 { offset } else { -offset };
    let origin = T::ZERO.at_least(low).at_most(high);
    // The interval is wide, so there is room on one side at least.
    match origin + offset {
        value if low < value && value < high => value,
        _ => origin - offset,
    }
}

/// A target that scatters only to plausible values, since a chain may never return from the others.
struct Near<'a, D, T, const N: usize>(Unconstrained<'a, D, T, N>);

impl<D, T, const N: usize> Target<[T; N]> for Near<'_, D, T, N>
where
    D: Target<[T; N], Float = T>,
    T: Float,
{
    type Float = T;

    fn log_density(&mut self, u: &[T; N]) -> T {
        self.0.log_density(u)
    }

    fn scatter(&mut self, u: &mut [T; N], rng: &mut dyn Rng) -> bool {
        self.0.scatter_by_target(u, rng) || between_bounds(self.0.bijector, u, true, rng)
    }
}

/// [`target::disperse`] within constraints. A bad start is returned as it is, for the chain to refuse.
///
/// ```
/// use chainless::{Constraint::Between, kernel::disperse_within, variate::stream};
///
/// let [x] = disperse_within([Between(5.0, 6.0)], &mut |_: &[f32; 1]| 0.0, [5.5], &mut stream(1, 2));
/// assert!(5.0 < x && x < 6.0 && x != 5.5);
/// ```
pub fn disperse_within<T: Float, const N: usize>(
    constraints: [Constraint<T>; N],
    target: &mut impl Target<[T; N], Float = T>,
    start: [T; N],
    rng: &mut impl Rng,
) -> [T; N] {
    let mut bijector = Bijector::new(constraints);
    let Ok(mut u) = bijector.start(&start) else {
        return start;
    };
    let spoiled = super::resolution::spoiled_starts(&bijector, &start, &u);
    bijector.maps = spoiled.map(|is_spoiled| if is_spoiled { Map::Identity } else { Map::Curved });
    let _ = bijector.unconstrain(&start, &mut u);
    let near = &mut Near(Unconstrained { target, bijector: &bijector });
    bijector.constrain(&target::disperse(near, u, rng)).0
}
