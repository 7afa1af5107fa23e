//! Sensor models on simulated readings, in their natural units and from rough starts.

use super::{Model, Visitor, inside, square};
use chainless::math::{exp, ln, normal_cdf, sin, sqrt};
use rand_distr::{Distribution, StandardNormal};

pub fn visit(visitor: &mut impl Visitor) {
    visitor.visit(thermistor());
    visitor.visit(step_response());
    visitor.visit(hard_iron());
    visitor.visit(battery());
    visitor.visit(clipped_adc());
    visitor.visit(outliers());
    visitor.visit(ring_down());
}

/// Each reading's number, with a standard normal draw.
fn noise(readings: u8) -> impl Iterator<Item = (f32, f32)> {
    let mut rng = chainless::variate::generator(readings.into());
    (0..readings).map(move |i| (i.into(), StandardNormal.sample(&mut rng)))
}

/// Normal residuals whose `sigma` has a log-uniform prior, if the other parameters are `allowed`.
fn fit(allowed: bool, residuals: impl ExactSizeIterator<Item = f32>, sigma: f32) -> f32 {
    if allowed && inside(sigma, 1e-4, 100.0) {
        super::normal_noise(residuals, ln(sigma)) - ln(sigma)
    } else {
        f32::NEG_INFINITY
    }
}

/// Steinhart–Hart coefficients, which are tiny and all but collinear.
fn thermistor() -> Model<f32, 4> {
    let kelvin = |[a, b, c]: [f32; 3], ln_r: f32| 1.0 / (a + b * ln_r + c * ln_r * ln_r * ln_r);
    let ln_r = |i: f32| 7.4 + 0.27 * i;
    let read = |(i, z)| (ln_r(i), kelvin([1.129e-3, 2.341e-4, 8.775e-8], ln_r(i)) + 0.05 * z);
    let readings: Vec<_> = noise(12).map(read).collect();
    Model::new("thermistor", [1e-3, 2e-4, 1e-7, 1.0], move |&[a, b, c, sigma]| {
        fit(true, readings.iter().map(|&(ln_r, t)| t - kelvin([a, b, c], ln_r)), sigma)
    })
}

/// An RC circuit watched for only one time constant.
fn step_response() -> Model<f32, 4> {
    let volts = |[from, rise, tau]: [f32; 3], i: f32| from + rise * (1.0 - exp(-3e-4 * i / tau));
    let readings: Vec<_> =
        noise(16).map(|(i, z)| (i, volts([0.1, 3.2, 4.7e-3], i) + 0.02 * z)).collect();
    Model::new("step response", [0.0, 1.0, 1e-3, 0.1], move |&[from, rise, tau, sigma]| {
        let allowed = inside(rise, 0.0, 12.0) && inside(tau, 1e-5, 1.0);
        fit(allowed, readings.iter().map(|&(i, y)| y - volts([from, rise, tau], i)), sigma)
    })
}

/// A magnetometer's offset and the field's strength, from tilts of at most 40°.
fn hard_iron() -> Model<f32, 5> {
    let read = |(i, z): (f32, f32)| {
        let (tilt, turn, field) = (0.035 * i, 2.4 * i, 48.0 + 0.5 * z);
        let level = field * tilt.sin();
        [12.0 + level * turn.cos(), -30.0 + level * turn.sin(), 7.0 + field * tilt.cos()]
    };
    let readings: Vec<_> = noise(21).map(read).collect();
    Model::new("hard iron", [0.0, 0.0, 0.0, 50.0, 1.0], move |&[x, y, z, field, sigma]| {
        let size = |[a, b, c]: [f32; 3]| sqrt(square(a - x) + square(b - y) + square(c - z));
        fit(inside(field, 20.0, 100.0), readings.iter().map(|&at| size(at) - field), sigma)
    })
}

/// Open-circuit voltage against charge: a line, with a knee near empty.
fn battery() -> Model<f32, 5> {
    let volts = |[base, slope, knee, rate]: [f32; 4], i: f32| {
        base + slope * 0.04 * i - knee * exp(-rate * 0.04 * i)
    };
    let readings: Vec<_> =
        noise(25).map(|(i, z)| (i, volts([3.45, 0.7, 0.45, 14.0], i) + 0.008 * z)).collect();
    Model::new("battery", [3.5, 0.5, 0.3, 10.0, 0.05], move |&[base, slope, knee, rate, sigma]| {
        let allowed = inside(knee, 0.0, 3.0) && inside(rate, 1.0, 100.0);
        fit(allowed, readings.iter().map(|&(i, y)| y - volts([base, slope, knee, rate], i)), sigma)
    })
}

/// A level just above a 12-bit converter's range, so that most readings are clipped.
fn clipped_adc() -> Model<f32, 2> {
    let readings: Vec<_> = noise(20).map(|(_, z)| (4_099.0 + 8.0 * z).round()).collect();
    Model::new("clipped ADC", [4_090.0, 10.0], move |&[level, sigma]: &[f32; 2]| {
        let each = |&count: &f32| match count {
            4_095.0.. => ln(normal_cdf((level - 4_094.5) / sigma)),
            _ => -0.5 * square((count - level) / sigma) - ln(sigma),
        };
        let likelihood: f32 = readings.iter().map(each).sum();
        if inside(sigma, 0.5, 50.0) { likelihood - ln(sigma) } else { f32::NEG_INFINITY }
    })
}

/// A line, with an unknown share of readings that may be anywhere in a range of 60.
fn outliers() -> Model<f32, 4> {
    let read = |(i, z)| (i, if i % 6.0 == 2.0 { 25.0 + 12.0 * z } else { 2.0 + 1.5 * i + 0.2 * z });
    let readings: Vec<(f32, f32)> = noise(19).map(read).collect();
    Model::new("outliers", [0.0, 1.0, 1.0, 0.2], move |&[offset, gain, sigma, wild]: &[f32; 4]| {
        let normal = |residual: f32| 0.398_94 * exp(-0.5 * square(residual / sigma)) / sigma;
        let each =
            |&(x, y): &(f32, f32)| ln((1.0 - wild) * normal(y - offset - gain * x) + wild / 60.0);
        let allowed = inside(offset, -100.0, 100.0)
            && inside(gain, -20.0, 20.0)
            && inside(sigma, 0.02, 20.0)
            && inside(wild, 0.0, 0.5);
        if allowed { readings.iter().map(each).sum::<f32>() - ln(sigma) } else { f32::NEG_INFINITY }
    })
}

/// A damped oscillation.
fn ring_down() -> Model<f32, 5> {
    let swing = |[size, decay, rate, phase]: [f32; 4], i: f32| {
        size * exp(-decay * 0.01 * i) * sin(rate * 0.01 * i + phase)
    };
    let readings: Vec<_> =
        noise(30).map(|(i, z)| (i, swing([1.0, 6.0, 70.0, 0.5], i) + 0.08 * z)).collect();
    Model::new(
        "ring-down",
        [0.5, 3.0, 60.0, 0.0, 0.3],
        move |&[size, decay, rate, phase, sigma]| {
            let allowed = inside(size, 0.0, 5.0)
                && inside(decay, 0.0, 50.0)
                && inside(rate, 10.0, 300.0)
                && inside(phase, -3.2, 3.2);
            fit(
                allowed,
                readings.iter().map(|&(i, y)| y - swing([size, decay, rate, phase], i)),
                sigma,
            )
        },
    )
}
