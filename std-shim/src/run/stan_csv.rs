//! Draws in the CSV format of CmdStan, which ArviZ and R read.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use chainless::chain::Step;
use chainless::kernel::{Events, Outcome};
use chainless::{Float, Sink};

use super::names;
use crate::Error;

/// A kill or a full disk cuts a write short at a multiple of this, so no row may lie across one.
const PAGE: usize = 4096;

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
    /// Where in a page they will start.
    offset: usize,
    /// Where in `rows` the last `accept_stat__` ends, and zeros can go without changing a value.
    slack: Option<usize>,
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
        Ok(Self {
            path,
            file: Ok(file),
            rows: Vec::new(),
            offset: header.len() % PAGE,
            slack: None,
        })
    }

    /// Whether a write has failed. Later draws are dropped, and [`finish`](Self::finish) says why.
    pub fn has_failed(&self) -> bool {
        self.file.is_err()
    }

    /// Writes the last rows, waits for the disk, and reports the first error since the start.
    pub fn finish(mut self) -> Result<(), Error> {
        self.write(self.rows.len());
        let file = std::mem::replace(&mut self.file, Err(io::ErrorKind::Other.into()));
        file.and_then(|file| file.sync_data()).map_err(Error::at(&self.path))
    }

    fn push_number(&mut self, value: f64) {
        self.rows.extend_from_slice(zmij::Buffer::new().format(value).as_bytes());
    }

    /// Appends a row, and returns its slack, counted back from its end.
    fn push_row<T: Float>(&mut self, draw: &[T; N], step: &Step) -> usize {
        let log_density = (step.log_density::<f32>().map(f64::from)).or(step.log_density());
        // Stan, too, writes 0 where it evaluates no density.
        self.push_number(log_density.unwrap_or(0.0));
        let Outcome { proposed, accepted, .. } = step.outcome;
        match accepted {
            _ if accepted == proposed => self.rows.extend_from_slice(b",1.0"),
            0 => self.rows.extend_from_slice(b",0.0"),
            _ => {
                self.rows.push(b',');
                // This is at least 2⁻¹⁶, so it has a point and no exponent.
                self.push_number(f64::from(accepted) / f64::from(proposed));
            }
        }
        let slack = self.rows.len();
        let diverged = step.outcome.events.contains(Events::DIVERGENT);
        self.rows.extend([b',', b'0' + u8::from(diverged)]);
        for x in draw {
            self.rows.push(b',');
            self.push_number(x.to_f64());
        }
        self.rows.push(b'\n');
        self.rows.len() - slack
    }

    /// Writes the first `length` bytes of the rows.
    fn write(&mut self, length: usize) {
        if let Ok(file) = &mut self.file
            && let Err(cause) = file.write_all(&self.rows[..length])
        {
            self.file = Err(cause);
        }
        self.rows.drain(..length);
        self.offset = (self.offset + length) % PAGE;
    }
}

impl<T: Float, const N: usize> Sink<[T; N]> for &mut StanCsv<N> {
    fn record(&mut self, draw: &[T; N], step: &Step) {
        let earlier = self.rows.len();
        let tail = self.push_row(draw, step);
        if self.offset + self.rows.len() > PAGE {
            // Stretch the earlier rows to the end of their page, so that this one starts the next.
            let room = self.slack.map_or(0, |slack| {
                let room = PAGE.saturating_sub(self.offset + earlier);
                self.rows.splice(slack..slack, std::iter::repeat_n(b'0', room));
                room
            });
            self.write(earlier + room);
        }
        self.slack = Some(self.rows.len() - tail);
    }
}

impl<const N: usize> Drop for StanCsv<N> {
    fn drop(&mut self) {
        self.write(self.rows.len());
    }
}
