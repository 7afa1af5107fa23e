//! Tests a kernel against a distribution that can be drawn from exactly.

use chainless::DefaultRng;
use chainless::kernel::{Kernel, Point};
use chainless::variate::generator;

/// In standard errors. A right kernel exceeds it in about one comparison in a million.
const LIMIT: f64 = 5.0;
const WARM_UP: usize = 4_000;
const RESTARTS: usize = 30_000;
const STEPS_PER_RESTART: usize = 3;
const BATCHES: usize = 200;
const BATCH_LEN: usize = 500;

/// A distribution over `S`: an exact sampler that shares no code with the kernels, and the
/// functions of a state whose expectations are compared.
pub struct Exact<S, const F: usize> {
    pub draw: fn(&mut DefaultRng) -> S,
    pub features: fn(&S) -> [f64; F],
}

/// How a kernel failed, and on which feature.
#[derive(Debug, PartialEq)]
pub enum Failure {
    /// A few steps from exact draws changed the distribution.
    NotInvariant { feature: usize, z: f64 },
    /// One long run gave a wrong mean, as it does if the kernel cannot reach everywhere.
    WrongInTheLongRun { feature: usize, z: f64 },
}

impl<S, const F: usize> Exact<S, F> {
    /// Warms the kernel up, then checks that it keeps this distribution and explores all of it.
    pub fn check<D>(&self, mut target: D, mut kernel: impl Kernel<S, D>) -> Result<(), Failure> {
        let (target, rng, oracle) = (&mut target, &mut generator(1), &mut generator(2));
        let mut point = Point::new((self.draw)(oracle));
        kernel.start(&mut point, target).unwrap();
        for _ in 0..WARM_UP {
            kernel.tune(&mut point, target, rng);
        }

        let (mut exact, mut change) = ([Mean::default(); F], [Mean::default(); F]);
        for _ in 0..RESTARTS {
            *point.edit() = (self.draw)(oracle);
            let before = (self.features)(point.position());
            for _ in 0..STEPS_PER_RESTART {
                kernel.step(&mut point, target, rng);
            }
            let after = (self.features)(point.position());
            for f in 0..F {
                exact[f].push(before[f]);
                change[f].push(after[f] - before[f]);
            }
        }

        let mut batches = [Mean::default(); F];
        for _ in 0..BATCHES {
            let mut batch = [Mean::default(); F];
            for _ in 0..BATCH_LEN {
                kernel.step(&mut point, target, rng);
                let features = (self.features)(point.position());
                (0..F).for_each(|f| batch[f].push(features[f]));
            }
            (0..F).for_each(|f| batches[f].push(batch[f].mean));
        }

        let too_far = |z: &dyn Fn(usize) -> f64| {
            (0..F).map(|f| (f, z(f))).find(|(_, z)| z.is_nan() || z.abs() > LIMIT)
        };
        if let Some((feature, z)) = too_far(&|f| change[f].z(&Mean::default())) {
            return Err(Failure::NotInvariant { feature, z });
        }
        match too_far(&|f| batches[f].z(&exact[f])) {
            Some((feature, z)) => Err(Failure::WrongInTheLongRun { feature, z }),
            None => Ok(()),
        }
    }
}

/// The mean of independent values.
#[derive(Clone, Copy, Default)]
pub struct Mean {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Mean {
    pub fn push(&mut self, value: f64) {
        self.count += 1.0;
        let gap = value - self.mean;
        self.mean += gap / self.count;
        self.squares += gap * (value - self.mean);
    }

    /// How many standard errors this mean lies above another. An empty one is exactly 0.
    pub fn z(&self, other: &Self) -> f64 {
        let variance = |m: &Self| m.squares / (m.count * m.count).max(1.0);
        let error = (variance(self) + variance(other)).sqrt();
        (self.mean - other.mean) / error.max(f64::MIN_POSITIVE)
    }
}
