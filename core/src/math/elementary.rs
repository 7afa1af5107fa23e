//! The functions of a maths library: `libm`'s, unless it is slow or computes an `f32` in `f64`.

use super::{double, root, single, trigonometry};
use crate::Float;

by_width! {
    /// The square root.
    sqrt(x) = root::sqrt, libm::sqrt;
    "sqrt(9.0)" => "3.0"
    /// e to the power x.
    exp(x) = single::exp, double::exp;
    "exp(1.0)" => "2.71828"
    /// exp(x) − 1, accurate near 0.
    exp_m1(x) = libm::expm1f, libm::expm1;
    "exp_m1(1e-9) * 1e9" => "1.0"
    /// The natural logarithm.
    ln(x) = single::ln, double::ln;
    "ln(2.0)" => "0.69315"
    /// ln(1 + x), accurate near 0.
    ln_1p(x) = single::ln_1p, libm::log1p;
    "ln_1p(1e-9) * 1e9" => "1.0"
    /// The logarithm to base 10.
    log10(x) = libm::log10f, libm::log10;
    "log10(1000.0)" => "3.0"
    /// x to the power y. For a whole power, [`powi`] is faster.
    powf(x, y) = libm::powf, libm::pow;
    "powf(4.0, 1.5)" => "8.0"
    /// The sine of an angle in radians.
    sin(x) = trigonometry::sin, libm::sin;
    "sin(1.0)" => "0.84147"
    /// The cosine of an angle in radians.
    cos(x) = trigonometry::cos, libm::cos;
    "cos(1.0)" => "0.5403"
    /// The tangent of an angle in radians.
    tan(x) = trigonometry::tan, libm::tan;
    "tan(1.0)" => "1.55741"
    /// The angle, from −π/2 to π/2, whose tangent is x.
    atan(x) = libm::atanf, libm::atan;
    "atan(1.0)" => "0.7854"
    /// The angle of the point (x, y), from −π to π.
    atan2(y, x) = libm::atan2f, libm::atan2;
    "atan2(1.0, -1.0)" => "2.35619"
    /// The hyperbolic tangent.
    tanh(x) = libm::tanhf, libm::tanh;
    "tanh(1.0)" => "0.76159"
    /// √(x² + y²), even where the squares would overflow or underflow.
    hypot(x, y) = trigonometry::hypot, libm::hypot;
    "hypot(3.0, 4.0)" => "5.0"
    /// The magnitude.
    abs(x) = f32::abs, f64::abs;
    "abs(-2.0)" => "2.0"
    /// The largest whole number at most x.
    floor(x) = libm::floorf, libm::floor;
    "floor(2.7)" => "2.0"
    /// The nearest whole number; halves go away from 0.
    round(x) = libm::roundf, libm::round;
    "round(2.5)" => "3.0"
    /// The error function.
    erf(x) = libm::erff, libm::erf;
    "erf(1.0)" => "0.8427"
    /// 1 − erf(x), accurate for large x.
    erfc(x) = libm::erfcf, libm::erfc;
    "erfc(1.0)" => "0.1573"
}

/// x to a whole power, by repeated squaring. The error grows in proportion to the power.
#[doc = example!("math::powi(2.0, -3)" => "0.125")]
#[inline]
pub fn powi<T: Float>(x: T, power: i32) -> T {
    let (mut product, mut square, mut rest) = (T::ONE, x, power.unsigned_abs());
    while rest != 0 {
        if rest & 1 == 1 {
            product *= square;
        }
        square *= square;
        rest >>= 1;
    }
    if power < 0 { T::ONE / product } else { product }
}

/// c₀ + c₁ x + c₂ x² + …, by Horner's rule.
#[inline]
pub(super) fn polynomial<T: Float, const N: usize>(x: T, coefficients: [T; N]) -> T {
    let highest_first = coefficients.into_iter().rev();
    highest_first.reduce(|sum, c| sum * x + c).unwrap_or(T::ZERO)
}
