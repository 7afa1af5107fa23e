//! The default random generator and how seeds become streams.

use rand_core::SeedableRng;

/// The generator behind [`Chain::new`](crate::Chain::new): 16 bytes, and cheap on a Cortex-M0.
pub type DefaultRng = rand_xorshift::XorShiftRng;

/// The default generator for a seed.
///
/// ```
/// use chainless::{Rng, variate::generator};
///
/// assert_eq!(generator(7).next_u32(), generator(7).next_u32());
/// ```
pub fn generator(seed: u64) -> DefaultRng {
    DefaultRng::seed_from_u64(seed)
}
