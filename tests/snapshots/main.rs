//! Snapshots and frames: resuming to the bit, refusing bad bytes, and opening old ones.

mod fixtures;
mod forge;
mod frames;
mod models;
mod new_data;
mod nonsense;
mod refusals;
mod resume;
mod scratch;
mod sinks;
