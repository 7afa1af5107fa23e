//! How far a long chain's averages are from their exact values.

use chainless::Chain;
use chainless::kernel::Kernel;

/// Over a thousand averages, a chain with no bias passes this once in a thousand times.
pub const MOST_STANDARD_ERRORS: f64 = 5.0;

const BATCHES: u64 = 1_000;

/// The worst of a run's averages.
#[derive(Clone, Copy, Debug)]
pub struct Deviation {
    pub feature: &'static str,
    pub bias: f64,
    pub standard_error: f64,
}

impl Deviation {
    pub fn standard_errors(&self) -> f64 {
        (self.bias / self.standard_error).abs()
    }

    /// From the errors of batches that are long enough to be independent.
    fn of(feature: &'static str, errors: impl Iterator<Item = f64> + Clone) -> Self {
        let count = BATCHES as f64;
        let bias = errors.clone().sum::<f64>() / count;
        let squares: f64 = errors.map(|error| (error - bias).powi(2)).sum();
        Self { feature, bias, standard_error: (squares / (count * (count - 1.0))).sqrt() }
    }
}

/// K functions of a state, each with a value at N sites, whose exact means are known.
pub trait Features<S, const N: usize, const K: usize> {
    const NAMES: [&str; K];
    /// Neighbouring states can be so alike that only some are worth measuring.
    const STRIDE: u64 = 1;

    fn of(state: &S) -> [[f64; N]; K];

    /// The same at every site.
    fn exact() -> [f64; K];

    /// Compares every feature with its exact mean, at each site and pooled over them.
    fn worst<D, M: Kernel<S, D, R>, R>(mut chain: Chain<D, S, M, R>, steps: u64) -> Deviation {
        chain.warm_up(10_000);
        let (exact, length) = (Self::exact(), steps / BATCHES / Self::STRIDE);
        let batch = |_| {
            let (mut sums, mut step) = ([[0.0; N]; K], 0_u64);
            chain.sample((length * Self::STRIDE) as usize, |state: &S| {
                step += 1;
                if step.is_multiple_of(Self::STRIDE) {
                    let values = Self::of(state);
                    let sums = sums.as_flattened_mut().iter_mut();
                    sums.zip(values.as_flattened()).for_each(|(sum, x)| *sum += x);
                }
            });
            std::array::from_fn(|k| sums[k].map(|sum| sum / length as f64 - exact[k]))
        };
        let errors: Vec<[[f64; N]; K]> = (0..BATCHES).map(batch).collect();

        let mut deviations = Vec::new();
        for (k, name) in Self::NAMES.into_iter().enumerate() {
            let batches = errors.iter().map(|batch| &batch[k]);
            let pooled = |sites: &[f64; N]| sites.iter().sum::<f64>() / N as f64;
            deviations.push(Deviation::of(name, batches.clone().map(pooled)));
            deviations.extend((0..N).map(|i| Deviation::of(name, batches.clone().map(|x| x[i]))));
        }
        let by_size =
            |a: &Deviation, b: &Deviation| a.standard_errors().total_cmp(&b.standard_errors());
        deviations.into_iter().max_by(by_size).unwrap()
    }
}
