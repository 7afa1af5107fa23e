//! Maths for models, with the same bits on every target.
//!
//! `x.exp()` does not exist without std, and with std its last bit depends on the platform. These
//! functions take `f32` or `f64`, and never use `f64` arithmetic for an `f32`.
//!
//! ```
//! use chainless::math;
//!
//! let decay = |t: f32| math::exp(-0.5 * t) * math::cos(t);
//! assert_eq!(decay(0.0), 1.0);
//! ```

/// Defines a function that is generic over the float from one implementation for each width.
macro_rules! by_width {
    ($(
        $(#[$doc:meta])+
        $name:ident($($argument:ident),+) = $single:path, $double:path;
        $example:literal => $answer:literal
    )*) => {$(
        $(#[$doc])+
        #[doc = example!(concat!("math::", $example) => $answer)]
        #[inline]
        pub fn $name<T: Float>($($argument: T),+) -> T {
            if T::IS_F32 {
                T::from_f32($single($($argument.to_f32()),+))
            } else {
                T::of($double($($argument.to_f64()),+))
            }
        }
    )*};
}

/// A doctest that checks one call.
macro_rules! example {
    ($call:expr => $answer:literal) => {
        concat!(
            "\n```\nlet y: f32 = chainless::",
            $call,
            ";\n",
            "assert!((y - ",
            $answer,
            ").abs() < 1e-4);\n```"
        )
    };
}

pub(crate) use example;

mod compensated;
pub(crate) mod compile_time;
mod double;
mod elementary;
pub(crate) mod fixed_point;
mod gamma;
mod probability;
mod root;
mod single;
mod sum;
mod trigonometry;

pub(crate) use compensated::CompensatedSum;
pub use elementary::*;
pub use gamma::ln_gamma;
pub(crate) use gamma::ln_poisson_term;
pub(crate) use probability::{HALF_LN_TAU, mills_ratio};
pub use probability::{ln_add_exp, ln_normal_cdf, logistic, logit, normal_cdf, softplus, x_ln_y};
pub use sum::sum;
