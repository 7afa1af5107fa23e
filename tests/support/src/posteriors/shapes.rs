//! Two-dimensional posteriors that no single ellipse fits.

use super::{Model, Visitor, inside, square};
use chainless::{Float, math};

pub fn visit<T: Float>(visitor: &mut impl Visitor) {
    visitor.visit(banana::<T>("banana", 0.0));
    visitor.visit(banana::<T>("rotated banana", 30.0));
    visitor.visit(funnel::<T>());
    visitor.visit(ring::<T>());
    visitor.visit(student::<T>());
    visitor.visit(edge::<T>());
}

fn banana<T: Float>(name: &'static str, degrees: f64) -> Model<T, 2> {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let sd = |along: f64, across: f64| (100.0 * along * along + 19.0 * across * across).sqrt();
    Model::new(name, [1.0, 1.0], move |&[a, b]: &[T; 2]| {
        let (x, y) = (T::of(cos) * a + T::of(sin) * b, T::of(cos) * b - T::of(sin) * a);
        T::of(-0.5) * (square(x / T::of(10.0)) + square(y + T::of(0.03) * (x * x - T::of(100.0))))
    })
    .with_truth([(0.0, sd(cos, sin)), (0.0, sd(sin, cos))])
}

pub fn funnel<T: Float>() -> Model<T, 2> {
    Model::new("funnel", [1.0, 1.0], |&[v, x]: &[T; 2]| {
        T::of(-0.5) * (square(v / T::of(1.5)) + v + x * x * math::exp(-v))
    })
    .with_truth([(0.0, 1.5), (0.0, (1.5_f64 * 1.5 / 4.0).exp())])
}

fn ring<T: Float>() -> Model<T, 2> {
    Model::new("ring", [1.0, 1.0], |&[x, y]: &[T; 2]| {
        T::of(-0.5) * square((math::sqrt(x * x + y * y) - T::of(5.0)) / T::of(0.25))
    })
    .with_truth([(0.0, ((25.0 + 3.0 * 0.0625) / 2.0_f64).sqrt()); 2])
}

fn student<T: Float>() -> Model<T, 2> {
    Model::new("student", [1.0, 1.0], |&[x, y]: &[T; 2]| {
        T::of(-2.5) * math::ln(T::ONE + (x * x + y * y) / T::of(3.0))
    })
    .with_truth([(0.0, 3_f64.sqrt()); 2])
}

/// Beta(½, ½) on each axis: the density is infinite at the edges.
pub fn edge<T: Float>() -> Model<T, 2> {
    let beta = |x: T| {
        if inside(x, 0.0, 1.0) { T::of(-0.5) * math::ln(x * (T::ONE - x)) } else { T::NEG_INFINITY }
    };
    Model::new("edge", [0.3, 0.6], move |&[x, y]: &[T; 2]| beta(x) + beta(y))
        .with_truth([(0.5, 0.125_f64.sqrt()); 2])
}

/// A tag located from its ranges to four anchors that are nearly in line, so it has a mirror image.
pub fn ranging<T: Float>(&[x, y]: &[T; 2]) -> T {
    let anchors = [(0.0, 0.0, 5.86), (4.0, 0.05, 3.06), (8.0, -0.04, 4.29), (12.0, 0.02, 7.64)];
    let reading = |(anchor_x, anchor_y, range): (f64, f64, f64)| {
        let distance = math::sqrt(square(x - T::of(anchor_x)) + square(y - T::of(anchor_y)));
        let normal = math::exp(T::of(-0.5) * square((T::of(range) - distance) / T::of(0.1)));
        math::ln(T::of(0.9 / (0.1 * std::f64::consts::TAU.sqrt())) * normal + T::of(0.005))
    };
    let allowed = inside(x, -5.0, 17.0) && inside(y, -10.0, 10.0);
    if allowed { anchors.into_iter().map(reading).sum() } else { T::NEG_INFINITY }
}
