//! Placeholders for states that an idle chain does not hold yet.

use crate::Float;

/// A state that [`Tempering`](crate::kernel::Tempering) can restore. An idle chain has no replicas,
/// so it reads each over a blank one.
///
/// ```
/// use chainless::snapshot::Blank;
///
/// struct State {
///     rate: f32,
/// }
///
/// impl Blank for State {
///     const BLANK: Self = Self { rate: 0.0 };
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "a tempered chain over `{Self}` cannot be saved until that is `Blank`",
    note = "implement `chainless::snapshot::Blank`, with any value for its constant"
)]
pub trait Blank {
    /// Any value.
    const BLANK: Self;
}

#[diagnostic::do_not_recommend]
impl<T: Float> Blank for T {
    const BLANK: Self = T::ZERO;
}

impl<V: Blank, const N: usize> Blank for [V; N] {
    const BLANK: Self = [const { V::BLANK }; N];
}

macro_rules! blank {
    ($value:literal for $($type:ty),+) => {$(
        impl Blank for $type {
            const BLANK: Self = $value;
        }
    )+};
}

blank!(false for bool);
blank!(0 for u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

macro_rules! blank_tuple {
    ($($value:ident $index:tt),+) => {
        impl<$($value: Blank),+> Blank for ($($value,)+) {
            const BLANK: Self = ($($value::BLANK,)+);
        }
    };
}

for_tuples!(blank_tuple);
