//! The sinks behind one chain of a run.

use chainless::chain::Step;
use chainless::sink::{Autocorrelation, Covariance, Trace};
use chainless::{Float, Sink, Summary};

use super::StanCsv;
use crate::results::{History, Path};
use crate::{Error, Results};

const TRACE_POINTS: usize = 512;
const LAGS: usize = 40;
/// Lags cost more than most samplers do, and this many draws already give a smooth plot.
const DRAWS_FOR_LAGS: u64 = 50_000;

/// All that a [`Results`] needs of one chain, and its CSV file if it has one.
pub(super) struct Recorder<T, const N: usize> {
    summary: Box<Summary<T, N>>,
    covariance: Box<Covariance<T, N>>,
    columns: Vec<(Trace<T, TRACE_POINTS>, Autocorrelation<T, 1, LAGS>)>,
    file: Option<StanCsv<N>>,
}

impl<T: Float, const N: usize> Recorder<T, N> {
    /// The size of the sinks that are boxed whole.
    pub const BYTES: usize = size_of::<(Summary<T, N>, Covariance<T, N>)>();

    pub fn new(file: Option<StanCsv<N>>) -> Self {
        Self {
            summary: Box::default(),
            covariance: Box::default(),
            columns: vec![Default::default(); N],
            file,
        }
    }

    pub fn has_failed(&self) -> bool {
        self.file.as_ref().is_some_and(StanCsv::has_failed)
    }

    pub fn finish(&mut self) -> Result<(), Error> {
        self.file.take().map_or(Ok(()), StanCsv::finish)
    }

    pub fn results(names: &[String; N], chains: &[Self]) -> Results<T> {
        let summaries: Vec<_> = chains.iter().map(|chain| &*chain.summary).collect();
        let histories = chains.iter().map(Self::history).collect();
        Results::from_marginals(names, &summaries).with_histories(histories)
    }

    fn history(&self) -> History {
        let plain = |value: Option<T>| value.map_or(f64::NAN, T::to_f64);
        let paths = self.columns.iter().map(|(trace, lags)| Path {
            stride: trace.stride(),
            trace: trace.draws().iter().map(|x| x.to_f64()).collect(),
            autocorrelation: (0..=LAGS).map(|lag| plain(lags.at(0, lag))).collect(),
        });
        let row = |i| (0..i).map(move |j| plain(self.covariance.correlation(i, j)));
        History { paths: paths.collect(), correlations: (0..N).map(|i| row(i).collect()).collect() }
    }
}

impl<T: Float, const N: usize> Sink<[T; N]> for &mut Recorder<T, N> {
    fn record(&mut self, draw: &[T; N], step: &Step) {
        (&mut *self.summary, &mut *self.covariance).record(draw, step);
        for ((trace, lags), x) in self.columns.iter_mut().zip(draw) {
            trace.push(x);
            if trace.count() <= DRAWS_FOR_LAGS {
                lags.push(&[*x]);
            }
        }
        if let Some(mut file) = self.file.as_mut() {
            file.record(draw, step);
        }
    }
}
