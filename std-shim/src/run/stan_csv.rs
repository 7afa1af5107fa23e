//! Draws in the CSV format of CmdStan, which ArviZ and R read.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use chainless::chain::Step;
use chainless::kernel::{Events, Outcome};
use chainless::{Float, Sink};

use super::names;
use crate::Error;

/// Rows are written once they fill this many bytes, which bounds what a killed run loses.
const BATCH: usize = 4096;

/// A sink that streams draws to a new file in Stan's CSV format.
///
/// The columns are `lp__`, `accept_stat__` and `divergent__`, and then the `N` names. Each number
/// reads back exactly, as an `f64` and as the chain's own type.
///
/// ```
/// use chainless::Chain;
/// use chainless_std::StanCsv;
///
/// # let scratch = tempfile::tempdir().unwrap();
/// # let path = scratch.path().join("draws.csv");
/// let mut chain = Chain::new(|x: &[f32; 1]| -x[0].abs(), [0.0], 42)?;
/// let mut file = StanCsv::create(path, &["level"])?;
/// chain.warm_up(2_500);
/// chain.sample(1_000, &mut file);
/// file.finish()?;
/// # Ok::<(), chainless_std::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "only `finish` reports an I/O error"]
pub struct StanCsv<const N: usize> {
    path: PathBuf,
    /// The first error takes the place of the file.
    file: io::Result<File>,
    /// Whole rows that are not written yet.
    rows: Vec<u8>,
    /// The bytes in the file, which end with a whole row.
    written: u64,
}

impl<const N: usize> StanCsv<N> {
    /// Starts a file, which must not exist. A name that the format cannot hold is refused.
    pub fn create(path: impl Into<PathBuf>, names: &[impl AsRef<str>; N]) -> Result<Self, Error> {
        Self::with_settings(path.into(), names, "# id = 1\n")
    }

    /// `settings` are further comment lines for the header.
    pub(super) fn with_settings(
        path: PathBuf,
        names: &[impl AsRef<str>; N],
        settings: &str,
    ) -> Result<Self, Error> {
        names::check(names)?;
        let mut header = format!(
            "# chainless_version = {}\n# model = chainless\n# method = sample\n\
             # save_warmup = 0\n# thin = 1\n{settings}lp__,accept_stat__,divergent__",
            env!("CARGO_PKG_VERSION")
        );
        for name in names {
            header.extend([",", name.as_ref()]);
        }
        header.push('\n');
        let mut file = File::create_new(&path).map_err(Error::at(&path))?;
        file.write_all(header.as_bytes()).map_err(Error::at(&path))?;
        Ok(Self { path, file: Ok(file), rows: Vec::new(), written: header.len() as u64 })
    }

    /// Whether a write has failed. Later draws are dropped, and [`finish`](Self::finish) says why.
    pub fn has_failed(&self) -> bool {
        self.file.is_err()
    }

    /// Writes the last rows, waits for the disk, and reports the first error since the start.
    pub fn finish(mut self) -> Result<(), Error> {
        self.write_rows();
        let file = std::mem::replace(&mut self.file, Err(io::ErrorKind::Other.into()));
        file.and_then(|file| file.sync_data()).map_err(Error::at(&self.path))
    }

    fn push_number(&mut self, value: f64) {
        self.rows.extend_from_slice(zmij::Buffer::new().format(value).as_bytes());
    }

    fn push_row<T: Float>(&mut self, draw: &[T; N], step: &Step) {
        let log_density = (step.log_density::<f32>().map(f64::from)).or(step.log_density());
        // Stan, too, writes 0 where it evaluates no density.
        self.push_number(log_density.unwrap_or(0.0));
        let Outcome { proposed, accepted, .. } = step.outcome;
        self.rows.push(b',');
        self.push_number(if proposed == 0 {
            1.0
        } else {
            f64::from(accepted) / f64::from(proposed)
        });
        let diverged = step.outcome.events.contains(Events::DIVERGENT);
        self.rows.extend([b',', b'0' + u8::from(diverged)]);
        for x in draw {
            self.rows.push(b',');
            self.push_number(x.to_f64());
        }
        self.rows.push(b'\n');
    }

    fn write_rows(&mut self) {
        if let Ok(file) = &mut self.file {
            match file.write_all(&self.rows) {
                Ok(()) => self.written += self.rows.len() as u64,
                Err(cause) => {
                    // A full disk may have taken part of a row. The first error is the one to report.
                    _ = file.set_len(self.written);
                    self.file = Err(cause);
                }
            }
        }
        self.rows.clear();
    }
}

impl<T: Float, const N: usize> Sink<[T; N]> for &mut StanCsv<N> {
    fn record(&mut self, draw: &[T; N], step: &Step) {
        self.push_row(draw, step);
        if self.rows.len() >= BATCH {
            self.write_rows();
        }
    }
}

impl<const N: usize> Drop for StanCsv<N> {
    fn drop(&mut self) {
        self.write_rows();
    }
}
