//! A restored sink is the sink that was saved.

use chainless::estimate::Marginal;
use chainless::sink::*;
use chainless::{Problem, Snapshot, Summary, variate};
use proptest::prelude::*;

use crate::forge::{HEADER, resealed};
use crate::models::*;
use crate::nonsense::cases;

pub type All = (
    Summary<f32, 3>,
    (Moments<f32, 3>, Covariance<f32, 3>, Ess<f32, 3>, Quantiles<f32, 3>),
    (Autocorrelation<f32, 3, 5>, Acceptance, Counts<f32, 4>, Probability<f32>),
);

#[test]
fn every_sink_is_restored_whole_at_any_count() {
    let mut chain = warmed(2_000);
    let (mut sinks, mut restored) = (All::default(), All::default());
    for draws in [0, 1, 1, 61, 1, 1, 372, 563, 9_000, 70_000] {
        let (summary, (moments, covariance, ess, quantiles), (lags, acceptance, counts, event)) =
            &mut sinks;
        let discrete = |x: &[f32; 3]| {
            counts.push(x[0] as usize);
            event.push(x[1] > 0.0);
        };
        chain.sample(
            draws,
            (summary, moments, covariance, ess, quantiles, lags, acceptance, discrete),
        );
        restored.restore(&bytes_of(&sinks)).unwrap();
        assert!(restored == sinks, "after {} draws", sinks.0.count());
    }
    restored.restore(&bytes_of(&All::default())).unwrap();
    assert!(restored == All::default());
}

#[test]
fn a_summary_goes_on_across_a_sleep() {
    let (mut chain, mut summary) = (warmed(4_000), Summary::new());
    chain.update_target(|_| ());
    chain.sample(437, &mut summary);
    let (mut woken, mut restored) = (warmed(0), Summary::new());
    woken.restore(&saved(&chain)).unwrap();
    restored.restore(&bytes_of(&summary)).unwrap();
    chain.sample(563, &mut summary);
    woken.sample(563, &mut restored);
    assert_eq!(restored, summary);
    assert!(restored.estimate(0).is_ok());
}

/// The marginal as 0.1.1 wrote it, with a scratch section of revision 1 that holds six floats.
fn in_the_first_form(marginal: &Marginal<f32>) -> Marginal<f32> {
    let mut bytes = bytes_of(marginal);
    let varint_ends = (HEADER..).filter(|&at| bytes[at] < 0x80);
    let at = varint_ends.take(8).last().unwrap() + 1 + 8;
    assert_eq!(bytes[at], 2);
    let length = u32::from_le_bytes(*bytes[at + 1..].first_chunk().unwrap()) as usize;
    bytes.drain(at + 5 + 24..at + 5 + length);
    bytes[at..at + 5].copy_from_slice(&[1, 24, 0, 0, 0]);
    // What was there before must not survive.
    let mut restored = Marginal::new();
    (0..5_000).for_each(|i| restored.push(i as f32));
    restored.restore(&resealed(bytes)).unwrap();
    restored
}

#[test]
fn a_summary_from_before_the_spread_was_followed_is_judged_and_goes_on() {
    let mut rng = variate::generator(1);
    let mut skewed = std::iter::repeat_with(|| -(1.0 - variate::unit::<f32>(&mut rng)).ln());
    let mut marginal = Marginal::new();
    skewed.by_ref().take(5_003).for_each(|x| marginal.push(x));
    let mut old = in_the_first_form(&marginal);
    for draws in [0, 500, 5_000, 50_000] {
        for x in skewed.by_ref().take(draws) {
            marginal.push(x);
            old.push(x);
        }
        let (found, expected) = (old.estimate().unwrap(), marginal.estimate().unwrap());
        assert_eq!((found.mean, found.sd, found.ess), (expected.mean, expected.sd, expected.ess));
        assert!((0.2..1.5).contains(&(found.ess_sd / expected.ess_sd)), "{found:?}, {expected:?}");
    }

    let mut cauchy = Marginal::new();
    (0..5_000)
        .for_each(|_| cauchy.push((std::f32::consts::PI * variate::unit::<f32>(&mut rng)).tan()));
    assert_eq!(in_the_first_form(&cauchy).estimate(), Err(Problem::HeavyTails));
}

#[test]
fn thinning_keeps_its_place() {
    let (mut thin, mut restored) = (Thin::new(5).unwrap(), Thin::new(5).unwrap());
    warmed(0).sample(7, thin.feed(|_: &[f32; 3]| ()));
    restored.restore(&bytes_of(&thin)).unwrap();
    assert_eq!(restored, thin);
}

#[test]
fn a_host_reads_a_summary_without_knowing_its_size() {
    let summary = summary_of(1_000);
    let marginals: Vec<_> = Marginal::all_in(&bytes_of(&summary)).unwrap().collect();
    assert_eq!(marginals, summary.marginals());
}

proptest! {
    #![proptest_config(cases(300))]

    /// Checks on a snapshot must never refuse one that a real stream gave.
    #[test]
    fn whatever_was_pushed_can_be_restored(
        draws in prop::collection::vec(
            prop_oneof![any::<u32>().prop_map(f32::from_bits), -2.0_f32..2.0, (0..40_u32).prop_map(|ulps| f32::from_bits(0x4000_0000 + ulps)),
                prop::sample::select(&[0.0, -0.0, 1e-45, f32::MAX, f32::MIN, f32::INFINITY][..])],
            0..1_500,
        ),
    ) {
        let (mut marginal, mut restored) = (Marginal::new(), Marginal::<f32>::new());
        draws.iter().for_each(|&x| marginal.push(x));
        let bytes = bytes_of(&marginal);
        prop_assert_eq!(restored.restore(&bytes), Ok(()));
        prop_assert_eq!(bytes_of(&restored), bytes);
    }
}

proptest! {
    #![proptest_config(cases(300))]

    /// The library writes integers, and postcard reads them.
    #[test]
    fn integers_come_back(wide in any::<i128>(), shift in 0..128) {
        let n = wide >> shift;
        let unsigned = (n as u8, n as u16, n as u32, n as u64, n as u128, n as usize);
        let signed = (n as i8, n as i16, n as i32, n as i64, n, n as isize);
        let mut restored = Default::default();
        Snapshot::restore(&mut restored, &bytes_of(&(unsigned, signed)))?;
        prop_assert_eq!((unsigned, signed), restored);
    }
}
