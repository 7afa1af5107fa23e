//! Snapshots of the small sinks.

use super::autocorrelation::Lag;
use super::parts::Sums;
use super::{
    Acceptance, Autocorrelation, Counts, Covariance, Ess, Moments, Probability, Quantiles, Thin,
};
use crate::snapshot::{Layout, Reader, Stored, Writer};
use crate::{Float, stored};

impl<T: Float, const N: usize> Stored for Moments<T, N> {
    const LAYOUT: Layout = Layout::named("moments")
        .count(N)
        .room::<u64>(1)
        .room::<T>(N * Sums::<T>::FLOATS)
        .scratch(N);

    fn write(&self, writer: &mut Writer<'_>) {
        self.count.write(writer);
        self.sums.iter().for_each(|sums| sums.write_after(self.count, writer));
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        let count = reader.load(&mut self.count);
        self.sums.iter_mut().for_each(|sums| sums.read_after(count, reader));
    }
}

impl<T: Float> Stored for Probability<T> {
    const LAYOUT: Layout = Layout::named("probability").then::<Counts<T, 2>>();

    fn write(&self, writer: &mut Writer<'_>) {
        self.0.write(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        self.0.read(reader);
    }
}

stored!(impl[] Acceptance as "acceptance" { proposed, accepted, nan_steps, divergences });
stored!(impl[] Thin as "thin" { every, dropped, reports });
stored!(impl[T: Float, const N: usize] Covariance<T, N> as "covariance" { moments, products });
stored!(impl[T: Float, const N: usize] Ess<T, N> as "ess" { moments, batch_means });
stored!(impl[T: Float, const N: usize] Quantiles<T, N> as "quantiles" { histograms });
stored!(impl[T: Float] Lag<T> as "lag" { draw, jump });
stored!(impl[T: Float, const N: usize, const LAGS: usize] Autocorrelation<T, N, LAGS> as "autocorrelation" { moments, lags });
stored!(impl[T: Float, const K: usize] Counts<T, K> as "counts" {
    counts, arrivals, outside, last, last_witness, watch, value, witness
});
