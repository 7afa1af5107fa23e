//! chainless, with every kernel at its default settings.

use chainless::kernel::{Auto, GaussianWalk, Hmc, Kernel, Metropolis, Nuts};
use chainless::target::Gradient;
use chainless::{Chain, Target, variate::generator};

use crate::models::{Model, StandardNormal, pumps};
use crate::race::{Entry, entry};
use crate::run::{Length, Run, SHORT, long};

/// A model, and a count of its gradients.
struct Counted<M>(M, u64);

impl<M: Model<N>, const N: usize> Target<[f64; N]> for Counted<M> {
    type Float = f64;

    #[inline(always)]
    fn log_density(&mut self, x: &[f64; N]) -> f64 {
        M::evaluate(x).0
    }
}

impl<M: Model<N>, const N: usize> Gradient<[f64; N]> for Counted<M> {
    #[inline(always)]
    fn log_density_and_gradient(&mut self, x: &[f64; N]) -> (f64, [f64; N]) {
        self.1 += 1;
        M::evaluate(x)
    }
}

pub fn samplers<M: Model<N>, const N: usize>() -> Vec<Entry<N>> {
    vec![
        sampler::<M, _, N, N>("chainless default", Auto::new(), long(N)),
        sampler::<M, _, N, N>("chainless HMC", Hmc::new(), SHORT),
        sampler::<M, _, N, N>("chainless HMC, diagonal", Hmc::diagonal(), SHORT),
        sampler::<M, _, N, N>("chainless NUTS", Nuts::new(), SHORT),
        sampler::<M, _, N, N>("chainless NUTS, diagonal", Nuts::diagonal(), SHORT),
    ]
}

pub fn walk<const N: usize>(sd: f64, length: Length) -> Entry<1> {
    let kernel = Metropolis::new(GaussianWalk::new(sd));
    sampler::<StandardNormal, _, N, 1>("chainless walk", kernel, length)
}

fn sampler<M: Model<N>, K, const N: usize, const KEPT: usize>(
    name: &'static str,
    kernel: K,
    (warm_up, count): Length,
) -> Entry<KEPT>
where
    K: Kernel<[f64; N], Counted<M>> + Clone + 'static,
{
    entry(name, move |seed| {
        let start = || {
            let target = Counted(M::default(), 0);
            let chain = Chain::with_kernel(target, [1.0; N], kernel.clone(), generator(seed));
            let mut chain = chain.unwrap();
            chain.warm_up(warm_up);
            chain
        };
        Run::time(count, start, |chain, draws| {
            let before = chain.target().1;
            chain.sample(count, |x: &[f64; N]| draws.push(*x.first_chunk().unwrap()));
            (chain.target().1 - before).max(count as u64)
        })
    })
}

pub fn pumps() -> Entry<11> {
    let (warm_up, count) = SHORT;
    entry("chainless Gibbs", move |seed| {
        let start = || {
            let rng = generator(seed);
            let chain = Chain::with_kernel(pumps::log(), pumps::start(), pumps::kernel(), rng);
            let mut chain = chain.unwrap();
            chain.warm_up(warm_up);
            chain
        };
        Run::time(count, start, |chain, draws| {
            chain.sample(count, |x: &[f64; 11]| draws.push(*x));
            count as u64
        })
    })
}
