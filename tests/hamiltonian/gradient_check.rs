//! The shim's check passes right gradients and names wrong ones.

use crate::schools::{SCHOOLS, START};
use crate::targets::{Gauss, centred_schools};
use chainless::target::{Gradient, WithGradient};
use chainless::{Float, Target, math};
use chainless_std::check;

/// Passes `target`, and names each coordinate in turn when its derivative is `factor` times too large.
#[track_caller]
fn assert_discerns<T: Float, const N: usize>(
    mut target: impl Gradient<[T; N], Float = T> + Copy,
    start: [T; N],
    factor: f64,
) {
    check::gradient(target, start).unwrap();
    for i in 0..N {
        let spoilt = WithGradient(|x: &[T; N]| {
            let (log_density, mut gradient) = target.log_density_and_gradient(x);
            gradient[i] *= T::of(factor);
            (log_density, gradient)
        });
        let failure = check::gradient(spoilt, start).unwrap_err();
        assert_eq!(failure.parameter(), Some(&*format!("x[{i}]")), "{failure}");
    }
}

#[test]
fn it_discerns_small_errors_at_any_scale() {
    assert_discerns(SCHOOLS, START, 1.01);
    assert_discerns(WithGradient(centred_schools), [0.5; 10], 1.01);
    let scales = Gauss::new([1e-10, 1e-3, 1.0, 1e3], 0.9);
    assert_discerns(scales, [0.0_f32; 4], 1.01);
    assert_discerns(scales, [0.0_f64; 4], 1.0001);
    assert_discerns(Gauss::new([1e10], 0.0), [1e10_f32], 1.01);
    assert_discerns(Gauss::new([1.0; 2], 0.0), [1e3_f32, 1.0], 3.0);
}

#[test]
fn it_copes_with_bounds_kinks_ripples_and_offsets() {
    let beta =
        |&[p]: &[f32; 1]| (math::ln(p) + 8.0 * math::ln(1.0 - p), [1.0 / p - 8.0 / (1.0 - p)]);
    assert_discerns(WithGradient(beta), [1e-4], 1.01);
    let laplace = |&[x]: &[f32; 1]| (-(x - 0.3).abs(), [-(x - 0.3).signum()]);
    assert_discerns(WithGradient(laplace), [0.0], 1.01);
    let ripple = |&[x]: &[f64; 1]| (0.1 * x.sin() - 1e-8 * x * x, [0.1 * x.cos() - 2e-8 * x]);
    assert_discerns(WithGradient(ripple), [0.0], 1.01);
    let offset = |&[x]: &[f32; 1]| {
        let residual = (1_000.0 + x) - 1_000.5;
        (-0.5 * residual * residual, [-residual])
    };
    assert_discerns(WithGradient(offset), [0.0], 1.05);
}

#[test]
fn it_says_why_it_cannot_judge() {
    let finding = |density: fn(f32) -> f32, slope: f32| {
        let target = WithGradient(|&[x]: &[f32; 1]| (density(x), [slope * x]));
        check::gradient(target, [0.0]).unwrap_err().to_string()
    };
    assert!(finding(|x| -1e9 - x * x * x * x, -1.0).contains("x[0]"));
    assert!(finding(math::ln, 1.0).contains("-inf at the start"));
    assert!(finding(|x| -x * x, f32::NAN).contains("gives NaN"));

    struct TwoMinds;
    impl Target<[f32; 1]> for TwoMinds {
        type Float = f32;
        fn log_density(&mut self, &[x]: &[f32; 1]) -> f32 {
            -x * x
        }
    }
    impl Gradient<[f32; 1]> for TwoMinds {
        fn log_density_and_gradient(&mut self, &[x]: &[f32; 1]) -> (f32, [f32; 1]) {
            (1.0 - x * x, [-2.0 * x])
        }
    }
    let failure = check::gradient(TwoMinds, [0.0]).unwrap_err();
    assert!(failure.to_string().contains("with its gradient"));
}
