//! A gradient against finite differences of its log-density.

use chainless::target::{Gradient, disperse};
use chainless::{Float, Target, variate};

use super::Failure;

/// How many places are tried besides the start, where zeros and ones would hide many mistakes.
const PLACES: u32 = 8;

/// Checks a gradient against finite differences, at `start` and at eight places around it.
///
/// It also checks that both of the target's methods give the same log-density. Step lengths are
/// found for each coordinate, so parameters may have any scale. It sees an error of about 1% in
/// `f32` and 0.01% in `f64`, and a failure names the coordinate as `x[i]`.
///
/// ```
/// use chainless::target::WithGradient;
/// use chainless_std::check;
///
/// let right = |&[x, y]: &[f32; 2]| (-x * x - y * y, [-2.0 * x, -2.0 * y]);
/// check::gradient(WithGradient(right), [0.0, 0.0])?;
///
/// let wrong = |&[x, y]: &[f32; 2]| (-x * x - y * y, [-2.0 * x, -y]);
/// let failure = check::gradient(WithGradient(wrong), [0.0, 0.0]).unwrap_err();
/// assert_eq!(failure.parameter(), Some("x[1]"));
/// # Ok::<(), check::Failure>(())
/// ```
pub fn gradient<T: Float, const N: usize>(
    mut target: impl Gradient<[T; N], Float = T>,
    start: [T; N],
) -> Result<(), Failure> {
    chainless::kernel::Point::new(start).check(&mut target)?;
    let mut is_confirmed = [false; N];
    for place in 0..=PLACES {
        let x = match place {
            0 => start,
            _ => disperse(&mut target, start, &mut variate::stream(0, place)),
        };
        let (value, slopes) = target.log_density_and_gradient(&x);
        let alone = target.log_density(&x);
        let is_same = (value - alone).abs().to_f64() <= 100.0 * rounding(alone);
        if !is_same {
            return Err(Failure::general(format!(
                "at {x:?} the log-density is {alone:?} alone, but {value:?} with its gradient"
            )));
        }
        for (i, slope) in slopes.map(T::to_f64).into_iter().enumerate() {
            let slopes = differences(&mut target, x, i);
            let Some(best) = steadiest(slopes.iter()) else {
                continue;
            };
            // A long step can be steady and still stride over a ripple that a short one resolves.
            let rival = steadiest(slopes.iter().filter(|other| {
                other.error < 0.01 * other.value.abs() && !other.allows(best.value)
            }));
            if !best.allows(slope) && !rival.is_some_and(|rival| rival.allows(slope)) {
                let finding = format!(
                    "at {x:?} the gradient gives {:?}, but the log-density's slope is {:?}",
                    T::of(slope),
                    T::of(best.value)
                );
                return Err(Failure::of(format!("x[{i}]"), finding));
            }
            // An error this small changes the log-density little across the posterior.
            is_confirmed[i] |=
                best.error < 0.05 * best.value.abs() || best.error * best.step < 1e-3;
        }
    }
    match is_confirmed.iter().position(|&confirmed| !confirmed) {
        Some(i) => Err(Failure::of(
            format!("x[{i}]"),
            "the log-density is too coarse or too rough to find its slope: drop its constant terms, or use f64",
        )),
        None => Ok(()),
    }
}

/// A central difference over ± `step`, and how far it may be from the derivative.
struct Slope {
    value: f64,
    error: f64,
    step: f64,
}

impl Slope {
    fn allows(&self, slope: f64) -> bool {
        (slope - self.value).abs() <= 4.0 * self.error + 1e-6 * self.value.abs()
    }
}

fn steadiest<'a>(slopes: impl Iterator<Item = &'a Slope>) -> Option<&'a Slope> {
    slopes.min_by(|a, b| a.error.total_cmp(&b.error))
}

/// About how far rounding may move a log-density.
fn rounding<T: Float>(log_density: T) -> f64 {
    2.0 * T::EPSILON.to_f64() * log_density.abs().to_f64().max(1.0)
}

/// Slopes along one axis, from the shortest step that the float can take to the posterior's width.
fn differences<T: Float, const N: usize>(
    target: &mut impl Target<[T; N], Float = T>,
    x: [T; N],
    axis: usize,
) -> Vec<Slope> {
    let middle = target.log_density(&x);
    let mut step = (T::EPSILON * x[axis].abs()).at_least(T::of(1e-25));
    let mut slopes = Vec::new();
    while step < T::of(1e15) {
        let [(low, below), (high, above)] = [-step, step].map(|offset| {
            let mut moved = x;
            moved[axis] += offset;
            (moved[axis].to_f64(), target.log_density(&moved).to_f64())
        });
        let bend = above + below - 2.0 * middle.to_f64();
        if !bend.is_finite() || bend.abs() > 1.0 + 100.0 * rounding(middle) {
            break;
        }
        slopes.push(Slope {
            value: (above - below) / (high - low),
            error: rounding(middle) / step.to_f64(),
            step: step.to_f64(),
        });
        // Not 2, so that rounding does not repeat itself from one step to the next.
        step *= T::of(1.7);
    }
    // Neighbouring steps differ by about their own error, from rounding or from curvature.
    let with_scatter = |run: &[Slope]| {
        let gaps = run.iter().map(|other| (other.value - run[2].value).abs());
        Slope { error: run[2].error + gaps.fold(0.0, f64::max), ..run[2] }
    };
    slopes.windows(5).map(with_scatter).collect()
}
