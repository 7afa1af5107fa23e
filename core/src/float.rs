//! The two number types that everything is generic over.

use core::fmt::Debug;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

/// `f32` or `f64`. Functions such as `exp` are in [`math`](crate::math).
///
/// ```
/// use chainless::Float;
///
/// fn half<T: Float>(x: T) -> T {
///     x * T::of(0.5)
/// }
/// assert_eq!(half(3.0_f32), 1.5);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `f32` or `f64`",
    note = "write a whole number as a float, as in `2.0`; for integer states, see `kernel::IntegerWalk`"
)]
pub trait Float:
    sealed::Sealed
    + Copy
    + Debug
    + Default
    + PartialOrd
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + Sum
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// Not a number.
    const NAN: Self;
    /// +∞.
    const INFINITY: Self;
    /// −∞.
    const NEG_INFINITY: Self;
    /// The gap between 1 and the next number.
    const EPSILON: Self;
    /// The smallest positive normal number.
    const MIN_POSITIVE: Self;
    /// The largest finite number.
    const MAX: Self;

    /// A literal in this type. It is converted at compile time, so `f32` code stays free of `f64`.
    fn of(literal: f64) -> Self;
    /// The nearest number to a count.
    fn from_u32(count: u32) -> Self;
    /// Rounds towards zero and saturates; NaN gives 0.
    fn to_u32(self) -> u32;
    /// The same number as an `f64`, for use on a host.
    fn to_f64(self) -> f64;
    /// The magnitude.
    fn abs(self) -> Self;
    /// Whether this is neither infinite nor NaN.
    fn is_finite(self) -> bool;
    /// Whether this is NaN.
    fn is_nan(self) -> bool;

    /// This number, or `floor` if that is larger or this is NaN.
    #[inline]
    fn at_least(self, floor: Self) -> Self {
        if self > floor { self } else { floor }
    }

    /// This number, or `ceiling` if that is smaller or this is NaN.
    #[inline]
    fn at_most(self, ceiling: Self) -> Self {
        if self < ceiling { self } else { ceiling }
    }
}

pub(crate) use sealed::AnyFloat;

mod sealed {
    /// A number of either width, or none, for types that must not name a float.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[cfg_attr(feature = "defmt", derive(defmt::Format))]
    pub enum AnyFloat {
        None,
        F32(f32),
        F64(f64),
    }

    pub trait Sealed: Sized {
        /// Picks the code for a width at compile time, so the other width's is never linked.
        const IS_F32: bool = size_of::<Self>() == 4;
        fn from_f32(value: f32) -> Self;
        fn to_f32(self) -> f32;
        fn into_any(self) -> AnyFloat;
        fn from_any(any: AnyFloat) -> Option<Self>;
    }
}

macro_rules! float {
    ($float:ident, $variant:ident) => {
        impl sealed::Sealed for $float {
            #[inline]
            fn from_f32(value: f32) -> Self {
                value.into()
            }
            #[inline]
            fn to_f32(self) -> f32 {
                self as f32
            }
            #[inline]
            fn into_any(self) -> AnyFloat {
                AnyFloat::$variant(self)
            }
            #[inline]
            fn from_any(any: AnyFloat) -> Option<Self> {
                match any {
                    AnyFloat::$variant(value) => Some(value),
                    _ => None,
                }
            }
        }

        impl Float for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const NAN: Self = $float::NAN;
            const INFINITY: Self = $float::INFINITY;
            const NEG_INFINITY: Self = $float::NEG_INFINITY;
            const EPSILON: Self = $float::EPSILON;
            const MIN_POSITIVE: Self = $float::MIN_POSITIVE;
            const MAX: Self = $float::MAX;

            // Left as a call, this would convert from `f64` on the chip.
            #[inline(always)]
            fn of(literal: f64) -> Self {
                literal as $float
            }
            #[inline]
            fn from_u32(count: u32) -> Self {
                count as $float
            }
            #[inline]
            fn to_u32(self) -> u32 {
                self as u32
            }
            #[inline]
            fn to_f64(self) -> f64 {
                self.into()
            }
            #[inline]
            fn abs(self) -> Self {
                $float::abs(self)
            }
            #[inline]
            fn is_finite(self) -> bool {
                $float::is_finite(self)
            }
            #[inline]
            fn is_nan(self) -> bool {
                $float::is_nan(self)
            }
        }
    };
}

float!(f32, F32);
float!(f64, F64);

/// Two constants as `T`. Unlike `map`, this leaves no conversion from `f64` in a build for size.
#[inline(always)]
pub(crate) fn pair<T: Float>([first, second]: [f64; 2]) -> [T; 2] {
    [T::of(first), T::of(second)]
}
