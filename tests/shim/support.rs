//! Chains to run, and readers for what they write.

use std::fs;
use std::path::Path;

use chainless::kernel::{Gibbs, Kernel};
use chainless::{Chain, DefaultRng, variate};
use serde_json::Value;

/// A chain of independent draws.
pub fn independent<S: Default + Send>(
    index: u32,
    mut draw: impl FnMut(&mut DefaultRng) -> S + Send,
) -> Chain<(), S, impl Kernel<S, ()> + Send> {
    let kernel = Gibbs::from_fn(move |state: &mut S, (): &(), rng| {
        *state = draw(rng);
        Ok(())
    });
    Chain::with_kernel((), S::default(), kernel, variate::stream(1, index)).unwrap()
}

/// A chain of unit normal draws for each centre.
pub fn normals<const M: usize>(
    centres: [f64; M],
) -> [Chain<(), f64, impl Kernel<f64, ()> + Send>; M] {
    std::array::from_fn(|i| {
        independent(i as u32, move |rng| centres[i] + variate::standard_normal::<f64>(rng))
    })
}

/// The header and rows of a CSV file, which must all be whole and of one length.
pub fn read_csv(path: impl AsRef<Path>) -> (Vec<String>, Vec<Vec<f64>>) {
    let bytes = fs::read(path).unwrap();
    assert_eq!(bytes.last(), Some(&b'\n'), "the last row is cut short");
    let mut reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(&bytes[..]);
    let header = reader.headers().unwrap().iter().map(String::from).collect();
    let numbers = |row: csv::StringRecord| row.iter().map(|x| x.parse().unwrap()).collect();
    (header, reader.records().map(|row| numbers(row.unwrap())).collect())
}

pub fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// The name and contents of each file in a folder, in order.
pub fn contents(folder: &Path) -> Vec<(String, String)> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let name = |entry: &fs::DirEntry| entry.file_name().into_string().unwrap();
    let mut files: Vec<_> =
        entries.map(|e| (name(&e), fs::read_to_string(e.path()).unwrap())).collect();
    files.sort();
    files
}
