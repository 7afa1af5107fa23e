//! `nuts-rs`, with both of its metrics and three aims for the acceptance.

use std::collections::HashMap;
use std::fmt;

use nuts_rs::{Chain, CpuLogpFunc, CpuMath, CpuMathError, HasDims, LogpError, Settings};
use nuts_rs::{DiagNutsSettings, LowRankNutsSettings};
use rand::{Rng, SeedableRng, rngs::StdRng};

use crate::models::Model;
use crate::race::{Entry, entry};
use crate::run::{Run, SHORT};

pub fn samplers<M: Model<N>, const N: usize>() -> Vec<Entry<N>> {
    const AIMS: [f64; 3] = [0.6, 0.7, 0.8];
    let diagonal = AIMS.map(|aim| {
        let mut settings = DiagNutsSettings::default();
        settings.adapt_options.step_size_settings.target_accept = aim;
        sampler::<M, N>("nuts-rs NUTS, diagonal", settings)
    });
    let low_rank = AIMS.map(|aim| {
        let mut settings = LowRankNutsSettings::default();
        settings.adapt_options.step_size_settings.target_accept = aim;
        sampler::<M, N>("nuts-rs NUTS, low rank", settings)
    });
    diagonal.into_iter().chain(low_rank).collect()
}

fn sampler<M: Model<N>, const N: usize>(name: &'static str, settings: impl Settings) -> Entry<N> {
    let (_, count) = SHORT;
    entry(name, move |seed| {
        let start = || {
            let math = CpuMath::new(Density::<M, N>(M::default()));
            let chain = settings.new_chain(0, math, &mut StdRng::seed_from_u64(seed));
            let mut chain = chain.unwrap();
            chain.set_position(&[1.0; N]).unwrap();
            for _ in 0..settings.hint_num_tune() {
                chain.draw().unwrap();
            }
            chain
        };
        Run::time(count, start, |chain, draws| {
            let draw = |_| {
                let (x, progress) = chain.draw().unwrap();
                draws.push(x[..].try_into().unwrap());
                progress.num_steps
            };
            (0..count).map(draw).sum()
        })
    })
}

struct Density<M, const N: usize>(M);

impl<M, const N: usize> HasDims for Density<M, N> {
    fn dim_sizes(&self) -> HashMap<String, u64> {
        [("unconstrained_parameter".into(), N as u64)].into()
    }
}

impl<M: Model<N>, const N: usize> CpuLogpFunc for Density<M, N> {
    type LogpError = Never;
    type ExpandedVector = Vec<f64>;
    type FlowParameters = ();

    fn dim(&self) -> usize {
        N
    }

    fn logp(&mut self, x: &[f64], gradient: &mut [f64]) -> Result<f64, Never> {
        let (log_density, slopes) = M::evaluate(x.try_into().unwrap());
        gradient.copy_from_slice(&slopes);
        Ok(log_density)
    }

    fn expand_vector<R: Rng + ?Sized>(
        &mut self,
        _: &mut R,
        x: &[f64],
    ) -> Result<Vec<f64>, CpuMathError> {
        Ok(x.to_vec())
    }
}

#[derive(Debug)]
enum Never {}

impl fmt::Display for Never {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl std::error::Error for Never {}

impl LogpError for Never {
    fn is_recoverable(&self) -> bool {
        match *self {}
    }
}
