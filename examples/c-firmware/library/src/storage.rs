//! A sampler in memory that C owns.

use crate::model::{Callback, Constraints, Model, Position};
use crate::status::*;
use crate::{CHAINLESS_DIMENSION, checked};
use chainless::chain::ConstrainedChain;
use chainless::kernel::{Auto, Constrained};
use chainless::{Chain, Summary, variate};
use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use core::sync::atomic::{AtomicU32, compiler_fence};

/// The size of a `chainless_storage`, in words of 8 bytes.
pub const CHAINLESS_STORAGE_WORDS: usize =
    140 + (195 + 5 * CHAINLESS_DIMENSION) * CHAINLESS_DIMENSION;

/// Room for one sampler. It must be all zeros before its first use, as a `static` is.
#[repr(C)]
pub struct Storage {
    opaque: [u64; CHAINLESS_STORAGE_WORDS],
}

const _: () = assert!(
    size_of::<Slot>() <= size_of::<Storage>() && align_of::<Slot>() <= align_of::<Storage>(),
    "the sampler has outgrown CHAINLESS_STORAGE_WORDS"
);

pub(crate) type CallbackChain = ConstrainedChain<Callback, f32, CHAINLESS_DIMENSION>;

pub(crate) struct Sampler {
    pub chain: CallbackChain,
    pub summary: Summary<f32, CHAINLESS_DIMENSION>,
}

#[repr(C)]
struct Slot {
    /// `READY` or `BUSY` when `sampler` holds one, and otherwise anything else.
    state: AtomicU32,
    sampler: Sampler,
}

const READY: u32 = 0x6c1e_55a7;
const BUSY: u32 = !READY;

/// The parts of a slot that no other call is using.
///
/// This catches a call from the density or from an interrupt. It is no lock between threads.
unsafe fn open<'a>(storage: *mut c_void) -> Result<(&'a AtomicU32, *mut Sampler), Status> {
    let slot = checked(storage.cast::<Storage>())?.cast::<Slot>().as_ptr();
    // SAFETY: the caller has storage there, and any bits are a valid state.
    let (state, sampler) = unsafe { (&(*slot).state, &raw mut (*slot).sampler) };
    if state.load(Acquire) == BUSY {
        return Err(CHAINLESS_BUSY);
    }
    Ok((state, sampler))
}

/// Marks the slot as busy before anything else in it is touched.
fn claim(state: &AtomicU32) {
    state.store(BUSY, SeqCst);
    compiler_fence(SeqCst);
}

/// Builds a sampler in place and starts it. If the model is refused, the storage holds no sampler.
///
/// # Safety
///
/// `storage` is null or points to `bytes` bytes, and `model` is null or points to a model.
pub(crate) unsafe fn start(
    storage: *mut c_void,
    bytes: usize,
    model: *const Model,
    seed: u64,
) -> Result<(), Status> {
    if bytes < size_of::<Storage>() {
        return Err(CHAINLESS_SHORT_STORAGE);
    }
    // SAFETY: the storage is big enough.
    let (state, sampler) = unsafe { open(storage) }?;
    claim(state);
    // SAFETY: the state keeps other calls out, and both fields are written before they are read.
    let started = checked(model).and_then(|model| unsafe {
        let (target, position, constraints) = model.as_ref().read()?;
        (&raw mut (*sampler).summary).write(Summary::new());
        let chain =
            build(&mut *(&raw mut (*sampler).chain).cast(), target, &position, &constraints);
        chain.start(position, variate::generator(seed)).map_err(of_error)
    });
    state.store(if started.is_ok() { READY } else { 0 }, Release);
    started
}

/// As a function of its own, this writes the chain straight into the slot and not through the stack.
#[inline(never)]
fn build<'a>(
    slot: &'a mut MaybeUninit<CallbackChain>,
    target: Callback,
    position: &Position,
    constraints: &Constraints,
) -> &'a mut CallbackChain {
    slot.write(Chain::idle(
        target,
        *position,
        Constrained::new(*constraints, const { Auto::new() }),
    ))
}

/// Runs `work` on the sampler, if it has been started.
///
/// # Safety
///
/// `storage` is null, or points to storage that only this library has written since it was zeroed.
pub(crate) unsafe fn with<V>(
    storage: *mut c_void,
    work: impl FnOnce(&mut Sampler) -> V,
) -> Result<V, Status> {
    // SAFETY: by this function's contract.
    let (state, sampler) = unsafe { open(storage) }?;
    if state.load(Acquire) != READY {
        return Err(CHAINLESS_NOT_STARTED);
    }
    claim(state);
    // SAFETY: `READY` showed that there is a sampler, and `BUSY` keeps other calls out.
    let value = work(unsafe { &mut *sampler });
    state.store(READY, Release);
    Ok(value)
}
