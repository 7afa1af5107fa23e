//! Variates, their log-densities, seeds and maths.

/// Runs a generic check in `f32` and in `f64`, as two tests.
macro_rules! in_both_widths {
    ($($check:ident),+ $(,)?) => {$(
        mod $check {
            #[test]
            fn in_f32() {
                super::$check::<f32>();
            }
            #[test]
            fn in_f64() {
                super::$check::<f64>();
            }
        }
    )+};
}

mod continuous;
mod densities;
mod discrete;
mod extremes;
mod fit;
mod math;
mod seeds;
