//! The differential-evolution proposal, which moves a state by a multiple of the gap between two
//! others, and so needs no scales.
//!
//! The two guides stand still, and a multiple is as likely as its negative, so the proposal is
//! symmetric. Source: ter Braak (2006), "A Markov chain Monte Carlo version of the genetic algorithm
//! differential evolution".

use core::fmt;

use crate::float::pair;
use crate::{Float, Rng, math, variate};

/// ln of the multiple is uniform on this range, and is raised to 0 if it is negative. So one move in
/// four has the multiple 1, which joins the modes of the guides, and the rest reach up to 90, which
/// is three times as far as a full ladder widens a normal mode.
const LN_MULTIPLES: [f64; 2] = [-1.5, 4.5];

/// A request for a symmetric proposal on the scale of the gap between two other states.
///
/// ```
/// use chainless::kernel::plumbing::DifferentialMove;
///
/// let (mut x, rng) = ([0.0_f32], &mut chainless::variate::generator(1));
/// DifferentialMove { guides: [&mut [20.0], &mut [-20.0]], rng }.apply(&mut x);
/// assert!(x[0].abs() >= 40.0);
/// ```
pub struct DifferentialMove<'a, S> {
    /// The other states, which must be left as they are.
    pub guides: [&'a mut S; 2],
    /// The chain's generator.
    pub rng: &'a mut dyn Rng,
}

impl<T: Float, const N: usize> DifferentialMove<'_, [T; N]> {
    /// Moves one coordinate of `state`, and each of the others with chance 1 / (N + 1).
    pub fn apply(&mut self, state: &mut [T; N]) {
        let Self { guides: [a, b], rng } = self;
        let [least, most] = pair::<T>(LN_MULTIPLES);
        let size = math::exp(((most - least) * variate::unit(rng) + least).at_least(T::ZERO));
        let multiple = if rng.next_u32() >> 31 == 0 { size } else { -size };
        let chosen = variate::below(rng, N as u32) as usize;
        for axis in 0..N {
            if axis == chosen || variate::below(rng, N as u32 + 1) == 0 {
                state[axis] += multiple * (a[axis] - b[axis]);
            }
        }
    }
}

impl<S: fmt::Debug> fmt::Debug for DifferentialMove<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DifferentialMove").field("guides", &self.guides).finish_non_exhaustive()
    }
}
