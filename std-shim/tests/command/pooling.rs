//! Several devices.

use chainless::estimate::Pool;

use super::*;

fn draws(ran: &Ran) -> Vec<u64> {
    serde_json::from_value(ran.json()["draws"].clone()).unwrap()
}

fn history(seed: u64, lengths: &[usize]) -> Vec<u8> {
    lengths.iter().flat_map(|&draws| framed(&summary::<f32>(seed, draws))).collect()
}

#[test]
fn each_input_adds_its_latest_summary() {
    let ran = run(&["--json", "0", "1"], &[&history(1, &[1_000, 3_000]), &history(2, &[2_000])]);
    assert_eq!((ran.code, draws(&ran)), (0, vec![3_000, 2_000]));
    let expected = Pool::new(&[device(), summary(2, 2_000)]).estimate(0).unwrap();
    assert_eq!(ran.json()["parameters"][0]["mcse"].as_f64().unwrap() as f32, expected.mcse);
}

#[test]
fn one_device_counts_once_however_its_snapshots_arrive() {
    let inputs = [100, 1_000, 3_000, 3_000].map(|draws| history(1, &[draws]));
    let apart = run(&["--json", "0", "1", "2", "3"], &inputs.each_ref().map(|input| &input[..]));
    let together = run(&["--json", "--pool"], &[&inputs.concat()]);
    for ran in [apart, together] {
        assert_eq!(draws(&ran), [3_000]);
        assert!(ran.shows(&device()));
        assert_eq!(ran.notes.matches("left out").count(), 3);
    }
}

#[test]
fn several_runs_in_one_input_are_pooled_only_on_request() {
    let input = [history(1, &[1_000]), history(2, &[2_000]), history(1, &[3_000])].concat();
    let ran = run(&["--json"], &[&input]);
    assert_eq!(draws(&ran), [3_000]);
    assert!(ran.notes.contains("2 runs") && ran.notes.contains("--pool"));
    assert_eq!(draws(&run(&["--json", "--pool"], &[&input])), [3_000, 2_000]);
}

#[test]
fn devices_that_disagree_are_refused() {
    let (mut chain, mut other) = (
        Chain::new(|x: &[f32; 2]| -x[0] * x[0] - x[1] * x[1], [0.0; 2], 2).unwrap(),
        Summary::new(),
    );
    chain.warm_up(2_000);
    chain.sample(3_000, &mut other);
    let ran = run(&["0", "1"], &[&bare(&device()), &bare(&other)]);
    assert_eq!(ran.code, 1);
    assert!(ran.out.contains("the chains disagree"), "{}", ran.out);
}

#[test]
fn what_cannot_be_pooled_is_named() {
    for (other, reason) in [
        (estimates(&device(), 0), "only estimate frames"),
        (bare(&summary::<f64>(2, 500)), "2 parameters in f64"),
        (bare(&Summary::<f32, 3>::new()), "3 parameters in f32"),
    ] {
        let ran = run(&["0", "1"], &[&bare(&device()), &other]);
        assert_eq!(ran.code, 3);
        assert!(ran.notes.contains(reason), "{}", ran.notes);
    }
}

#[test]
fn estimate_frames_newer_than_a_pooled_summary_are_mentioned() {
    let stale = [history(1, &[1_000]), estimates(&device(), 0)].concat();
    let ran = run(&["0", "1"], &[&stale, &history(2, &[2_000])]);
    assert!(ran.notes.contains("1 later estimate frames"), "{}", ran.notes);
}
