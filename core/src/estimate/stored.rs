//! Snapshots of summaries, which a host can read without knowing their size.

use super::marginal::OPENING;
use super::{Marginal, Summary};
use crate::sink::parts::{BatchMeans, Histogram, Reports, Spread, Sums, Watch};
use crate::snapshot::{Kind, Layout, Reader, Stored, Writer, envelope};
use crate::{Error, Float, SnapshotError};

impl<T: Float> Stored for Marginal<T> {
    const LAYOUT: Layout = Layout::named("marginal")
        .room::<(Watch, BatchMeans<T>, Histogram<T>, [T; 3])>(1)
        .room::<T>(Sums::<T>::FLOATS)
        .room::<(Spread<T>, Reports)>(1)
        .scratch(1);

    fn write(&self, writer: &mut Writer<'_>) {
        self.watch.write(writer);
        let more = |writer: &mut Writer<'_>| {
            self.spread.write(writer);
            self.blame.write(writer);
        };
        self.sums.write_with(self.count(), writer, Some(more));
        self.batch_means.write(writer);
        self.histogram.write(writer);
        [self.first, self.last, self.fingerprint].write(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        let watch = reader.load(&mut self.watch);
        reader.require(watch.moves <= watch.count);
        reader.set(&mut self.spread, Spread::EMPTY);
        reader.set(&mut self.blame, Reports::empty());
        self.sums.read_with(watch.count, reader, |reader| {
            self.spread.read(reader);
            self.blame.read(reader);
        });
        self.batch_means.read(reader);
        self.histogram.read(reader);
        self.first.read(reader);
        self.last.read(reader);
        self.fingerprint.read(reader);
    }
}

const fn summary_layout<T: Float>(parameters: usize) -> Layout {
    let mut layout = Layout::named("summary").count(parameters);
    layout.kind = Kind::Summary;
    layout.room::<(u32, T)>(1)
}

impl<T: Float, const N: usize> Stored for Summary<T, N> {
    const LAYOUT: Layout = summary_layout::<T>(N).room::<Marginal<T>>(N);

    fn write(&self, writer: &mut Writer<'_>) {
        (N as u32).write(writer);
        self.marginals.write(writer);
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        reader.load_if(&mut 0, |parameters| parameters == N as u32);
        self.marginals.read(reader);
    }
}

impl<T: Float> Marginal<T> {
    /// The marginals in a snapshot of a [`Summary`] with any number of parameters.
    ///
    /// ```
    /// use chainless::estimate::Marginal;
    /// use chainless::{Snapshot, Summary};
    ///
    /// let mut buffer = [0; Summary::<f32, 3>::MAX_BYTES];
    /// let bytes = Summary::<f32, 3>::new().save(&mut buffer)?;
    /// let device: Vec<Marginal<f32>> = Marginal::all_in(bytes)?.collect();
    /// assert_eq!(device.len(), 3);
    /// # Ok::<(), chainless::Error>(())
    /// ```
    pub fn all_in(snapshot: &[u8]) -> Result<impl ExactSizeIterator<Item = Self>, Error> {
        let (_, body) = envelope::open_any_shape(snapshot, summary_layout::<T>(0))?;
        let mut reader = Reader::new(body, true);
        let parameters = reader.copy(0_u32) as usize;
        if parameters > body.len() {
            return Err(SnapshotError::Invalid.into());
        }
        envelope::open(snapshot, summary_layout::<T>(parameters))?;
        let (mut checker, mut untouched) = (Reader::new(reader.rest, false), Self::new());
        (0..parameters).for_each(|_| untouched.read(&mut checker));
        checker.finish()?;
        Ok((0..parameters).map(move |_| reader.copy(Self::new())))
    }

    /// A number that earlier and later snapshots of one summary share, and that other runs do not.
    ///
    /// It comes from the first 256 draws, and is `None` until there are that many.
    ///
    /// ```
    /// use chainless::estimate::Marginal;
    ///
    /// let mut marginal = Marginal::new();
    /// (0..300).for_each(|i| marginal.push(i as f32));
    /// let earlier = marginal.clone();
    /// marginal.push(7.0);
    /// assert_eq!(marginal.fingerprint(), earlier.fingerprint());
    /// ```
    pub fn fingerprint(&self) -> Option<T> {
        (self.count() >= OPENING).then_some(self.fingerprint)
    }
}
