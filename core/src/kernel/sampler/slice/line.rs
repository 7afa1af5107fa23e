//! One slice update along a line, by stepping out and shrinkage (Neal 2003, "Slice sampling").

use crate::kernel::base::{Events, Outcome, Point};
use crate::{Float, Rng, Target, variate};

/// The most widths by which the interval may grow, and the most draws from it. They bound
/// an update at 32 evaluations.
const STEPS: u32 = 11;
const DRAWS: u32 = 21;

/// Moves `point` to `place(position, t)` for some t, starting from an interval of t of length 1.
///
/// Both caps keep the update reversible. The steps are shared between the two ends at random, so
/// any point of the slice would have built the same interval with the same chance; and the way
/// back takes as many draws as the way there, so giving up costs both directions alike.
#[inline]
pub(super) fn update<S, T: Float>(
    point: &mut Point<S>,
    target: &mut impl Target<S, Float = T>,
    rng: &mut impl Rng,
    place: impl Fn(&S, T) -> S,
) -> Outcome {
    let log_density = point.log_density(target);
    // Compared with differences, since adding it to a large log-density would round it away.
    let depth: T = variate::standard_exponential(rng);
    let mut events = Events::empty();
    let mut probe = |t| {
        let position = place(point.position(), t);
        let density = target.log_density(&position);
        if density < T::INFINITY {
            return (log_density - density <= depth).then_some((position, density));
        }
        events |= if density.is_nan() { Events::NAN } else { Events::INFINITE };
        None
    };

    let offset: T = variate::unit(rng);
    let backwards = variate::below(rng, STEPS + 1);
    let mut step_out = |mut end: T, direction: T, steps: u32| {
        for _ in 0..steps {
            if probe(end).is_none() {
                break;
            }
            end += direction;
        }
        end
    };
    let mut low = step_out(-offset, -T::ONE, backwards);
    let mut high = step_out(T::ONE - offset, T::ONE, STEPS.saturating_sub(backwards));

    for _ in 0..DRAWS {
        let t = low + (high - low) * variate::unit(rng);
        if let Some((position, density)) = probe(t) {
            point.move_to(position, density);
            return Outcome::ACCEPTED.with(events);
        }
        *(if t < T::ZERO { &mut low } else { &mut high }) = t;
    }
    Outcome::REJECTED.with(events)
}
