//! Where a scout is thrown.

use crate::kernel::adaptive::compact;
use crate::kernel::adaptive::frame::Frame;
use crate::{Float, Rng, Target, math};

/// A way to guess where another mode might be, from the frame of a known one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aim {
    /// Anywhere in the region that the target declares, or else a leap.
    Scatter,
    /// A random direction in the frame.
    Leap,
    /// Every parameter times a random factor, which suits physical quantities.
    Rescale,
    /// Parameters swapped or negated. Two peaks, or two decays, fit as well either way round.
    Mirror,
}

impl Aim {
    pub(super) fn of_trip(trip: u32) -> Self {
        match trip % 12 {
            1 => Self::Mirror,
            3 | 7 => Self::Rescale,
            5 => Self::Leap,
            _ => Self::Scatter,
        }
    }

    /// How many throws a trip gets. Most get few, since the best of many favours wide modes.
    pub(super) fn throws<const N: usize>(self, thorough: bool, rng: &mut impl Rng) -> u32 {
        match self {
            Self::Mirror => (10 * N * N.min(20)) as u32,
            _ => compact::below(rng, if thorough && self == Self::Scatter { 20 } else { 9 }).pow(2),
        }
    }

    /// A place to try. A leap goes `reach` widths.
    pub(super) fn throw<T: Float, const N: usize>(
        self,
        home: &Frame<T, N>,
        reach: T,
        target: &mut impl Target<[T; N], Float = T>,
        rng: &mut impl Rng,
    ) -> [T; N] {
        let mut x = home.leap(&home.centre, T::ONE, rng);
        match self {
            Self::Scatter if target.scatter(&mut x, rng) => {}
            Self::Scatter | Self::Leap => x = home.leap(&x, reach, rng),
            Self::Rescale => {
                x.iter_mut().for_each(|x| *x *= math::exp(compact::normal(rng)));
            }
            Self::Mirror => mirror(&mut x, rng),
        }
        x
    }
}

/// Swaps some coordinates with those a fixed distance on, or negates some.
fn mirror<T: Float, const N: usize>(x: &mut [T; N], rng: &mut impl Rng) {
    let distance = compact::below(rng, N as u32 / 2 + 1) as usize;
    for i in 0..N {
        let other = i.wrapping_add(distance);
        if other < N && compact::below(rng, 3) == 0 {
            (x[i], x[other]) = if distance == 0 { (-x[i], -x[i]) } else { (x[other], x[i]) };
        }
    }
}
