//! Climbing to a mode with no derivatives, and learning its scales on the way.

mod annealing;
mod conjugation;
mod coordinate_search;
mod stored;

pub use annealing::Annealing;
pub(crate) use coordinate_search::{CoordinateSearch, RestartableSearch};
