//! The default random generator and how seeds become streams.

use rand_core::SeedableRng;

/// The generator behind [`Chain::new`](crate::Chain::new): 16 bytes, and cheap on a Cortex-M0.
pub type DefaultRng = rand_xorshift::XorShiftRng;

/// Any [`Rng`](crate::Rng). Kernels ask for this, so that anything else gets a readable error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a random generator",
    note = "make one from a seed with `chainless::variate::generator(42)`",
    note = "one of your own implements `chainless::rand_core::TryRng` with `Error = Infallible`; the `RngCore` of a rand_core before 0.10 will not do"
)]
pub trait Generator: crate::Rng {}

#[diagnostic::do_not_recommend]
impl<R: crate::Rng> Generator for R {}

/// The default generator for a seed: its [`stream`] 0.
///
/// ```
/// use chainless::{Rng, variate::generator};
///
/// assert_eq!(generator(7).next_u32(), generator(7).next_u32());
/// ```
#[inline]
pub fn generator(seed: u64) -> DefaultRng {
    stream(seed, 0)
}

/// One of many independent generators from one seed, such as one for each chain.
///
/// The seed and index are hashed to a place in the generator's cycle of 2¹²⁸ − 1 states. Do not
/// seed one xorshift generator from another instead: the second would repeat the first.
///
/// ```
/// use chainless::{Rng, variate::stream};
///
/// assert_ne!(stream(7, 0).next_u64(), stream(7, 1).next_u64());
/// ```
pub fn stream(seed: u64, index: u32) -> DefaultRng {
    // Each step can be undone, so no two pairs of seed and index hash alike.
    let key = mix(seed);
    let high = mix(key ^ u64::from(index));
    let low = mix(key.wrapping_add(high));
    DefaultRng::from_seed((u128::from(high) << 64 | u128::from(low)).to_le_bytes())
}

/// One step of SplitMix64 (Steele, Lea and Flood, 2014).
fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
