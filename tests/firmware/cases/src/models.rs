//! The targets that the cases sample.

// The cases use only part of each example's model.
#[allow(dead_code)]
#[path = "../../../../examples/calibrate/model.rs"]
pub mod calibrate;
#[allow(dead_code)]
#[path = "../../../../examples/pumps/model.rs"]
pub mod pumps;
#[allow(dead_code)]
#[path = "../../../../examples/eight_schools/model.rs"]
pub mod schools;

use chainless::{Float, Target};

/// A standard normal. It costs next to nothing, so the counts are the sampler's.
#[derive(Clone, Copy)]
pub struct Bowl;

impl<T: Float, const N: usize> Target<[T; N]> for Bowl {
    type Float = T;

    #[inline(always)]
    fn log_density(&mut self, x: &[T; N]) -> T {
        T::of(-0.5) * x.iter().map(|&x| x * x).sum::<T>()
    }
}
