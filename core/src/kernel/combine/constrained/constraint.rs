//! The constraints that a coordinate can be given.

use crate::{Error, Float};

/// The values that one coordinate may take. Draws never equal a bound.
///
/// ```
/// use chainless::Constraint::{self, AbovePrevious, Between, Free, Positive, Simplex};
///
/// // A gain, a noise level, two thresholds in order, and three shares that sum to 1.
/// let constraints: [Constraint<f32>; 7] = [
///     Between(0.5, 2.0),
///     Positive,
///     Free,
///     AbovePrevious,
///     Simplex(3),
///     Simplex(3),
///     Simplex(3),
/// ];
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Constraint<T> {
    /// Any value.
    Free,
    /// Above 0.
    Positive,
    /// Above a bound.
    Above(T),
    /// Below a bound.
    Below(T),
    /// Between a lower and an upper bound. Warm-up looks for other modes across the interval.
    Between(T, T),
    /// Above the coordinate before it, which makes an ordered run.
    AbovePrevious,
    /// One of this many neighbouring coordinates that are positive and sum to 1.
    Simplex(u16),
    /// An angle or phase, for which the lower and the upper bound are the same place.
    ///
    /// The density sees values between the bounds. Draws are reported within half a period of the
    /// posterior's centre, so a heading of 1° ± 3° gives draws such as −2°, and its mean is right.
    Periodic(T, T),
}

/// Refuses a constraint that no value can meet.
pub(super) fn check<T: Float>(constraints: &[Constraint<T>]) -> Result<(), Error> {
    let mut open_simplex = None;
    for (index, &constraint) in constraints.iter().enumerate() {
        let sound = match constraint {
            Constraint::Free | Constraint::Positive => true,
            Constraint::Above(bound) | Constraint::Below(bound) => bound.is_finite(),
            Constraint::Between(low, high) => low < high && low.is_finite() && high.is_finite(),
            Constraint::Periodic(low, high) => low < high && (high - low).is_finite(),
            Constraint::AbovePrevious => {
                let previous = constraints.get(index.wrapping_sub(1));
                !matches!(previous, None | Some(Constraint::Periodic(..)))
            }
            Constraint::Simplex(_) if open_simplex > Some(index) => true,
            Constraint::Simplex(length) => {
                let end = index + usize::from(length);
                open_simplex = Some(end);
                let members = constraints.get(index..end);
                length >= 2 && members.is_some_and(|run| run.iter().all(|&c| c == constraint))
            }
        };
        if !sound {
            return Err(Error::Constraint { index: index as u32 });
        }
    }
    Ok(())
}
