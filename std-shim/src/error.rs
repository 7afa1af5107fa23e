//! What can go wrong on a host.

use std::path::PathBuf;
use std::{fmt, io};

/// Why a call failed. `Debug` reads as `Display` does, so that `main` can return it.
///
/// ```
/// use chainless::Problem;
///
/// let error = chainless_std::Error::from(Problem::Stuck);
/// assert_eq!(format!("{error:?}"), Problem::Stuck.to_string());
/// ```
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read or written.
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
    /// The output folder holds this file from an earlier run.
    EarlierRun(PathBuf),
    /// A name cannot head a column of Stan CSV.
    Name {
        /// The name.
        name: String,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// A file does not hold the snapshot that was wanted.
    Restore {
        /// The file.
        path: PathBuf,
        /// Why it was refused.
        cause: chainless::Error,
    },
    /// The operating system would not start the threads.
    Threads(io::Error),
    /// The core refused something.
    Core(chainless::Error),
}

impl Error {
    /// For `map_err`: says which path an I/O error is about.
    ///
    /// ```
    /// use chainless_std::Error;
    ///
    /// let error = std::fs::read("no-such-file").map_err(Error::at("no-such-file")).unwrap_err();
    /// assert!(error.to_string().starts_with("no-such-file: "));
    /// ```
    pub fn at(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { path: path.into(), cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io { path, cause } => write!(f, "{}: {cause}", path.display()),
            Self::EarlierRun(path) => write!(
                f,
                "{} is from an earlier run: choose another folder, or ask to overwrite (--overwrite)",
                path.display()
            ),
            Self::Name { name, reason } => {
                write!(f, "{name:?} cannot name a column of Stan CSV: {reason}")
            }
            Self::Restore { path, cause } => write!(f, "{}: {cause}", path.display()),
            Self::Threads(cause) => write!(f, "could not start the threads: {cause}"),
            Self::Core(error) => error.fmt(f),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl From<chainless::Error> for Error {
    fn from(error: chainless::Error) -> Self {
        Self::Core(error)
    }
}

impl From<chainless::Problem> for Error {
    fn from(problem: chainless::Problem) -> Self {
        Self::Core(problem.into())
    }
}
