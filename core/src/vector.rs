//! Arithmetic on arrays of floats.

use crate::Float;

/// The inner product. Odd and even terms are summed apart, which a processor with vectors does at once.
#[inline]
pub(crate) fn dot<T: Float, const N: usize>(a: &[T; N], b: &[T; N]) -> T {
    // Adding to −0 changes nothing, so the optimiser drops the first additions.
    let mut sums = [-T::ZERO; 2];
    for i in 0..N / 2 {
        sums[0] += a[2 * i] * b[2 * i];
        sums[1] += a[2 * i + 1] * b[2 * i + 1];
    }
    if N % 2 == 1 {
        sums[0] += a[N - 1] * b[N - 1];
    }
    sums[0] + sums[1]
}

#[inline]
pub(crate) fn squared_length<T: Float, const N: usize>(z: &[T; N]) -> T {
    dot(z, z)
}

/// A function of each pair of elements. With no index, no build can leave a bounds check in it.
#[inline]
pub(crate) fn combined<T: Float, const N: usize>(
    a: &[T; N],
    b: &[T; N],
    function: impl Fn(T, T) -> T,
) -> [T; N] {
    let mut result = *a;
    result.iter_mut().zip(b).for_each(|(a, &b)| *a = function(*a, b));
    result
}

#[inline]
pub(crate) fn sum<T: Float, const N: usize>(a: &[T; N], b: &[T; N]) -> [T; N] {
    combined(a, b, |a, b| a + b)
}

/// `a` − `b`.
#[inline]
pub(crate) fn difference<T: Float, const N: usize>(a: &[T; N], b: &[T; N]) -> [T; N] {
    combined(a, b, |a, b| a - b)
}

/// `x` + `amount` · `direction`.
#[inline]
pub(crate) fn shifted<T: Float, const N: usize>(
    x: &[T; N],
    amount: T,
    direction: &[T; N],
) -> [T; N] {
    combined(x, direction, |x, direction| x + amount * direction)
}
