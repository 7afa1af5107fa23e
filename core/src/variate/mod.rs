//! Random variates for proposals and conditionals.

use crate::{Float, Rng, math};

mod generator;
pub use generator::{DefaultRng, generator};

/// A uniform draw strictly between 0 and 1.
pub fn unit<T: Float>(rng: &mut (impl Rng + ?Sized)) -> T {
    (T::from_u32(rng.next_u32() >> 9) + T::of(0.5)) * T::of(1.0 / 8_388_608.0)
}

/// A uniform index below `bound`, or 0 if `bound` is 0.
pub fn below(rng: &mut (impl Rng + ?Sized), bound: u32) -> u32 {
    ((u64::from(rng.next_u32()) * u64::from(bound)) >> 32) as u32
}

/// True with probability min(1, exp(`log_probability`)); false for NaN.
pub fn log_chance<T: Float>(rng: &mut (impl Rng + ?Sized), log_probability: T) -> bool {
    log_probability >= T::ZERO || math::ln(unit::<T>(rng)) < log_probability
}

/// A draw from the normal distribution with mean 0 and standard deviation 1.
pub fn standard_normal<T: Float>(rng: &mut (impl Rng + ?Sized)) -> T {
    for _ in 0..64 {
        let [u, v] = [(); 2].map(|()| unit::<T>(rng) * T::of(2.0) - T::ONE);
        let s = u * u + v * v;
        if s < T::ONE {
            return u * math::sqrt(T::of(-2.0) * math::ln(s) / s);
        }
    }
    T::ZERO
}

/// A draw from the exponential distribution with mean 1.
pub fn standard_exponential<T: Float>(rng: &mut (impl Rng + ?Sized)) -> T {
    -math::ln(unit::<T>(rng))
}

/// A draw from the gamma distribution with rate 1, for a `shape` of at least 1.
pub(crate) fn standard_gamma<T: Float>(rng: &mut (impl Rng + ?Sized), shape: T) -> T {
    let d = shape - T::of(1.0 / 3.0);
    let c = T::ONE / math::sqrt(T::of(9.0) * d);
    for _ in 0..64 {
        let z = standard_normal::<T>(rng);
        let root = T::ONE + c * z;
        let v = root * root * root;
        if log_chance(rng, T::of(0.5) * z * z + d * (T::ONE - v + math::ln(v))) {
            return d * v;
        }
    }
    d
}
