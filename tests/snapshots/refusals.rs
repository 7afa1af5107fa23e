//! Each kind of bad snapshot has its own error, and leaves the live value alone.

use chainless::Constraint::{Between, Free, Positive};
use chainless::SnapshotError::{self, *};
use chainless::kernel::{AdaptiveWalk, Auto, FiniteState, GaussianWalk, Metropolis};
use chainless::variate::generator;
use chainless::{Chain, Error, Snapshot, Summary};

use crate::forge::{HEADER, resealed, with_float};
use crate::models::*;

/// Why a live default chain refuses these bytes.
fn refuser() -> impl FnMut(&[u8]) -> SnapshotError {
    let mut chain = warmed(900);
    let (before, whole) = (saved(&chain), format!("{chain:?}"));
    move |bytes| {
        let Err(Error::Snapshot(error)) = chain.restore(bytes) else { panic!("not refused") };
        assert_eq!(saved(&chain), before);
        assert!(error != Invalid || format!("{chain:?}") == whole);
        error
    }
}

#[test]
fn every_cut_and_every_flipped_bit_is_named() {
    let (bytes, mut refusal) = (saved(&warmed(2_000)), refuser());
    for length in 0..bytes.len() {
        assert_eq!(refusal(&bytes[..length]), CutShort, "{length} bytes");
    }
    for bit in 0..8 * bytes.len() {
        let mut flipped = bytes.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(refusal(&flipped), Damaged, "bit {bit}");
    }
}

#[test]
fn other_contents_are_named() {
    let mut refusal = refuser();
    assert_eq!(refusal(&[0xff; 100]), Absent);
    assert_eq!(refusal(&[0; 100]), Absent);
    assert_eq!(refusal(&bytes_of(&summary_of(10))), OtherKind);
    assert_eq!(refusal(&saved(&on_ridge(AdaptiveWalk::new()))), OtherShape);
    assert_eq!(refusal(&saved(&Chain::new(two_modes, [0.0; 2], 1).unwrap())), OtherShape);
    assert_eq!(
        refusal(&saved(&Chain::new(Ridge { centre: 1.0_f64 }, [0.0; 3], 1).unwrap())),
        OtherFloat
    );

    let mut later = saved(&warmed(0));
    later[2] += 0x10;
    assert_eq!(refusal(&resealed(later)), LaterVersion);

    let summary = bytes_of(&summary_of(10));
    assert_eq!(Summary::<f32, 2>::new().restore(&summary), Err(OtherShape.into()));
    assert_eq!(Summary::<f64, 3>::new().restore(&summary), Err(OtherFloat.into()));
}

#[test]
fn impossible_values_are_refused() {
    let (chain, mut refusal) = (warmed(2_000), refuser());
    assert_eq!(refusal(&with_float(&saved(&chain), chain.position()[0], f32::NAN)), Invalid);
    // A fresh explorer's widths are a tenth of the start.
    for width in [0.0, -1.0, f32::INFINITY] {
        assert_eq!(refusal(&with_float(&saved(&warmed(0)), 0.05, width)), Invalid);
    }
    let mut longer = saved(&chain);
    longer.push(0);
    assert_eq!(refusal(&resealed(longer)), Invalid);

    let mut walk = on_ridge(Metropolis::new(GaussianWalk::new(1.0)));
    let dead_generator = [&saved(&walk)[..HEADER + 17], &[0; 4 + 1 + 4]].concat();
    assert_eq!(walk.restore(&resealed(dead_generator.clone())), Err(Invalid.into()));
    let mut live_generator = dead_generator;
    live_generator[HEADER + 17] = 1;
    assert!(walk.restore(&resealed(live_generator)).is_ok());
}

#[test]
fn constraints_must_be_the_same_and_must_hold() {
    let under = |last| Chain::constrained(RIDGE, [0.5; 3], [Free, Free, last], 1).unwrap();
    let mut chain = under(Between(0.0, 2.0));
    chain.warm_up(100);
    let bytes = saved(&chain);
    assert_eq!(under(Positive).restore(&bytes), Err(OtherShape.into()));
    assert_eq!(under(Between(0.0, 3.0)).restore(&bytes), Err(OtherShape.into()));
    let outside = with_float(&bytes, chain.position()[2], 2.5);
    assert_eq!(chain.restore(&outside), Err(Invalid.into()));
}

#[test]
fn a_finite_state_must_exist() {
    let rows = [[0.5_f32; 2]; 2];
    let mut chain =
        Chain::with_kernel([1.0_f32; 2], 1, FiniteState::new(&rows), generator(1)).unwrap();
    let mut bytes = saved(&chain);
    bytes[HEADER] = 2;
    assert_eq!(chain.restore(&resealed(bytes)), Err(Invalid.into()));
}

#[test]
fn an_idle_chain_has_its_settings_checked() {
    let walk = |sd| Metropolis::new(GaussianWalk::new(sd));
    let mut chain: RidgeChain<_> = Chain::idle(RIDGE, [0.0; 3], walk(-1.0));
    assert!(matches!(chain.restore(&saved(&on_ridge(walk(1.0)))), Err(Error::Argument(_))));
    assert_eq!(chain.save(&mut [0; 100]), Err(Idle.into()));
}

#[test]
fn a_short_buffer_is_refused_and_a_long_one_may_hold_anything_after() {
    let chain = warmed(2_000);
    let bytes = saved(&chain);
    for length in 0..bytes.len() {
        assert_eq!(chain.save(&mut vec![0; length]), Err(BufferTooSmall.into()));
    }
    let mut page = vec![0xff; 4_096];
    chain.save(&mut page).unwrap();
    let mut woken: RidgeChain<_> = Chain::idle(RIDGE, [0.0; 3], Auto::new());
    woken.restore(&page).unwrap();
    assert_eq!(saved(&woken), bytes);
}
