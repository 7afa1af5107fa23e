//! Chains in parallel, with their draws on disk.

mod names;
mod recorder;
mod stan_csv;
mod warm_up;

pub use stan_csv::StanCsv;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use chainless::kernel::Kernel;
use chainless::sink::Map;
use chainless::{Chain, Float, Sink};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use crate::{Error, Output, Results};
use recorder::Recorder;
use warm_up::WarmUp;

/// Steps between looks at the progress bar and at the files.
const STRETCH: u64 = 256;
/// What a thread has for the model, before room is added for the chain and its sinks.
const BASE_STACK: usize = 8 << 20;

/// A plan for sampling chains in parallel, and the names of `N` columns to report.
///
/// Memory does not grow with the number of draws. The results and files do not depend on the
/// number of threads. A progress bar shows if standard error is a terminal.
///
/// ```
/// use chainless::run::Chains;
/// use chainless_std::Run;
///
/// let log_density = |x: &[f32; 2]| -0.5 * (x[0] * x[0] + x[1] * x[1]);
/// let mut chains: Chains<_, 4> = Chains::new(log_density, [0.0, 0.0], 42)?;
/// let results = Run::new(["x", "y", "x_positive"])
///     .sample(&mut chains, |&[x, y]| [x, y, f32::from(x > 0.0)])?;
/// println!("{results}");
/// assert!((results.estimate("x_positive")?.mean - 0.5).abs() < 0.02);
/// # Ok::<(), chainless_std::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Run<const N: usize> {
    names: [String; N],
    warm_up: WarmUp,
    draws: u64,
    threads: usize,
    output: Option<Output>,
}

impl<const N: usize> Run<N> {
    /// A run that warms up until the chains have settled, takes 10,000 draws from each, and writes
    /// no files.
    ///
    /// Warm-up starts with 2,500 steps for each number in the state, up to 25,000 in all. It goes on
    /// until every chain's [`phase`](Chain::phase) is `Settled` or one finds the posterior improper,
    /// but for at most 20,000 steps a number and two million in all.
    pub fn new(names: [impl Into<String>; N]) -> Self {
        const { assert!(N > 0, "a run needs at least one column") };
        Self {
            names: names.map(Into::into),
            warm_up: WarmUp::UntilSettled,
            draws: 10_000,
            threads: 0,
            output: None,
        }
    }

    /// Gives each chain exactly this many steps of warm-up, whatever its phase is then.
    #[must_use]
    pub fn warm_up(self, steps: u64) -> Self {
        Self { warm_up: WarmUp::Steps(steps), ..self }
    }

    /// Sets each chain's number of draws.
    #[must_use]
    pub fn draws(self, draws: u64) -> Self {
        Self { draws, ..self }
    }

    /// Sets the number of threads. The default, 0, is `RAYON_NUM_THREADS` or else one for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets the folder for the draws, the summary and the report, or none.
    #[must_use]
    pub fn output(self, output: impl Into<Option<Output>>) -> Self {
        let output = output.into();
        Self { output, ..self }
    }

    /// Warms up and samples a [`Chains`](chainless::run::Chains), or an array of chains.
    ///
    /// `columns` turns a state into one number for each name. Cast an integer to a float; an event
    /// as 0 or 1 has its probability as its mean.
    ///
    /// A run whose diagnostics fail is `Ok`, and its results say what went wrong.
    pub fn sample<D, S, K, R, T, const M: usize>(
        &self,
        chains: &mut [Chain<D, S, K, R>; M],
        columns: impl Fn(&S) -> [T; N] + Sync,
    ) -> Result<Results<T>, Error>
    where
        Chain<D, S, K, R>: Send,
        K: Kernel<S, D, R>,
        T: Float,
    {
        self.sample_into(chains, columns, &mut [|_: &S| (); M])
    }

    /// As [`sample`](Self::sample), and also gives each chain's states to a sink of your own.
    pub fn sample_into<D, S, K, R, T, A, const M: usize>(
        &self,
        chains: &mut [Chain<D, S, K, R>; M],
        columns: impl Fn(&S) -> [T; N] + Sync,
        sinks: &mut [A; M],
    ) -> Result<Results<T>, Error>
    where
        Chain<D, S, K, R>: Send,
        K: Kernel<S, D, R>,
        T: Float,
        A: Send,
        for<'a> &'a mut A: Sink<S>,
    {
        const { assert!(M > 0, "there must be at least one chain") };
        if let Some(output) = &self.output {
            // A bad name must not cost the user an earlier run.
            names::check(&self.names)?;
            output.prepare()?;
        }
        // Sinks are built on the stack before they are boxed, and some grow as N².
        let stack = BASE_STACK + 4 * (Recorder::<T, N>::BYTES + size_of::<Chain<D, S, K, R>>());
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .stack_size(stack)
            .build()
            .map_err(|cause| Error::Threads(io::Error::other(cause)))?;
        let bar = progress_bar(self.draws.saturating_mul(M as u64));
        let failed = AtomicBool::new(false);
        let stretches = |steps: u64| {
            (0..steps.div_ceil(STRETCH))
                .map(move |k| STRETCH.min(steps - k * STRETCH) as usize)
                .take_while(|_| !failed.load(Relaxed))
                .inspect(|&stretch| bar.inc(stretch as u64))
        };

        // The chains keep in step, so their files agree and no thread's speed matters.
        let mut warmed = 0;
        while let Some(round) = self.warm_up.next_round(warmed, chains) {
            bar.inc_length(round.saturating_mul(M as u64));
            let warm_one = |chain: &mut Chain<D, S, K, R>| {
                stretches(round).for_each(|steps| chain.warm_up(steps));
            };
            threads.install(|| chains.par_iter_mut().for_each(warm_one));
            warmed += round;
        }
        threads.install(|| Chain::align(chains));

        let files = self.create_files(M, warmed)?;
        let sample_one = |(chain, sink, file): (&mut Chain<D, S, K, R>, &mut A, _)| {
            let mut recorder = Recorder::new(file);
            for steps in stretches(self.draws) {
                chain.sample(steps, (Map::new(&columns, &mut recorder), &mut *sink));
                if recorder.has_failed() {
                    failed.store(true, Relaxed);
                }
            }
            recorder.finish().map(|()| recorder)
        };
        let jobs = (&mut chains[..], &mut sinks[..], files).into_par_iter();
        let recorders: Result<Vec<_>, _> = threads.install(|| jobs.map(sample_one).collect());

        let results = Recorder::results(&self.names, &recorders?);
        if let Some(output) = &self.output {
            output.write(&results)?;
        }
        Ok(results)
    }

    fn create_files(&self, chains: usize, warmed: u64) -> Result<Vec<Option<StanCsv<N>>>, Error> {
        let Some(output) = &self.output else {
            return Ok((0..chains).map(|_| None).collect());
        };
        let create = |id| {
            // cmdstanr compares these between files.
            let settings =
                format!("# id = {id}\n# num_warmup = {warmed}\n# num_samples = {}\n", self.draws);
            StanCsv::with_settings(output.chain_file(id), &self.names, &settings).map(Some)
        };
        (1..=chains).map(create).collect()
    }
}

fn progress_bar(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("sampling {wide_bar} {percent:>3}%, {eta} left");
    ProgressBar::new(steps)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}
