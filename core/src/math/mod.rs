//! Maths for models, with the same bits on every target.

use crate::Float;
use crate::float::AnyFloat;

macro_rules! by_width {
    ($(#[$doc:meta] $name:ident: $single:path, $double:path;)*) => {$(
        #[$doc]
        #[inline]
        pub fn $name<T: Float>(x: T) -> T {
            T::from_any(match x.into_any() {
                AnyFloat::F32(x) => AnyFloat::F32($single(x)),
                AnyFloat::F64(x) => AnyFloat::F64($double(x)),
                AnyFloat::None => AnyFloat::None,
            })
            .unwrap_or(x)
        }
    )*};
}

by_width! {
    /// The square root.
    sqrt: libm::sqrtf, libm::sqrt;
    /// The natural logarithm.
    ln: libm::logf, libm::log;
    /// ln(1 + x), accurate near 0.
    ln_1p: libm::log1pf, libm::log1p;
    /// e to the power x.
    exp: libm::expf, libm::exp;
    /// The largest whole number at most x.
    floor: libm::floorf, libm::floor;
    /// ln Γ(x).
    ln_gamma: libm::lgammaf, libm::lgamma;
}
