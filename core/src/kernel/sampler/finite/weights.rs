//! The target of a finite-state chain.

use crate::{Float, Target, math};

/// The unnormalised probabilities of the states of a [`FiniteState`](super::FiniteState) chain.
///
/// An array or slice, owned or borrowed, holds the weights themselves. A closure over `&usize`, or
/// any other [`Target`], gives their **logarithms**, as everywhere else.
///
/// ```
/// use chainless::kernel::Weights;
///
/// assert_eq!([1.0_f32, 0.0].log_weight(1), f32::NEG_INFINITY);
/// assert_eq!((|state: &usize| -(*state as f32)).log_weight(2), -2.0);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not give the weights of a finite set of states",
    note = "use an array or slice of floats, or a closure `|state: &usize| ...` that returns the log of the weight"
)]
pub trait Weights {
    /// `f32` or `f64`.
    type Float: Float;

    /// The log of a state's weight.
    fn log_weight(&mut self, state: usize) -> Self::Float;

    /// How many weights there are, if they are stored.
    fn states(&self) -> Option<usize> {
        None
    }
}

impl<D: Target<usize>> Weights for D {
    type Float = D::Float;

    #[inline]
    fn log_weight(&mut self, state: usize) -> D::Float {
        self.log_density(&state)
    }
}

macro_rules! table {
    ($table:ty $(, $len:ident)?) => {
        impl<T: Float $(, const $len: usize)?> Weights for $table {
            type Float = T;

            #[inline]
            fn log_weight(&mut self, state: usize) -> T {
                self.get(state).map_or(T::NEG_INFINITY, |&weight| math::ln(weight))
            }

            fn states(&self) -> Option<usize> {
                Some(self.len())
            }
        }
    };
}

table!([T; M], M);
table!(&[T; M], M);
table!(&[T]);
table!(&mut [T]);
