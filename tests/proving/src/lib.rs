//! The proving ground: is the default chain right, or refused, on models that firmware engineers
//! write?
//!
//! Truths are drawn from each model's prior and readings are simulated from them. The library runs
//! in `f32` through its public API, and is judged against `f64` references that share no code with
//! its kernels. Tune on the [`tuning`] models only. Quote figures from the [`held_out`] ones, and
//! never change a model of either half because the library does badly on it.

pub mod cost;
pub mod held_out;
pub mod judge;
pub mod model;
pub mod nist;
pub mod reference;
pub mod sampler;
pub mod table;
pub mod trial;
pub mod tuning;

use rand::SeedableRng;

/// A generator whose stream is the same in every release of `rand`.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// The 64-bit FNV-1a hash. Unlike the standard library's, it never changes.
fn hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, step)
}

/// A random stream of its own for each label.
fn stream(label: &str) -> Random {
    Random::seed_from_u64(hash(label.bytes()))
}
