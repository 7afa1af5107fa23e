//! A draw into each sink, and reading and saving a summary.

use std::array::from_fn;
use std::hint::black_box;
use std::rc::Rc;

use chainless::chain::Step;
use chainless::sink::{
    Acceptance, Autocorrelation, Best, Counts, Covariance, Ess, Modes, Moments, Probability,
    Quantiles, Trace,
};
use chainless::variate::{generator, standard_normal};
use chainless::{Sink, Snapshot, Summary};
use chainless_bench::timed;
use chainless_std::StanCsv;

use crate::row::Row;

type Draws<const N: usize> = Rc<[[f64; N]]>;

pub fn rows<const N: usize>() -> Vec<Row> {
    let draws = &draws::<N>();
    let bin = |x: f64| (N as f64 * (0.5 + 0.1 * x)) as usize;
    let mut rows = vec![
        sink("`Moments`", 1, draws, Moments::new),
        sink("`Covariance`", 2, draws, Covariance::new),
        sink("`Autocorrelation`, 8 lags", 1, draws, Autocorrelation::<f64, N, 8>::new),
        sink("`Ess`", 1, draws, Ess::<f64, N>::new),
        sink("`Quantiles`", 1, draws, Quantiles::<f64, N>::new),
        sink("`Modes`", 1, draws, Modes::<f64, N>::new),
        sink("`Trace`", 1, draws, Trace::<_, 64>::new),
        sink("`Acceptance`", 0, draws, Acceptance::new),
        sink("`Summary`", 1, draws, Summary::<f64, N>::new),
        fed("`Best`", 1, draws, Best::new, |best, x| best.push(x, x[0])),
        fed("`Counts`, N values", 0, draws, Counts::<f64, N>::new, move |counts, x| {
            counts.push(bin(x[0]))
        }),
        fed("`Probability`", 0, draws, Probability::<f64>::new, |chance, x| {
            chance.push(x[0] > 0.0)
        }),
        csv(draws),
    ];
    rows.extend(reading(summary(draws)));
    rows
}

/// Correlated draws of which a third are repeats, as from a chain.
pub fn draws<const N: usize>() -> Draws<N> {
    let (rng, mut x) = (&mut generator(1), [0.0; N]);
    let draw = |_| {
        if chainless::variate::below(rng, 3) > 0 {
            x = x.map(|x| 0.6 * x + 0.8 * standard_normal::<f64>(rng));
        }
        x
    };
    (0..20_000).map(draw).collect()
}

pub fn summary<const N: usize>(draws: &Draws<N>) -> Summary<f64, N> {
    let mut summary = Summary::new();
    draws.iter().for_each(|x| summary.push(x));
    summary
}

fn reading<const N: usize>(summary: Summary<f64, N>) -> Vec<Row> {
    let mut buffer = vec![0; Summary::<f64, N>::MAX_BYTES];
    let bytes = summary.save(&mut buffer).unwrap().to_vec();
    let [first, second, mut restored] = [(); 3].map(|()| summary.clone());
    vec![
        // Every parameter must pass its checks before one is answered.
        Row::of("`Summary::estimate`", 1, move || black_box(&first).estimate(0).unwrap()),
        Row::of("`Summary::quantile`", 0, move || black_box(&second).quantile(0, 0.3).unwrap()),
        Row::of("`Summary::save`", 1, move || summary.save(&mut buffer).unwrap().len()),
        Row::of("`Summary::restore`", 1, move || restored.restore(&bytes).unwrap()),
    ]
}

fn csv<const N: usize>(draws: &Draws<N>) -> Row {
    let (draws, names) = (draws.clone(), from_fn::<_, N, _>(|i| format!("x{i}")));
    Row::new("`StanCsv`", 1, move || {
        let folder = tempfile::tempdir().unwrap();
        let mut file = StanCsv::create(folder.path().join("draws.csv"), &names).unwrap();
        let write = || {
            draws.iter().for_each(|x| (&mut file).record(x, &Step::PUSHED));
            file.finish().unwrap();
        };
        timed(write).1 / draws.len() as f64
    })
}

fn sink<A: 'static, const N: usize>(
    name: &'static str,
    power: u8,
    draws: &Draws<N>,
    new: fn() -> A,
) -> Row
where
    for<'a> &'a mut A: Sink<[f64; N]>,
{
    fed(name, power, draws, new, |mut sink, x| sink.record(x, &Step::PUSHED))
}

fn fed<A: 'static, const N: usize>(
    name: &'static str,
    power: u8,
    draws: &Draws<N>,
    new: fn() -> A,
    push: impl Fn(&mut A, &[f64; N]) + 'static,
) -> Row {
    let draws = draws.clone();
    Row::new(name, power, move || {
        let mut sink = new();
        let feed = || draws.iter().for_each(|x| push(black_box(&mut sink), x));
        timed(feed).1 / draws.len() as f64
    })
}
