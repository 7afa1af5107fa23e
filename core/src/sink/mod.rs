//! Accumulators that take draws in fixed memory.

/// Makes `&mut` of an accumulator a sink. A blanket implementation would collide with closures.
macro_rules! sink {
    ([$($generics:tt)*] $sink:ty, $state:ty, |$this:ident, $draw:pat_param, $step:pat_param| $body:expr) => {
        impl<$($generics)*> $crate::Sink<$state> for &mut $sink {
            #[inline(always)]
            fn record(&mut self, $draw: &$state, $step: &$crate::chain::Step) {
                let $this = &mut **self;
                $body
            }
        }
    };
}
pub(crate) use sink;

mod moments;
pub(crate) mod parts;

pub use moments::Moments;
