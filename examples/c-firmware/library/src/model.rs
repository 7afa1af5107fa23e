//! The model, as C describes it.

use crate::status::*;
use crate::{CHAINLESS_DIMENSION, checked};
use chainless::{Constraint, Target};
use core::ffi::c_void;

/// Any value.
pub const CHAINLESS_FREE: u32 = 0;
/// Above 0.
pub const CHAINLESS_POSITIVE: u32 = 1;
/// Above `low`.
pub const CHAINLESS_ABOVE: u32 = 2;
/// Below `high`.
pub const CHAINLESS_BELOW: u32 = 3;
/// Between `low` and `high`.
pub const CHAINLESS_BETWEEN: u32 = 4;
/// Above the parameter before it.
pub const CHAINLESS_ABOVE_PREVIOUS: u32 = 5;
/// One of `shares` neighbouring parameters that are positive and sum to 1.
pub const CHAINLESS_SIMPLEX: u32 = 6;
/// An angle or phase, for which `low` and `high` are the same place.
pub const CHAINLESS_PERIODIC: u32 = 7;

/// Where a parameter starts, and the values that it may take. Fields that its constraint does not
/// name are ignored.
#[repr(C)]
pub struct Parameter {
    pub start: f32,
    /// One of the constants from `CHAINLESS_FREE` to `CHAINLESS_PERIODIC`.
    pub constraint: u32,
    pub low: f32,
    pub high: f32,
    pub shares: u16,
}

/// The log of the density at the parameters `x`, up to a constant; `-INFINITY` if they are impossible.
pub type LogDensity = Option<unsafe extern "C" fn(x: *const f32, context: *mut c_void) -> f32>;

/// What to sample. `chainless_start` copies it, so only the context's data must outlast that call.
#[repr(C)]
pub struct Model {
    pub log_density: LogDensity,
    /// Passed to `log_density` as it is. It may be null.
    pub context: *mut c_void,
    pub parameters: *const Parameter,
    /// The number of parameters, which must be `CHAINLESS_DIMENSION`.
    pub dimension: usize,
}

pub(crate) type Position = [f32; CHAINLESS_DIMENSION];
pub(crate) type Constraints = [Constraint<f32>; CHAINLESS_DIMENSION];

pub(crate) struct Callback {
    function: unsafe extern "C" fn(*const f32, *mut c_void) -> f32,
    context: *mut c_void,
}

impl Target<Position> for Callback {
    type Float = f32;

    fn log_density(&mut self, x: &Position) -> f32 {
        // SAFETY: the caller of `chainless_start` vouched for the function and its context.
        unsafe { (self.function)(x.as_ptr(), self.context) }
    }
}

impl Model {
    /// # Safety
    ///
    /// `parameters` is null, or points to `dimension` of them.
    pub(crate) unsafe fn read(&self) -> Result<(Callback, Position, Constraints), Status> {
        let function = self.log_density.ok_or(CHAINLESS_NULL)?;
        if self.dimension != CHAINLESS_DIMENSION {
            return Err(CHAINLESS_WRONG_DIMENSION);
        }
        let parameters = checked(self.parameters.cast::<[Parameter; CHAINLESS_DIMENSION]>())?;
        // SAFETY: by this function's contract.
        let parameters = unsafe { parameters.as_ref() };
        let (mut start, mut constraints) = ([0.0; _], [Constraint::Free; _]);
        for ((parameter, x), constraint) in parameters.iter().zip(&mut start).zip(&mut constraints)
        {
            (*x, *constraint) = (parameter.start, parameter.constraint()?);
        }
        Ok((Callback { function, context: self.context }, start, constraints))
    }
}

impl Parameter {
    fn constraint(&self) -> Result<Constraint<f32>, Status> {
        Ok(match self.constraint {
            CHAINLESS_FREE => Constraint::Free,
            CHAINLESS_POSITIVE => Constraint::Positive,
            CHAINLESS_ABOVE => Constraint::Above(self.low),
            CHAINLESS_BELOW => Constraint::Below(self.high),
            CHAINLESS_BETWEEN => Constraint::Between(self.low, self.high),
            CHAINLESS_ABOVE_PREVIOUS => Constraint::AbovePrevious,
            CHAINLESS_SIMPLEX => Constraint::Simplex(self.shares),
            CHAINLESS_PERIODIC => Constraint::Periodic(self.low, self.high),
            _ => return Err(CHAINLESS_BAD_CONSTRAINT),
        })
    }
}
