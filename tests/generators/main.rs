//! Xorshift's bits are linearly related. These check that no kernel turns that into a bias.

mod cases;
mod deviation;

use std::convert::Infallible;

use chainless::rand_core::{TryRng, utils};
use chainless::variate::generator;
use chainless::{DefaultRng, Rng};
use deviation::MOST_STANDARD_ERRORS;

#[test]
#[ignore = "long: .ci/run runs it in release mode"]
fn long_chains_match_their_exact_answers() {
    for (case, seed) in cases::all().into_iter().zip(100..) {
        let worst = (case.run)(generator(seed), case.steps / 20);
        let fits = worst.standard_errors() < MOST_STANDARD_ERRORS;
        assert!(fits, "{}, {}: {worst:?}", case.name, worst.feature);
    }
}

/// Repeats about one word in 8, so that each word is still uniform.
struct Stutter(DefaultRng, u32);

impl TryRng for Stutter {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        if !self.0.next_u32().is_multiple_of(8) {
            self.1 = self.0.next_u32();
        }
        Ok(self.1)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

#[test]
fn a_generator_whose_words_are_related_is_caught() {
    let steps = 10_000_000;
    let sound = cases::walk::<4, _>(generator(1), steps);
    let flawed = cases::walk::<4, _>(Stutter(generator(1), 0), steps);
    assert!(sound.standard_errors() < MOST_STANDARD_ERRORS, "{sound:?}");
    assert!(flawed.standard_errors() > MOST_STANDARD_ERRORS, "{flawed:?}");
}
