//! `mini-mcmc`'s samplers that need no tensors. It has no metric and tunes only its NUTS, so the
//! others get a grid of settings, and are not charged for the search.

use std::cell::Cell;
use std::rc::Rc;

use mini_mcmc::core::MarkovChain;
use mini_mcmc::distributions::{Conditional, ManualGradientTarget, Proposal, Target};
use mini_mcmc::gibbs::GibbsMarkovChain;
use mini_mcmc::hmc::ManualHMC;
use mini_mcmc::metropolis_hastings::MetropolisHastings;
use mini_mcmc::nuts::ManualNUTSChain;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::models::{Model, StandardNormal, pumps};
use crate::race::{Entry, entry};
use crate::run::{Length, Run, SHORT, long};

pub fn samplers<M: Model<N>, const N: usize>() -> Vec<Entry<N>> {
    let (narrowest, widest) = M::SCALES;
    let walks = [1.0, 2.0, 3.0].map(|sd| metropolis::<M, N, N>(sd * narrowest, long(N)));
    let mut entries = Vec::from(walks);
    // Trajectories are long where the scales differ, so a shorter run is as good.
    let length = if widest > 100.0 * narrowest { (200, 2_000) } else { SHORT };
    for step in [0.6, 1.0, 1.4].map(|step| step * narrowest) {
        for time in [1.2, 1.6, 2.0, 2.4].map(|time| time * widest) {
            let leapfrogs = (time / step).round() as usize;
            entries.push(hmc::<M, N>(step, leapfrogs, length));
        }
    }
    entries.extend([0.6, 0.8].map(|aim| nuts::<M, N>(aim, length)));
    entries
}

pub fn walk<const N: usize>(sd: f64, length: Length) -> Entry<1> {
    metropolis::<StandardNormal, N, 1>(sd, length)
}

pub fn pumps() -> Entry<11> {
    let log = &*Box::leak(Box::new(pumps::log()));
    sampler("mini-mcmc Gibbs", SHORT, move |seed| {
        let conditionals = Pumps(log, Xoshiro256PlusPlus::seed_from_u64(seed));
        GibbsMarkovChain::new(conditionals, &pumps::start::<f64>())
    })
}

fn metropolis<M: Model<N>, const N: usize, const KEPT: usize>(
    sd: f64,
    length: Length,
) -> Entry<KEPT> {
    sampler("mini-mcmc walk", length, move |seed| {
        let proposal = Walk(sd, Xoshiro256PlusPlus::seed_from_u64(seed));
        let all = MetropolisHastings::new(Density::<M, N>::default(), proposal, vec![vec![1.0; N]]);
        all.seed(seed).chains.remove(0)
    })
}

fn hmc<M: Model<N>, const N: usize>(step: f64, leapfrogs: usize, length: Length) -> Entry<N> {
    entry("mini-mcmc HMC", move |seed| {
        let new = || {
            let hmc =
                ManualHMC::new(Density::<M, N>::default(), vec![vec![1.0; N]], step, leapfrogs);
            hmc.set_seed(seed).chains.remove(0)
        };
        let run = Run::of_steps(length, new, |chain| *chain.step().first_chunk().unwrap());
        Run { steps: run.steps * leapfrogs as u64, ..run }
    })
}

fn nuts<M: Model<N>, const N: usize>(aim: f64, (warm_up, count): Length) -> Entry<N> {
    entry("mini-mcmc NUTS", move |seed| {
        let gradients = Rc::new(Cell::new(0));
        let density = Counted(Density::<M, N>::default(), gradients.clone());
        let start = || {
            let mut chain =
                ManualNUTSChain::new(density, vec![1.0; N], aim, warm_up).set_seed(seed);
            (0..warm_up).for_each(|_| _ = chain.step());
            gradients.set(0);
            chain
        };
        Run::time(count, start, |chain, draws| {
            draws.extend((0..count).map(|_| *chain.step().first_chunk().unwrap()));
            gradients.get()
        })
    })
}

fn sampler<C: MarkovChain<f64>, const KEPT: usize>(
    name: &'static str,
    length: Length,
    new: impl Fn(u64) -> C + 'static,
) -> Entry<KEPT> {
    entry(name, move |seed| {
        Run::of_steps(length, || new(seed), |chain| *chain.step().first_chunk().unwrap())
    })
}

#[derive(Clone, Default)]
struct Density<M, const N: usize>(M);

impl<M: Model<N>, const N: usize> Target<f64, f64> for Density<M, N> {
    fn unnorm_logp(&self, x: &[f64]) -> f64 {
        M::evaluate(x.try_into().unwrap()).0
    }
}

impl<M: Model<N>, const N: usize> ManualGradientTarget<f64> for Density<M, N> {
    fn unnorm_logp_and_grad_into(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        let (log_density, slopes) = M::evaluate(x.try_into().unwrap());
        gradient.copy_from_slice(&slopes);
        log_density
    }
}

struct Counted<D>(D, Rc<Cell<u64>>);

impl<D: ManualGradientTarget<f64>> ManualGradientTarget<f64> for Counted<D> {
    fn unnorm_logp_and_grad_into(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        self.1.update(|count| count + 1);
        self.0.unnorm_logp_and_grad_into(x, gradient)
    }
}

/// Its own Gaussian proposal evaluates two densities that cancel. This one leaves them out.
#[derive(Clone)]
struct Walk(f64, Xoshiro256PlusPlus);

impl Proposal<f64, f64> for Walk {
    fn sample(&mut self, from: &[f64]) -> Vec<f64> {
        let step = |x| x + self.0 * self.1.sample::<f64, _>(rand_distr::StandardNormal);
        from.iter().map(step).collect()
    }

    fn logp(&self, _: &[f64], _: &[f64]) -> f64 {
        0.0
    }

    fn set_seed(self, seed: u64) -> Self {
        Self(self.0, Xoshiro256PlusPlus::seed_from_u64(seed))
    }
}

#[derive(Clone)]
struct Pumps(&'static pumps::Log<f64>, Xoshiro256PlusPlus);

impl Conditional<f64> for Pumps {
    fn sample(&mut self, index: usize, given: &[f64]) -> f64 {
        pumps::draw(index, given, self.0, &mut self.1)
    }
}
