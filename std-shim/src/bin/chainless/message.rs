//! What a device can send that holds estimates.

use chainless::estimate::{EstimateFrame, Marginal};
use chainless::{Error, Estimate, Float, Problem, SnapshotError};
use chainless_std::Results;

pub enum Message {
    Single(Figures<f32>),
    Double(Figures<f64>),
}

pub enum Figures<T> {
    Frame {
        sequence: u16,
        estimates: Vec<Result<Estimate<T>, Problem>>,
    },
    /// One for each device. A message as it arrives has one.
    Summaries(Vec<Vec<Marginal<T>>>),
}

/// What tells one run's summary from another's.
pub struct Run {
    pub draws: u64,
    /// `None` while the run is too short to have any.
    pub fingerprints: Option<Vec<u64>>,
}

impl Message {
    /// It is `OtherKind` for a sound snapshot of anything but a summary.
    pub fn open(bytes: &[u8]) -> Result<Self, Error> {
        match Figures::open(bytes) {
            Err(Error::Snapshot(SnapshotError::OtherFloat)) => {
                Figures::open(bytes).map(Self::Double)
            }
            single => single.map(Self::Single),
        }
    }

    /// It is `None` for a summary.
    pub fn sequence(&self) -> Option<u16> {
        match self {
            Self::Single(Figures::Frame { sequence, .. })
            | Self::Double(Figures::Frame { sequence, .. }) => Some(*sequence),
            _ => None,
        }
    }

    /// It is `None` for an estimate frame.
    pub fn run(&self) -> Option<Run> {
        match self {
            Self::Single(figures) => figures.run(),
            Self::Double(figures) => figures.run(),
        }
    }

    pub fn title(&self) -> String {
        match self.sequence() {
            Some(sequence) => format!("estimate frame {sequence}"),
            None => format!("a summary of {} draws", self.run().map_or(0, |run| run.draws)),
        }
    }

    /// Its dimension and float type, in words.
    pub fn shape(&self) -> String {
        match self {
            Self::Single(figures) => format!("{} parameters in f32", figures.parameters()),
            Self::Double(figures) => format!("{} parameters in f64", figures.parameters()),
        }
    }

    /// Adds another summary of the same [`shape`](Self::shape) to this one.
    pub fn pool(&mut self, other: Self) {
        use Figures::Summaries;
        match (self, other) {
            (Self::Single(Summaries(all)), Self::Single(Summaries(more))) => all.extend(more),
            (Self::Double(Summaries(all)), Self::Double(Summaries(more))) => all.extend(more),
            _ => unreachable!("only summaries of one shape are pooled"),
        }
    }
}

impl<T: Float> Figures<T> {
    fn open(bytes: &[u8]) -> Result<Self, Error> {
        match Marginal::all_in(bytes) {
            Ok(marginals) => Ok(Self::Summaries(vec![marginals.collect()])),
            Err(Error::Snapshot(SnapshotError::OtherKind)) => {
                let frame = EstimateFrame::open(bytes)?;
                let (sequence, estimates) = (frame.sequence(), frame.estimates().collect());
                Ok(Self::Frame { sequence, estimates })
            }
            Err(error) => Err(error),
        }
    }

    pub fn parameters(&self) -> usize {
        match self {
            Self::Frame { estimates, .. } => estimates.len(),
            Self::Summaries(devices) => devices[0].len(),
        }
    }

    pub fn results(&self, names: Vec<String>) -> Results<T> {
        match self {
            Self::Frame { estimates, .. } => {
                Results::from_estimates(names.into_iter().zip(estimates.iter().copied()))
            }
            Self::Summaries(devices) => Results::from_marginals(names, devices),
        }
    }

    fn run(&self) -> Option<Run> {
        let Self::Summaries(devices) = self else {
            return None;
        };
        let bits = |marginal: &Marginal<T>| Some(marginal.fingerprint()?.to_f64().to_bits());
        Some(Run {
            draws: devices[0].first().map_or(0, Marginal::count),
            fingerprints: devices[0].iter().map(bits).collect(),
        })
    }
}
