//! What the test programs share: models with known answers, and ways to measure a chain.

pub mod exact;
pub mod invariance;
pub mod measure;
pub mod posteriors;

use chainless::rand_core::{Infallible, TryRng, utils};

/// A generator whose words come from a closure.
pub struct Words<F>(pub F);

impl<F: FnMut() -> u32> TryRng for Words<F> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0())
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

/// A broken generator, which gives one byte for ever.
pub struct Stuck(pub u8);

impl TryRng for Stuck {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(u32::from_le_bytes([self.0; 4]))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from_le_bytes([self.0; 8]))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(self.0);
        Ok(())
    }
}

/// The methods of a kernel over `$state` that only steps, for a target `D` and the default generator.
#[macro_export]
macro_rules! only_steps {
    ($state:ty) => {
        fn start(&mut self, _: &mut Point<$state>, _: &mut D) -> Result<(), chainless::Error> {
            Ok(())
        }

        $crate::only_steps!($state, once started);
    };
    ($state:ty, once started) => {
        fn tune(&mut self, at: &mut Point<$state>, target: &mut D, rng: &mut DefaultRng) -> Outcome {
            self.step(at, target, rng)
        }

        fn notify(&mut self, _: &mut chainless::kernel::Notice<'_, $state>, _: &mut Point<$state>, _: &mut D) {}

        fn status(&self) -> chainless::kernel::Status {
            chainless::kernel::Status::SETTLED
        }
    };
}
