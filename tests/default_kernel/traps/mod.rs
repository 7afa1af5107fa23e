//! Posteriors that hide a mode or a tail, or that invite a needless refusal.

mod models;
mod score;

use chainless::Problem;
use models::*;
use score::{Plan, Score};
use support::posteriors::ridges;

/// No answer is wrong, and at least this `share` of the runs give one.
#[track_caller]
fn assert_right(score: Score, share: f64) {
    println!("{score:?}");
    let answered = (score.runs - score.refusals.len()) as f64;
    assert!(score.wrong == 0 && answered >= share * score.runs as f64, "{score:?}");
}

#[test]
fn a_mode_that_new_data_has_raised_is_found() {
    assert_right(moved_mode(false, 100), 1.0);
    assert_right(moved_mode(true, 100), 1.0);
}

#[test]
fn a_sliding_window_is_answered_as_from_cold() {
    assert_right(sliding_cell(20), 0.95);
}

#[test]
fn a_narrow_line_is_found_between_the_corners_of_its_bounds() {
    assert_right(resonance((Plan::Until, 24)), 0.9);
}

#[test]
fn a_frequency_is_not_taken_for_its_alias() {
    assert_right(evenly_sampled_tone((Plan::Until, 100)), 0.98);
    assert_right(aliased_tone((Plan::Until, 100)), 0.9);
    assert_right(aliased_tone((Plan::Fixed, 100)), 0.5);
}

#[test]
fn peaks_that_can_swap_have_equal_marginals() {
    assert_right(three_peaks((Plan::Until, 6)), 0.5);
}

#[test]
fn the_neck_of_a_funnel_is_sampled_or_refused() {
    assert_right(centred_effects((Plan::Until, 8)), 0.5);
}

#[test]
fn long_tails_get_their_spread() {
    assert_right(saturation((Plan::Until, 24)), 0.9);
}

#[test]
fn curved_ridges_are_followed_to_their_ends() {
    assert_right(known(|| ridges::product("product", 0.2), (Plan::Until, 50)), 0.95);
    assert_right(known(|| ridges::arrhenius("Arrhenius", 0.02), (Plan::Until, 50)), 0.95);
    assert_right(known(|| ridges::rosenbrock("Rosenbrock", 20.0), (Plan::Until, 50)), 0.95);
}

#[test]
fn ordinary_posteriors_are_not_refused() {
    assert_right(one_reading((Plan::Fixed, 50)), 0.9);
    assert_right(cell_with_two_time_constants((Plan::Fixed, 8)), 0.75);
}

#[test]
fn an_endless_curved_ridge_is_refused_as_improper() {
    assert_eq!(redundant_amplitude((Plan::Until, 12)).refusals, [Problem::Improper; 12]);
}
