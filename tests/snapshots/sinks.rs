//! A restored sink is the sink that was saved.

use chainless::estimate::Marginal;
use chainless::sink::*;
use chainless::{Snapshot, Summary};
use proptest::prelude::*;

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
