//! Integers that stand for fractions: "Qn" marks one that stands for itself divided by 2ⁿ.

/// The nearest Qn number, modulo 2³². It is for constants.
pub(crate) const fn fixed(x: f64, n: u32) -> i32 {
    (x * (1_u64 << n) as f64 + 0.5_f64.copysign(x)) as i64 as i32
}

/// a b / 2³², rounded down.
#[inline(always)]
pub(crate) fn high_product(a: i32, b: i32) -> i32 {
    ((i64::from(a) * i64::from(b)) >> 32) as i32
}

/// x 2ⁿ, where that is a normal number.
#[inline(always)]
pub(crate) fn scaled(x: f32, n: i32) -> f32 {
    f32::from_bits(x.to_bits().wrapping_add_signed(n << 23))
}

/// The nearest `f32` to a Qn number.
#[inline(always)]
pub(crate) fn to_float(x: i32, n: i32) -> f32 {
    // Both ways are exact. Multiplying takes one instruction in hardware, and about 100 without.
    if cfg!(any(target_abi = "eabihf", not(target_os = "none"))) || x == 0 {
        x as f32 * scaled(1.0, -n)
    } else {
        scaled(x as f32, -n)
    }
}
