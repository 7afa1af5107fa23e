//! The posteriors, each with its right answer.

use super::score::{Density, Plan, Sampler, Score, density, moments, quadrature, start};
use chainless::Constraint::{self, Between, Free, Positive};
use chainless::variate::{generator, standard_normal, unit};
use chainless::{DefaultRng, Estimate, math};
use std::f32::consts::TAU;
use support::posteriors::square;

fn normal(rng: &mut DefaultRng) -> f32 {
    standard_normal(rng)
}

/// ln of a log-normal density about `median`.
fn log_normal(x: f32, median: f32, spread: f32) -> f32 {
    -0.5 * square(math::ln(x / median) / spread) - math::ln(x)
}

/// Six readings at 0 and three at 30 become three and six, in a chain that is kept or restored.
pub fn moved_mode(restores: bool, seeds: u64) -> Score {
    let readings = |at_zero: f32| {
        let term = |gap: f32| -2.5 * math::ln(1.0 + gap * gap / 4.0);
        density(move |&[x]| at_zero * term(x) + (9.0 - at_zero) * term(x - 30.0))
    };
    let (mut score, bounds) = (Score::default(), [(1.0, Between(-100.0, 100.0))]);
    for seed in 0..seeds {
        let mut chain = start(readings(6.0), bounds, seed);
        Score::default().add(Plan::Until, &mut chain, |_| true);
        if restores {
            let mut page = [0; Sampler::<1>::MAX_BYTES];
            chain.save(&mut page).unwrap();
            chain = start(readings(3.0), bounds, seed);
            chain.restore(&page).unwrap();
        } else {
            chain.update_target(|target| *target = readings(3.0));
        }
        score.add(Plan::Until, &mut chain, moments([(29.93, 0.39)]));
    }
    score
}

/// The current and the voltage of a cell each second, given the resistance and time of each RC pair.
fn cell(pairs: &[(f32, f32)], seconds: usize, rng: &mut DefaultRng) -> Vec<(f32, f32)> {
    let (mut current, mut lagged) = (0.5, vec![0.0; pairs.len()]);
    let mut second = || {
        if unit::<f32>(rng) < 0.12 {
            current = 1.5 * unit::<f32>(rng);
        }
        let mut volts = 3_900.0 - 50.0 * current + 2.0 * normal(rng);
        for (lagged, (resistance, tau)) in lagged.iter_mut().zip(pairs) {
            *lagged += (1.0 - math::exp(-1.0 / tau)) * (current - *lagged);
            volts -= resistance * *lagged;
        }
        (current, volts)
    };
    (0..seconds).map(|_| second()).collect()
}

/// Over the open-circuit voltage, the series resistance, the noise, and then each of P RC pairs.
fn cell_density<const N: usize, const P: usize>(readings: Vec<(f32, f32)>) -> Density<N> {
    density(move |x: &[f32; N]| {
        let gains: [f32; P] = std::array::from_fn(|k| 1.0 - math::exp(-1.0 / x[4 + 2 * k]));
        let (mut lagged, mut squares) = ([0.0; P], 0.0);
        for &(current, volts) in &readings {
            let mut residual = volts - x[0] + x[1] * current;
            for k in 0..P {
                lagged[k] += gains[k] * (current - lagged[k]);
                residual += x[3 + 2 * k] * lagged[k];
            }
            squares += residual * residual;
        }
        -0.5 * squares / square(x[2]) - readings.len() as f32 * math::ln(x[2])
    })
}

const CELL: [(f32, Constraint<f32>); 5] = [
    (3_700.0, Between(3_000.0, 4_300.0)),
    (80.0, Between(5.0, 300.0)),
    (5.0, Between(0.2, 20.0)),
    (40.0, Between(1.0, 200.0)),
    (40.0, Between(3.0, 200.0)),
];

/// A chain that is kept as a window of 60 readings slides on by 20. It must agree with a cold one.
pub fn sliding_cell(updates: u64) -> Score {
    let readings = cell(&[(30.0, 25.0)], 60 + 20 * updates as usize, &mut generator(1));
    let window = |k: u64| cell_density::<5, 1>(readings[20 * k as usize..][..60].to_vec());
    let (mut score, mut kept) = (Score::default(), start(window(0), CELL, 0));
    for update in 0..updates {
        let mut cold = Vec::new();
        Score::default().add(Plan::Until, &mut start(window(update), CELL, update), |estimates| {
            cold = estimates.to_vec();
            true
        });
        kept.update_target(|target| *target = window(update));
        // Two means with an ESS of 400 each differ by 0.07 sd.
        score.add(Plan::Until, &mut kept, |kept| {
            kept.iter().zip(cold).all(|(a, b)| (a.mean - b.mean).abs() < 0.3 * b.sd)
        });
    }
    score
}

pub fn cell_with_two_time_constants(plan: (Plan, u64)) -> Score {
    let [a, b, c, ..] = CELL;
    let [fast, slow] =
        [(1.0, 20.0), (20.0, 400.0)].map(|(low, high)| (2.0 * low, Between(low, high)));
    Score::of(plan, [a, b, c, CELL[3], fast, CELL[3], slow], |rng| {
        let target = cell_density::<7, 2>(cell(&[(20.0, 6.0), (30.0, 80.0)], 180, rng));
        (target, Box::new(|x| (x[1].mean - 50.0).abs() < 5.0 * x[1].sd))
    })
}

/// A line 2 MHz wide, somewhere in 200 MHz. The corners of the bounds are modes too.
pub fn resonance(plan: (Plan, u64)) -> Score {
    let line = |[height, centre, width]: [f32; 3], i: usize| {
        height / (1.0 + square((2.395e9 + 2.5e5 * i as f32 - centre) / width))
    };
    let parameters =
        [(0.5, Between(0.0, 10.0)), (2.45e9, Between(2.3e9, 2.5e9)), (2e6, Between(0.0, 1e7))];
    Score::of(plan, parameters, |rng| {
        let readings: [f32; 41] =
            std::array::from_fn(|i| line([1.0, 2.4e9, 1e6], i) + 0.02 * normal(rng));
        let misfit = move |&x: &[f32; 3]| {
            (0..41).map(|i| square((readings[i] - line(x, i)) / 0.02)).sum::<f32>()
        };
        (density(move |x| -0.5 * misfit(x)), Box::new(|x| (x[1].mean - 2.4e9).abs() < 6e4))
    })
}

/// Only the prior tells a frequency from that plus a whole number.
pub fn evenly_sampled_tone(plan: (Plan, u64)) -> Score {
    let wave = |[a, b, f]: [f32; 3], i: usize| {
        a * math::sin(TAU * f * i as f32) + b * math::cos(TAU * f * i as f32)
    };
    Score::of(plan, [(0.0, Free), (0.0, Free), (0.1, Positive)], |rng| {
        let truth = [normal(rng), normal(rng), 0.1 * math::exp(0.4 * normal(rng))];
        let readings: [f32; 48] = std::array::from_fn(|i| wave(truth, i) + 0.2 * normal(rng));
        let target = density(move |&[a, b, f]| {
            let misfit: f32 =
                (0..48).map(|i| square((readings[i] - wave([a, b, f], i)) / 0.2)).sum();
            log_normal(f, 0.1, 0.4) - 0.5 * (a * a + b * b + misfit)
        });
        (target, Box::new(move |x| x[2].mean < 0.5 && (x[2].mean - truth[2]).abs() < 6.0 * x[2].sd))
    })
}

/// Ten readings of a 13 Hz tone have dozens of peaks below 50 Hz, and all the mass in one.
pub fn aliased_tone(plan: (Plan, u64)) -> Score {
    let times = [0.0, 0.11, 0.19, 0.31, 0.42, 0.5, 0.59, 0.72, 0.8, 0.91];
    let tone = move |&[hertz, phase]: &[f32; 2]| {
        let error = |t: f32| math::sin(TAU * 13.0 * t + 0.1) - math::sin(TAU * hertz * t + phase);
        times.map(|t| -0.5 * square(error(t) / 0.1)).iter().sum::<f32>()
    };
    let parameters =
        [(25.0, Between(1.0, 50.0)), (0.0, Constraint::Periodic(-0.5 * TAU, 0.5 * TAU))];
    Score::of(plan, parameters, |_| (density(tone), Box::new(|x| (x[0].mean - 13.0).abs() < 0.1)))
}

/// Each of the six orders of the peaks is a mode, so their places have one marginal.
pub fn three_peaks(plan: (Plan, u64)) -> Score {
    let spectrum = |x: &[f32; 9], at: usize| {
        let peak = |&[height, place, width]: &[f32; 3]| {
            height * math::exp(-0.5 * square((at as f32 - place) / width))
        };
        x.as_chunks().0.iter().map(peak).sum::<f32>()
    };
    let peak =
        |place| [(1.0, Between(0.1, 5.0)), (place, Between(0.0, 40.0)), (2.0, Between(0.5, 5.0))];
    let parameters = [10.0, 20.0, 30.0].map(peak).concat().try_into().unwrap();
    Score::of(plan, parameters, |rng| {
        let truth = [2.0, 8.0, 1.5, 1.0, 19.0, 2.5, 3.0, 33.0, 2.0];
        let readings: [f32; 40] = std::array::from_fn(|i| spectrum(&truth, i) + 0.1 * normal(rng));
        let target = density(move |x| {
            (0..40).map(|i| -0.5 * square((readings[i] - spectrum(x, i)) / 0.1)).sum()
        });
        (target, Box::new(|x| [1, 4, 7].iter().all(|&i| (x[i].mean - 20.0).abs() < 0.2 * 10.2)))
    })
}

/// Eight effects that are sampled as they are, so that the posterior narrows to a neck as their spread shrinks.
pub fn centred_effects(plan: (Plan, u64)) -> Score {
    let parameters = std::array::from_fn(|i| if i == 1 { (1.0, Positive) } else { (0.0, Free) });
    Score::of(plan, parameters, |rng| {
        let (mean, spread) = (5.0 * normal(rng), 2.0 * normal(rng).abs());
        let readings: [f32; 8] = std::array::from_fn(|_| mean + spread * normal(rng) + normal(rng));
        // With the effects and their mean integrated out.
        let marginal = move |tau: f64| {
            let (variance, y) = (1.0 + tau * tau, readings.map(f64::from));
            let (sum, squares) = (y.iter().sum::<f64>(), y.map(square).iter().sum::<f64>());
            let precision = 8.0 / variance + 1.0 / 25.0;
            -0.5 * (tau * tau / 4.0 + 8.0 * variance.ln() + precision.ln() + squares / variance
                - square(sum / variance) / precision)
        };
        let target = density(move |&[mu, tau, ref effects @ ..]: &[f32; 10]| {
            let terms =
                effects.iter().zip(readings).map(|(&x, y)| square((x - mu) / tau) + square(y - x));
            -0.5 * (square(mu / 5.0) + square(tau / 2.0) + terms.sum::<f32>()) - 8.0 * math::ln(tau)
        });
        let is_right = move |x: &[Estimate<f32>]| {
            let grid = || (0..2_000).map(|i| 0.01 * (f64::from(i) + 0.5));
            let is_below = |tau: f64| f64::from(tau < x[1].q05.into());
            let [(mean, sd), (below, _)] =
                quadrature(grid().map(|tau| ([tau, is_below(tau)], marginal(tau))));
            (f64::from(x[1].mean) - mean).abs() < 0.2 * sd && below < 0.1
        };
        (target, Box::new(is_right))
    })
}

/// V s / (K + s), at doses that may be far short of K, so that V and K have long tails.
pub fn saturation(plan: (Plan, u64)) -> Score {
    Score::of(plan, [(1.0, Positive), (5.0, Positive), (0.03, Positive)], |rng| {
        let [v, k, noise] = [(1.0, 1.0), (5.0, 1.5), (0.03, 0.7)]
            .map(|(median, spread)| median * math::exp(spread * normal(rng)));
        let readings: [(f32, f32); 8] = std::array::from_fn(|i| {
            let dose = i as f32 + 1.0;
            (dose, v * dose / (k + dose) + noise * normal(rng))
        });
        let log_density = move |&[v, k, noise]: &[f32; 3]| {
            let squares: f32 = readings.iter().map(|(s, y)| square(y - v * s / (k + s))).sum();
            log_normal(v, 1.0, 1.0) + log_normal(k, 5.0, 1.5) + log_normal(noise, 0.03, 0.7)
                - 0.5 * squares / square(noise)
                - 8.0 * math::ln(noise)
        };
        // Given K and the noise, V is nearly normal about its least-squares value, so its grid goes there.
        let cells = (0..800 * 20 * 16).filter_map(move |i| {
            let k = 5.0 * math::exp(0.02 * (i / 320) as f32 - 8.0);
            let noise = 0.03 * math::exp(0.3 * (i / 16 % 20) as f32 - 3.0);
            let shape = |s: f32| s / (k + s);
            let (xx, xy) = readings
                .iter()
                .fold((0.0, 0.0), |(xx, xy), &(s, y)| (xx + square(shape(s)), xy + shape(s) * y));
            let sd = noise / math::sqrt(xx);
            let [low, high] = [-5.0, 5.0].map(|z| math::ln((xy / xx + z * sd).clamp(0.005, 200.0)));
            let v = math::exp(low + (high - low) * ((i % 16) as f32 + 0.5) / 16.0);
            let log_weight = log_density(&[v, k, noise]) + math::ln(v * k * noise * (high - low));
            (high > low).then_some(([v, k, noise].map(f64::from), f64::from(log_weight)))
        });
        (density(log_density), moments(quadrature(cells)))
    })
}

/// One reading says little about the noise, so the posterior is a funnel.
pub fn one_reading(plan: (Plan, u64)) -> Score {
    let funnel = |&[mean, noise]: &[f32; 2]| {
        -0.5 * (square(mean / 10.0) + square(noise / 5.0) + square((12.0 - mean) / noise))
            - math::ln(noise)
    };
    Score::of(plan, [(0.0, Free), (1.0, Positive)], |_| {
        (density(funnel), moments([(10.11, 4.41), (4.0, 2.99)]))
    })
}

/// In a exp(−k t + b), the readings know only a exp(b). No answer is right.
pub fn redundant_amplitude(plan: (Plan, u64)) -> Score {
    Score::of(plan, [(1.0, Free), (0.5, Free), (0.0, Free)], |rng| {
        let time = |i: usize| 0.2 * i as f32;
        let readings: [f32; 20] =
            std::array::from_fn(|i| 2.0 * math::exp(-time(i)) + 0.05 * normal(rng));
        let misfit = move |&[a, k, b]: &[f32; 3]| {
            (0..20)
                .map(|i| square((readings[i] - a * math::exp(b - k * time(i))) / 0.05))
                .sum::<f32>()
        };
        (density(move |x| -0.5 * misfit(x)), Box::new(|_| false))
    })
}

/// A model over free coordinates, whose moments are known.
pub fn known(model: fn() -> support::posteriors::Model<f32, 2>, plan: (Plan, u64)) -> Score {
    Score::of(plan, model().start.map(|x| (x, Free)), |_| {
        (Density(model().log_density, 0), moments(model().truth))
    })
}
