//! A release that tunes differently skips the scratch sections, and resumes from the rest.

use chainless::Constraint::Free;
use chainless::chain::Resumed;
use chainless::kernel::{
    AdaptiveWalk, Auto, Constrained, Doubts, Hmc, Kernel, Phase, Slice, Tempering,
};
use chainless::sink::Probability;
use chainless::snapshot::Stored;
use chainless::{Chain, Snapshot, Summary};

use crate::forge::Later;
use crate::models::*;

/// `skip` follows the manual through the kernel's bytes.
fn resumes_from_the_meaning<K>(
    kernel: K,
    before: usize,
    after: usize,
    skip: impl Fn(&mut Later) -> &mut Later,
) where
    K: Stored + Clone + Kernel<[f32; 3], Ridge>,
{
    let (mut original, mut summary) = (on_ridge(kernel.clone()), Summary::new());
    original.warm_up(before);
    if after == 0 {
        original.sample(200, &mut summary);
    }
    let bytes = skip(Later::new(saved(&original)).chain(3)).finish();
    let mut chain = Chain::idle(RIDGE, [0.0; 3], kernel);
    assert_eq!(chain.restore(&bytes), Ok(Resumed::Retuned));
    assert_eq!(chain.position(), original.position());

    chain.warm_up(after);
    original.warm_up(after);
    let mut baseline = summary.clone();
    chain.sample(20_000, &mut summary);
    original.sample(20_000, &mut baseline);
    for i in 0..3 {
        let estimate = summary.estimate(i).unwrap();
        assert!((estimate.mean - 1.0).abs() < 4.0 * estimate.mcse, "{estimate}");
        assert!(estimate.ess > 0.5 * baseline.estimate(i).unwrap().ess, "{estimate}");
    }
    // What it saves is in this release's form again.
    assert_eq!(original.restore(&saved(&chain)), Ok(Resumed::AsSaved));
}

#[test]
fn every_tuned_kernel_resumes_without_its_scratch() {
    for (before, after) in [(7_500, 0), (7_500, 500), (1_000, 6_500), (50, 7_450)] {
        resumes_from_the_meaning(Auto::new(), before, after, |body| body.auto(3));
        resumes_from_the_meaning(AdaptiveWalk::new(), before, after, |body| {
            body.frame(3).scratch().floats(1).varints(1).scratch()
        });
        resumes_from_the_meaning(Slice::new(), before / 10, after / 10, |body| {
            body.frame(3).scratch().varints(1).scratch()
        });
        resumes_from_the_meaning(
            Tempering::new([const { Auto::new() }; 8]),
            2 * before,
            2 * after,
            |body| {
                body.varints(7).floats(1).scratch();
                (0..8).fold(body, |body, _| body.floats(2).point(3).scratch().auto(3))
            },
        );
        resumes_from_the_meaning(Hmc::new(), before / 10, after / 10, |body| {
            body.frame(3).scratch().floats(2).varints(1).scratch()
        });
        resumes_from_the_meaning(Constrained::new([Free; 3], Auto::new()), before, after, |body| {
            for _ in 0..3 {
                body.varints(1).floats(2);
            }
            body.scratch().point(3).auto(3)
        });
    }
}

#[test]
fn modes_are_kept_and_one_that_was_being_chased_is_not_forgotten() {
    let mut original = Chain::new(two_modes, [15.0, 0.0], 1).unwrap();
    let without_scratch = |chain: &Chain<_, _, _>| {
        let mut later = chain.clone();
        later.restore(&Later::new(saved(chain)).chain(2).auto(2).finish()).unwrap();
        later
    };
    let mut chases = 0;
    for _ in 0..5_000 {
        original.warm_up(1);
        if original.status().doubts.contains(Doubts::MISSED_MODE) {
            chases += 1;
            assert_eq!(without_scratch(&original).phase(), Phase::BurnIn);
        }
    }
    assert!(chases > 0);

    let mut chain = without_scratch(&original);
    let mut far = Probability::<f32>::new();
    chain.warm_up(1_000);
    chain.sample(10_000, |x: &[f32; 2]| far.push(x[0] < 0.0));
    assert!((far.estimate().unwrap().probability - 0.5).abs() < 0.03);
}

#[test]
fn a_summary_keeps_its_statistics_without_its_scratch() {
    let mut chain = warmed(4_000);
    let mut summary = Summary::new();
    chain.sample(5_003, &mut summary);
    let mut body = Later::new(bytes_of(&summary));
    for _ in 0..body.byte() {
        // The watch, the moments, and then a ladder of 2,501 batches.
        body.varints(8).floats(2).scratch().varints(3).floats(2 + 4 * 12);
        for _ in 0..body.varints(4).byte() {
            body.floats(2).varints(3);
        }
        body.floats(3);
    }
    let mut later = Summary::<f32, 3>::new();
    later.restore(&body.finish()).unwrap();
    assert_ne!(later, summary);
    for draws in [0, 1_000] {
        chain.sample(draws, (&mut summary, &mut later));
        let (found, expected) = (later.estimate(1).unwrap(), summary.estimate(1).unwrap());
        assert!((found.mean - expected.mean).abs() < 1e-6 && (found.sd - expected.sd).abs() < 1e-6);
        assert!((found.ess / expected.ess - 1.0).abs() < 1e-4);
        assert_eq!((found.q05, found.rhat), (expected.q05, expected.rhat));
    }
}
