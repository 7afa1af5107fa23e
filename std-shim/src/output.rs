//! The folder that a run's files go in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use chainless::Float;

use crate::{Error, Results};

const SUMMARY: &str = "summary.json";
const REPORT: &str = "report.html";

/// A folder for `chain-1.csv`, `chain-2.csv`, …, `summary.json` and `report.html`.
///
/// ```
/// use chainless::Problem;
/// use chainless_std::{Output, Results};
///
/// # let scratch = tempfile::tempdir().unwrap();
/// # let folder = scratch.path();
/// let results = Results::<f32>::from_estimates([("gain", Err(Problem::Stuck))]);
/// Output::new(folder).save(&results)?;
/// assert!(Output::new(folder).save(&results).is_err());
/// Output::new(folder).overwrite(true).save(&results)?;
/// # Ok::<(), chainless_std::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Output {
    folder: PathBuf,
    overwrite: bool,
}

impl Output {
    /// This folder, which is made when it is needed, and must hold no earlier run.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), overwrite: false }
    }

    /// Whether to delete an earlier run's files. Other files are always left alone.
    #[must_use]
    pub fn overwrite(self, overwrite: bool) -> Self {
        Self { overwrite, ..self }
    }

    /// The folder that the program's arguments name, as `--out DIR [--overwrite]`.
    ///
    /// On `--help` or any other argument, it prints the usage and ends the program.
    #[cfg(feature = "args")]
    pub fn from_args() -> Option<Self> {
        use clap::{Command, arg, value_parser};

        let args = Command::new("model")
            .args([
                arg!(--out <DIR> "Write chain-*.csv, summary.json and report.html in DIR")
                    .value_parser(value_parser!(PathBuf)),
                arg!(--overwrite "Replace an earlier run's files").requires("out"),
            ])
            .get_matches();
        Some(Self::new(args.get_one::<PathBuf>("out")?).overwrite(args.get_flag("overwrite")))
    }

    /// Writes `summary.json` and `report.html`, for results that came from no `Run`.
    pub fn save<T: Float>(&self, results: &Results<T>) -> Result<(), Error> {
        self.prepare()?;
        self.write(results)
    }

    /// Makes the folder, and sees that no file of an earlier run can be taken for one of this.
    pub(crate) fn prepare(&self) -> Result<(), Error> {
        let at_folder = || Error::at(&self.folder);
        fs::create_dir_all(&self.folder).map_err(at_folder())?;
        for entry in fs::read_dir(&self.folder).map_err(at_folder())? {
            let entry = entry.map_err(at_folder())?;
            if entry.file_name().to_str().is_some_and(is_of_a_run) {
                let path = entry.path();
                if !self.overwrite {
                    return Err(Error::EarlierRun(path));
                }
                fs::remove_file(&path).map_err(Error::at(&path))?;
            }
        }
        Ok(())
    }

    pub(crate) fn write<T: Float>(&self, results: &Results<T>) -> Result<(), Error> {
        replace_file(self.folder.join(SUMMARY), results.json())?;
        replace_file(self.folder.join(REPORT), results.report())
    }

    #[cfg(feature = "run")]
    pub(crate) fn chain_file(&self, number: usize) -> PathBuf {
        self.folder.join(format!("chain-{number}.csv"))
    }
}

fn is_of_a_run(name: &str) -> bool {
    let number = name.strip_prefix("chain-").and_then(|rest| rest.strip_suffix(".csv"));
    name == SUMMARY || name == REPORT || number.is_some_and(|n| n.parse::<usize>().is_ok())
}

/// Makes or replaces a file atomically: after a crash it has all the old contents or all the new.
///
/// ```
/// # let scratch = tempfile::tempdir().unwrap();
/// # let path = scratch.path().join("note");
/// chainless_std::replace_file(&path, "old")?;
/// chainless_std::replace_file(&path, "new")?;
/// assert_eq!(std::fs::read(&path).unwrap(), b"new");
/// # Ok::<(), chainless_std::Error>(())
/// ```
pub fn replace_file(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    let path = path.as_ref();
    let replace = || {
        // A rename is atomic only within a file system, so the new file starts beside the old.
        let folder = path.parent().unwrap_or(path);
        let mut file = tempfile::Builder::new().make_in(folder, |p| fs::File::create_new(p))?;
        file.as_file_mut().write_all(contents.as_ref())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    replace().map_err(Error::at(path))
}
