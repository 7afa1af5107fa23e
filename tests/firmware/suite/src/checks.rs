//! Doing many checks at once, and hearing of every one that fails.

use anyhow::Result;
use rayon::prelude::*;
use std::fmt::Display;
use std::process::ExitCode;
use std::sync::Mutex;

/// Does the work for each item, on every core.
pub fn in_parallel<I: Sync, V: Send>(items: &[I], work: impl Fn(&I) -> V + Sync + Send) -> Vec<V> {
    items.par_iter().with_max_len(1).map(work).collect()
}

/// The result of every check so far.
#[derive(Default)]
pub struct Checks(Mutex<Vec<Result<(), String>>>);

impl Checks {
    /// Notes a result, and gives its value if it has one.
    pub fn note<V>(&self, subject: impl Display, result: Result<V>) -> Option<V> {
        let verdict = result.as_ref().map(drop).map_err(|error| format!("{subject}: {error:#}"));
        self.0.lock().expect("no check panics").push(verdict);
        result.ok()
    }

    /// Prints the failures and the count.
    pub fn report(self) -> ExitCode {
        let verdicts = self.0.into_inner().expect("no check panics");
        let mut failures =
            Vec::from_iter(verdicts.iter().filter_map(|verdict| verdict.as_ref().err()));
        failures.sort();
        failures.iter().for_each(|failure| println!("FAILED {failure}"));
        println!("firmware: {} passed, {} failed", verdicts.len() - failures.len(), failures.len());
        ExitCode::from(u8::from(!failures.is_empty()))
    }
}
