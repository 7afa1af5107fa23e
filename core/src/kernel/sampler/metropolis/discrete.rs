//! Proposals for integers and bits.

use super::proposal::{Proposal, symmetric};
use crate::variate::Generator;
use crate::{Error, Float, variate};

/// Moves an integer of any primitive type up or down by 1 to `longest_step`, all equally likely.
///
/// A move past the end of the type is rejected. Any narrower range is the target's to enforce, by
/// returning −∞ outside it. RAM: 4 bytes.
///
/// ```
/// use chainless::kernel::{IntegerWalk, Metropolis};
/// use chainless::{Chain, variate::generator};
///
/// let die = |face: &u8| if (1..=6).contains(face) { 0.0 } else { f32::NEG_INFINITY };
/// let mut chain = Chain::with_kernel(die, 1, Metropolis::new(IntegerWalk::new(3)), generator(1))?;
/// let mut sixes = 0;
/// chain.sample(6_000, |face: &u8| sixes += u32::from(*face == 6));
/// assert!((800..1_200).contains(&sixes));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct IntegerWalk {
    longest_step: u32,
}

impl IntegerWalk {
    /// A walk whose `longest_step` must be at least 1.
    pub const fn new(longest_step: u32) -> Self {
        Self { longest_step }
    }
}

macro_rules! integer_walk {
    ($add:ident, $subtract:ident: $($integer:ty),+) => {$(
        impl<T: Float, R: Generator> Proposal<$integer, T, R> for IntegerWalk {
            #[inline]
            fn propose(&mut self, from: &$integer, rng: &mut R) -> ($integer, T) {
                let up = rng.next_u32() >> 31 == 1;
                let distance = variate::below(rng, self.longest_step).saturating_add(1);
                let to = distance.try_into().ok().and_then(|distance| {
                    if up { from.$add(distance) } else { from.$subtract(distance) }
                });
                // Clamping or drawing again would favour the ends.
                to.map_or((*from, T::NEG_INFINITY), |to| (to, symmetric()))
            }

            fn check(&self, _: &$integer) -> Result<(), Error> {
                match self.longest_step {
                    0 => Err(Error::Argument("an integer walk's longest step must be at least 1")),
                    _ => Ok(()),
                }
            }
        }
    )+};
}

integer_walk!(checked_add, checked_sub: u8, u16, u32, u64, u128, usize);
integer_walk!(checked_add_unsigned, checked_sub_unsigned: i8, i16, i32, i64, i128, isize);

/// Tries to flip a `bool` in three steps out of four, and counts the fourth as a rejection.
///
/// If it always tried, two fair bits would flip in lockstep for ever. RAM: none.
///
/// ```
/// use chainless::kernel::{Flip, Metropolis};
/// use chainless::{Chain, math, variate::generator};
///
/// let log_odds = |faulty: &bool| math::ln(if *faulty { 0.1_f32 } else { 0.9 });
/// let mut chain = Chain::with_kernel(log_odds, false, Metropolis::new(Flip), generator(1))?;
/// let mut faults = 0;
/// chain.sample(10_000, |faulty: &bool| faults += u32::from(*faulty));
/// assert!((850..1_150).contains(&faults));
/// # Ok::<(), chainless::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Flip;

impl<T: Float, R: Generator> Proposal<bool, T, R> for Flip {
    #[inline]
    fn propose(&mut self, from: &bool, rng: &mut R) -> (bool, T) {
        let rest = rng.next_u32() >> 30 == 0;
        (!from, if rest { T::NEG_INFINITY } else { symmetric() })
    }
}
