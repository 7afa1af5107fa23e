//! The functions against std and `f64`, in units of the last place.

use chainless::math;
use statrs::function::gamma::ln_gamma;

fn ulps(found: f32, exact: f64) -> f64 {
    let rounded = exact as f32;
    if found == rounded || (found.is_nan() && exact.is_nan()) {
        return 0.0;
    }
    let size = rounded.abs().min(f32::MAX.next_down());
    let error = (f64::from(found) - exact).abs() / f64::from(size.next_up() - size);
    if error.is_nan() { f64::INFINITY } else { error }
}

/// Every `step`th float, and those at which formulas change or results are special.
fn inputs(step: usize) -> impl Iterator<Item = f32> {
    let special = [0.0, 0.5, 1.0, 2.0, 87.0, 88.722_84, 104.0, f32::MIN_POSITIVE, f32::INFINITY];
    let near = |x: f32| x.to_bits().saturating_sub(5_000)..x.to_bits() + 5_000;
    let near_special = special.into_iter().flat_map(near).flat_map(|bits| [bits, bits | (1 << 31)]);
    (0..=u32::MAX).step_by(step).chain(near_special).map(f32::from_bits)
}

#[track_caller]
fn check(step: usize, limit: f64, single: fn(f32) -> f32, double: fn(f64) -> f64) {
    let errors = inputs(step).map(|x| (ulps(single(x), double(x.into())), x));
    let (worst, at) = errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("{}: {worst:.2} ulp at {at:e}", std::panic::Location::caller());
    assert!(worst <= limit, "{worst} ulp at {at:e}");
}

fn check_own_functions(step: usize) {
    check(step, 2.0, math::exp, f64::exp);
    check(step, 2.0, math::ln, f64::ln);
    check(step, 2.0, math::ln_1p, f64::ln_1p);
    check(step, 2.0, math::sin, f64::sin);
    check(step, 2.0, math::cos, f64::cos);
    check(step, 4.0, math::tan, f64::tan);
}

#[test]
fn own_functions_are_accurate() {
    check_own_functions(4_999);
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn own_functions_are_accurate_on_a_fine_grid() {
    check_own_functions(61);
}

#[test]
fn compound_functions_are_accurate() {
    const STEP: usize = 19_997;
    check(STEP, 4.0, math::logistic, |x| 1.0 / (1.0 + (-x).exp()));
    check(STEP, 4.0, math::logit, |p| (p / (1.0 - p)).ln());
    check(STEP, 4.0, math::softplus, |x| if x > 40.0 { x } else { x.exp().ln_1p() });
    check(STEP, 2.0, |x| math::hypot(x, 0.5 * x), |x| x.hypot((0.5 * x as f32).into()));
    check(STEP, 2.0, |x| math::hypot(3.0, x), |x| x.hypot(3.0));
    check(STEP, 4.0, |x| math::powi(x, 5), |x| x.powi(5));
    check(STEP, 8.0, math::ln_gamma, math::ln_gamma);
}

#[test]
fn simple_answers_are_exact() {
    assert_eq!(math::exp(0.0_f32), 1.0);
    assert_eq!(math::ln(1.0_f32), 0.0);
    assert_eq!([1.0_f32, 2.0].map(math::ln_gamma), [0.0; 2]);
    assert_eq!(math::powi(0.0_f32, 0), 1.0);
    assert_eq!(math::powi(-1.0_f32, i32::MIN), 1.0);
    assert!((math::ln_gamma(7.3) - ln_gamma(7.3)).abs() < 1e-13);
}

#[test]
fn sums_of_logarithms_handle_infinities() {
    const INF: f32 = f32::INFINITY;
    assert_eq!(math::ln_add_exp(-INF, -INF), -INF);
    assert_eq!(math::ln_add_exp(-INF, 2.0), 2.0);
    assert_eq!(math::ln_add_exp(INF, INF), INF);
    assert!(math::ln_add_exp(f32::NAN, 1.0).is_nan() && math::ln_add_exp(1.0, f32::NAN).is_nan());
}

#[test]
fn the_normal_tail_keeps_its_digits() {
    // From mpmath.
    let known = [
        (-1000.0, -500007.82669481216),
        (-35.0, -616.9751012619225),
        (-5.0, -15.064998393988725),
        (-4.5, -12.59241973571308),
        (-1.0, -1.8410216450092636),
        (0.5, -0.3689464152886564),
        (6.0, -9.865876455243758e-10),
    ];
    for (z, exact) in known {
        assert!((math::ln_normal_cdf::<f64>(z) / exact - 1.0).abs() < 1e-13, "{z}");
        assert!((f64::from(math::ln_normal_cdf(z as f32)) / exact - 1.0).abs() < 5e-6, "{z}");
    }
}

#[test]
fn double_exp_and_ln_are_accurate() {
    let rng = &mut chainless::variate::generator(1);
    let apart = |a: f64, b: f64| a.to_bits().abs_diff(b.to_bits());
    for _ in 0..1_000_000 {
        let [u, v] = [(); 2].map(|()| chainless::variate::unit::<f64>(rng));
        let x = (u - 0.5) * 1_500.0 * v.powi(8);
        assert!(apart(math::exp(x), x.exp()) <= 2, "exp {x}");
        assert!(apart(math::ln(x.exp()), x.exp().ln()) <= 2, "ln {}", x.exp());
    }
    assert_eq!([0.0, f64::NEG_INFINITY, 710.0].map(math::exp), [1.0, 0.0, f64::INFINITY]);
    assert_eq!([1.0, 0.0].map(math::ln), [0.0, f64::NEG_INFINITY]);
    assert!(math::ln(-1.0_f64).is_nan() && math::exp(f64::NAN).is_nan());
}
