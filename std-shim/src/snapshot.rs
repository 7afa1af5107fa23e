//! Snapshots in files. Saving replaces a file atomically, so a crash leaves the old one or the new.
//!
//! ```
//! use chainless::{Chain, Summary};
//! use chainless_std::snapshot;
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let (chain_file, summary_file) = (folder.path().join("chain"), folder.path().join("summary"));
//! let mut chain = Chain::new(|x: &[f64; 1]| -x[0] * x[0], [0.0], 42)?;
//! let mut summary = Summary::new();
//! chain.sample(100, &mut summary);
//! snapshot::save_chain(&chain_file, &chain)?;
//! snapshot::save(&summary_file, &summary)?;
//!
//! snapshot::restore_chain(&chain_file, &mut chain)?;
//! snapshot::restore(&summary_file, &mut summary)?;
//! # Ok::<(), chainless_std::Error>(())
//! ```

use std::fs;
use std::path::Path;

use chainless::chain::Resumed;
use chainless::kernel::Kernel;
use chainless::rand_core::SeedableRng;
use chainless::snapshot::Stored;
use chainless::{Chain, Snapshot};

use crate::{Error, replace_file};

/// Writes a summary, another sink, or a tuple of these.
pub fn save<V: Snapshot>(path: impl AsRef<Path>, value: &V) -> Result<(), Error> {
    replace_file(path, value.save(&mut vec![0; V::MAX_BYTES])?)
}

/// Reads what [`save`] wrote. After an error, `value` is as it was.
pub fn restore(path: impl AsRef<Path>, value: &mut impl Snapshot) -> Result<(), Error> {
    read(path.as_ref(), |bytes| value.restore(bytes))
}

/// Writes a chain, as [`Chain::save`] does.
pub fn save_chain<D, S: Stored, K: Stored, R: Stored>(
    path: impl AsRef<Path>,
    chain: &Chain<D, S, K, R>,
) -> Result<(), Error> {
    replace_file(path, chain.save(&mut vec![0; Chain::<D, S, K, R>::MAX_BYTES])?)
}

/// Reads a chain, as [`Chain::restore`] does.
pub fn restore_chain<D, S: Stored, K: Stored + Kernel<S, D, R>, R: Stored + SeedableRng>(
    path: impl AsRef<Path>,
    chain: &mut Chain<D, S, K, R>,
) -> Result<Resumed, Error> {
    read(path.as_ref(), |bytes| chain.restore(bytes))
}

fn read<V>(
    path: &Path,
    restore: impl FnOnce(&[u8]) -> Result<V, chainless::Error>,
) -> Result<V, Error> {
    let bytes = fs::read(path).map_err(Error::at(path))?;
    restore(&bytes).map_err(|cause| Error::Restore { path: path.into(), cause })
}
