//! Xorshift's bits are linearly related. These check that no kernel turns that into a bias.

mod cases;
mod deviation;

use chainless::Rng;
use chainless::variate::generator;
use deviation::MOST_STANDARD_ERRORS;
use support::Words;

#[test]
#[ignore = "long: .ci/run runs it"]
fn long_chains_match_their_exact_answers() {
    for (case, seed) in cases::all().into_iter().zip(100..) {
        let worst = (case.run)(generator(seed), case.steps / 20);
        let fits = worst.standard_errors() < MOST_STANDARD_ERRORS;
        assert!(fits, "{}, {}: {worst:?}", case.name, worst.feature);
    }
}

/// Repeats about one word in 8, so that each word is still uniform.
fn stutter() -> impl Rng {
    let (mut rng, mut word) = (generator(1), 0);
    Words(move || {
        if !rng.next_u32().is_multiple_of(8) {
            word = rng.next_u32();
        }
        word
    })
}

#[test]
fn a_generator_whose_words_are_related_is_caught() {
    let steps = 10_000_000;
    let sound = cases::walk::<4, _>(generator(1), steps);
    let flawed = cases::walk::<4, _>(stutter(), steps);
    assert!(sound.standard_errors() < MOST_STANDARD_ERRORS, "{sound:?}");
    assert!(flawed.standard_errors() > MOST_STANDARD_ERRORS, "{flawed:?}");
}
