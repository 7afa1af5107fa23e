//! Small targets with exact samplers.

use chainless::{DefaultRng, Error, Float, math, variate};
use rand_distr::{Distribution, Exp1, StandardNormal, Uniform};

use crate::invariance::Exact;

fn normal(rng: &mut DefaultRng) -> f64 {
    StandardNormal.sample(rng)
}

/// An index drawn in proportion to its weight.
pub fn pick(weights: &[f64], rng: &mut DefaultRng) -> usize {
    let mut rest = Uniform::new(0.0, weights.iter().sum::<f64>()).unwrap().sample(rng);
    let passed = weights.iter().take_while(|&weight| {
        rest -= weight;
        rest >= 0.0
    });
    passed.count()
}

/// Three unit normals, each with correlation 0.6 to the one before.
pub fn linked<T: Float>(&[a, b, c]: &[T; 3]) -> T {
    let surprise = |x: T, last: T| (x - T::of(0.6) * last) / T::of(0.8);
    let (b, c) = (surprise(b, a), surprise(c, b));
    T::of(-0.5) * (a * a + b * b + c * c)
}

pub fn exact_linked<T: Float>() -> Exact<[T; 3], 9> {
    Exact {
        draw: |rng| {
            let a = normal(rng);
            let b = 0.6 * a + 0.8 * normal(rng);
            [a, b, 0.6 * b + 0.8 * normal(rng)].map(T::of)
        },
        features: |x| {
            let [a, b, c] = x.map(T::to_f64);
            [a, b, c, a * a, b * b, c * c, a * b, b * c, f64::from(c > 2.0)]
        },
    }
}

/// The exponential distribution with mean 0.5.
pub fn decay<T: Float>(&x: &T) -> T {
    if x >= T::ZERO { T::of(-2.0) * x } else { T::NEG_INFINITY }
}

pub fn exact_decay<T: Float>() -> Exact<T, 3> {
    Exact {
        draw: |rng| T::of(0.5 * Distribution::<f64>::sample(&Exp1, rng)),
        features: |x| {
            let x = x.to_f64();
            [x, f64::from(x < 0.1), f64::from(x > 1.5)]
        },
    }
}

/// A range setting of 0, 1 or 2 with odds 1 : 2 : 3, and a level within sd 1 of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meter<T> {
    pub range: usize,
    pub level: T,
}

pub fn meter<T: Float>(&Meter { range, level }: &Meter<T>) -> T {
    if range > 2 {
        return T::NEG_INFINITY;
    }
    let range = T::from_u32(range as u32);
    math::ln(range + T::ONE) - T::of(0.5) * (level - range) * (level - range)
}

pub fn draw_level<T: Float, D>(
    state: &mut Meter<T>,
    _: &D,
    rng: &mut DefaultRng,
) -> Result<(), Error> {
    state.level = T::from_u32(state.range as u32) + variate::standard_normal(rng);
    Ok(())
}

pub fn draw_range<T: Float, D>(
    state: &mut Meter<T>,
    _: &D,
    rng: &mut DefaultRng,
) -> Result<(), Error> {
    state.range = variate::categorical_ln(rng, 3, |range| meter(&Meter { range, ..*state }))?;
    Ok(())
}

pub fn exact_meter<T: Float>() -> Exact<Meter<T>, 5> {
    Exact {
        draw: |rng| {
            let range = pick(&[1.0, 2.0, 3.0], rng);
            let level = T::of(range as f64 + normal(rng));
            Meter { range, level }
        },
        features: |state| {
            let (range, level) = (state.range as f64, state.level.to_f64());
            [range, range * range, level, level * level, range * level]
        },
    }
}
