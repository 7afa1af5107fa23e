//! The default chain and its summary, for C. `chainless.h` is made from this crate.
//!
//! Each function checks that its pointers are aligned and not null. The caller vouches for the rest:
//! that they point to what the header says, and that no two threads use one storage at once.
#![no_std]
#![allow(clippy::missing_safety_doc, reason = "the contract above covers every function")]

pub mod model;
pub mod snapshot;
pub mod status;
pub mod storage;

use chainless::Problem;
use core::ffi::c_void;
use core::ptr::NonNull;
use model::Model;
use status::*;

/// cbindgen:ignore
const CHAINLESS_DIMENSION: usize = {
    let digits = env!("CHAINLESS_DIMENSION", "set CHAINLESS_DIMENSION to the number of parameters");
    match usize::from_str_radix(digits, 10) {
        Ok(dimension @ 1..) => dimension,
        _ => panic!("CHAINLESS_DIMENSION must be a whole number from 1"),
    }
};

/// What the draws say about one parameter.
#[repr(C)]
pub struct Estimate {
    pub mean: f32,
    /// How uncertain the data leave the parameter.
    pub sd: f32,
    /// How far `mean` may be off because the run was finite.
    pub mcse: f32,
    /// How many independent draws would give as good a mean.
    pub ess: f32,
    /// Near 1 when all parts of the run agree.
    pub rhat: f32,
    pub q05: f32,
    pub median: f32,
    pub q95: f32,
    /// Whether the draws fall into separate groups, so that `mean` may lie between them.
    pub multimodal: bool,
}

/// Starts a sampler, or starts it afresh, in `bytes` bytes of storage: pass the address and the size
/// of a `chainless_storage`. The log-density must be finite at the start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chainless_start(
    storage: *mut c_void,
    bytes: usize,
    model: *const Model,
    seed: u64,
) -> Status {
    attempt(|| unsafe { storage::start(storage, bytes, model, seed) })
}

/// Takes steps that tune the sampler and are not recorded. It needs about 2,500 for each parameter,
/// in calls of any length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chainless_warm_up(storage: *mut c_void, steps: usize) -> Status {
    attempt(|| unsafe { storage::with(storage, |sampler| sampler.chain.warm_up(steps)) })
}

/// Takes steps and records them. Many short calls give the same bits as one long call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chainless_sample(storage: *mut c_void, steps: usize) -> Status {
    attempt(|| unsafe {
        storage::with(storage, |sampler| sampler.chain.sample(steps, &mut sampler.summary))
    })
}

/// Forgets the recorded draws, and keeps the position and the tuning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chainless_clear(storage: *mut c_void) -> Status {
    attempt(|| unsafe { storage::with(storage, |sampler| sampler.summary.clear()) })
}

/// Says that the data behind the log-density have changed, which also forgets the recorded draws.
/// Warm up again before sampling.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chainless_data_changed(storage: *mut c_void) -> Status {
    attempt(|| unsafe {
        storage::with(storage, |sampler| sampler.chain.update_target(|_| sampler.summary.clear()))
    })
}

/// Writes the estimate of parameter `index`, from 0, if the diagnostics pass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chainless_get_estimate(
    storage: *mut c_void,
    index: usize,
    estimate: *mut Estimate,
) -> Status {
    attempt(|| {
        let out = checked(estimate)?;
        let found = unsafe { storage::with(storage, |sampler| sampler.summary.estimate(index)) }?;
        let chainless::Estimate { mean, sd, mcse, ess, rhat, q05, median, q95, multimodal, .. } =
            found.map_err(of_error)?;
        unsafe { out.write(Estimate { mean, sd, mcse, ess, rhat, q05, median, q95, multimodal }) };
        Ok(())
    })
}

/// Writes the value of parameter `index` that has a share `p` of the draws below it, if the
/// diagnostics pass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chainless_get_quantile(
    storage: *mut c_void,
    index: usize,
    p: f32,
    quantile: *mut f32,
) -> Status {
    let read = |sampler: &mut storage::Sampler| -> Result<_, Problem> {
        sampler.summary.estimate(index)?;
        Ok(sampler.summary.quantile(index, p))
    };
    attempt(|| {
        let out = checked(quantile)?;
        let found = unsafe { storage::with(storage, read) }?.map_err(of_error)?;
        unsafe { out.write(found.ok_or(CHAINLESS_BAD_ARGUMENT)?) };
        Ok(())
    })
}

fn attempt(work: impl FnOnce() -> Result<(), Status>) -> Status {
    work().err().unwrap_or(CHAINLESS_OK)
}

fn checked<T>(pointer: *const T) -> Result<NonNull<T>, Status> {
    let pointer = NonNull::new(pointer.cast_mut()).ok_or(CHAINLESS_NULL)?;
    pointer.is_aligned().then_some(pointer).ok_or(CHAINLESS_MISALIGNED)
}

/// Rust requires one. No path leads to it, so the linker drops it.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    a_panic_is_reachable()
}

/// cbindgen:ignore
#[inline(never)]
fn a_panic_is_reachable() -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
