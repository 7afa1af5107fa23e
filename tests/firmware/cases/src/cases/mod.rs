//! To add a case, write its function in the file for its kind and name it in that file's `cases!`.
//! Then `tests/firmware.sh --record NAME` gives it a line in `docs/budgets.md`.

mod baselines;
mod controls;
mod drivers;
mod hamiltonian;
mod kernels;
mod races;
mod sinks;
mod snapshots;
mod variates;
mod whole_jobs;

pub use baselines::calibrate_by_oracle;
pub use races::calibrate_by_default;

/// Every case, in the order of the table.
pub fn all() -> impl Iterator<Item = &'static crate::Case> {
    let files = [
        controls::CASES,
        kernels::CASES,
        hamiltonian::CASES,
        sinks::CASES,
        drivers::CASES,
        snapshots::CASES,
        variates::CASES,
        whole_jobs::CASES,
        races::CASES,
        baselines::CASES,
    ];
    files.into_iter().flatten()
}
