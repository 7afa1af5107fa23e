//! Integers that stand for fractions: "Qn" marks one that stands for itself divided by 2ⁿ.

/// Whether `f32` arithmetic is in hardware. It only ever picks between ways to the same bits.
pub(crate) const HARD_FLOAT: bool = cfg!(any(target_abi = "eabihf", not(target_os = "none")));

/// The nearest Qn number, modulo 2³². It is for constants.
pub(crate) const fn fixed(x: f64, n: u32) -> i32 {
    (x * (1_u64 << n) as f64 + 0.5_f64.copysign(x)) as i64 as i32
}

/// a b / 2³², rounded down.
#[inline]
pub(crate) fn high_product(a: i32, b: i32) -> i32 {
    ((i64::from(a) * i64::from(b)) >> 32) as i32
}

/// x 2ⁿ, where that is a normal number.
#[inline]
pub(crate) fn scaled(x: f32, n: i32) -> f32 {
    f32::from_bits(x.to_bits().wrapping_add_signed(n << 23))
}

/// A Qn number of at most 24 bits, times a float.
#[inline]
pub(crate) fn times(x: i32, n: i32, factor: f32) -> f32 {
    if HARD_FLOAT {
        float_times(x, n, factor)
    } else {
        integer_times(x, n, factor).unwrap_or_else(|| rare_float_times(x, n, factor))
    }
}

#[inline]
fn float_times(x: i32, n: i32, factor: f32) -> f32 {
    x as f32 * (factor * scaled(1.0, -n))
}

/// If this were inlined, its first product would be hoisted out of the branch and always paid for.
#[cold]
#[inline(never)]
fn rare_float_times(x: i32, n: i32, factor: f32) -> f32 {
    float_times(x, n, factor)
}

/// The same bits from integers, which saves 12% of the walk job on a Cortex-M0. It gives up on a
/// tie, on 0, and on a factor that is negative or extreme.
fn integer_times(x: i32, n: i32, factor: f32) -> Option<f32> {
    let (bits, mut a) = (scaled(factor, -n).to_bits(), x.unsigned_abs() << 8);
    if a == 0 || !(1 << 23..200 << 23).contains(&bits) {
        return None;
    }
    let (b, mut exponent) = ((bits & 0x7f_ffff) | 1 << 23, (bits >> 23) + 23);
    while a >> 31 == 0 {
        (a, exponent) = (a << 1, exponent.wrapping_sub(1));
    }
    // The top 32 of the product's 48 bits, from pieces that a Cortex-M0 can multiply.
    let (high, low) = (a >> 24, (a << 8) >> 16);
    let top = high * b + low * (b >> 16) + ((low * (b & 0xffff)) >> 16);
    let gap = !top >> 31;
    let (top, exponent) = (top << gap, exponent.wrapping_sub(gap));
    // This rounds to nearest, and the mantissa's leading 1 adds to the exponent.
    let size = (exponent << 24).wrapping_add((top >> 7) + 1) >> 1;
    (top as u8 != 0x80).then_some(f32::from_bits((x as u32 & 1 << 31) | size))
}

/// The nearest `f32` to a Qn number.
#[inline]
pub(crate) fn to_float(x: i32, n: i32) -> f32 {
    // Both ways are exact. On a Cortex-M0 the second saves 11% of a Cauchy fit to ten readings,
    // whose density takes a logarithm for each.
    if HARD_FLOAT || x == 0 { x as f32 * scaled(1.0, -n) } else { scaled(x as f32, -n) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Rng, variate::generator};

    #[test]
    fn a_soft_product_has_the_bits_of_a_hard_one() {
        let mut answered = 0;
        let mut check = |whole: i32, factor: f32| {
            if let Some(soft) = integer_times(whole, 22, factor) {
                assert_eq!(soft, times(whole, 22, factor), "{whole} × {factor:e}");
                answered += 1;
            }
        };
        let mut rng = generator(1);
        for _ in 0..3_000_000 {
            // Short numbers make ties.
            let whole = (rng.next_u32() as i32 / 129) >> (rng.next_u32() % 24);
            let bits = rng.next_u32() & u32::MAX << (rng.next_u32() % 24);
            check(whole, f32::from_bits(bits));
        }
        // Products just below a power of two round up to it.
        for whole in (1..3_000).chain((1 << 24) - 3_000..1 << 24) {
            let inverse = (1.0 / whole as f32).to_bits();
            (inverse - 2..inverse + 3).for_each(|bits| check(whole, f32::from_bits(bits)));
        }
        assert!(answered > 1_000_000, "{answered}");
    }
}
