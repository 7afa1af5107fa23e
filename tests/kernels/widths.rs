//! Running one test in both float types.

/// Makes a test in `f32` and one in `f64` of each function that is generic over the float.
macro_rules! in_both_widths {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[test]
            fn in_f32() {
                super::$test::<f32>();
            }
            #[test]
            fn in_f64() {
                super::$test::<f64>();
            }
        }
    )+};
}
