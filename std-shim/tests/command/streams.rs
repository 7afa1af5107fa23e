//! Raw bytes.

use super::*;

#[test]
fn snapshots_and_frames_of_either_float_type_are_read() {
    let (single, double) = (device(), summary::<f64>(1, 3_000));
    for input in [bare(&single), framed(&single), estimates(&single, 0)] {
        assert!(run(&["--json"], &[&input]).shows(&single));
    }
    for input in [bare(&double), framed(&double), estimates(&double, 0)] {
        assert!(run(&["--json", "0"], &[&input]).shows(&double));
    }
}

#[test]
fn the_latest_is_found_among_text_and_blank_flash() {
    let earlier = summary::<f32>(1, 1_000);
    let parts =
        [b"boot\r\n".to_vec(), framed(&earlier), vec![0xff; 99], bare(&device()), vec![0xff; 999]];
    let ran = run(&["--json", "-"], &[&parts.concat()]);
    assert!(ran.shows(&device()));
    assert_eq!((ran.code, ran.notes.lines().count()), (0, 1), "{}", ran.notes);
}

#[test]
fn one_damaged_frame_among_100_leaves_99_and_a_reported_gap() {
    let summary = device();
    let mut frames: Vec<_> =
        (0..100).map(|i| estimates(&summary, 65_500_u16.wrapping_add(i))).collect();
    frames[41][20] ^= 4;
    let ran = run(&["--each"], &[&frames.concat()]);
    assert_eq!((ran.code, ran.out.matches("estimate frame").count()), (0, 99));
    assert!(
        ran.notes.contains("damaged") && ran.notes.contains("frame 5 is missing"),
        "{}",
        ran.notes
    );
    assert_eq!(ran.notes.lines().count(), 2);
}

#[test]
fn repeats_gaps_and_restarts_are_told_apart() {
    let summary = device();
    let notes = run(&[], &[&[3, 3, 9, 0].map(|i| estimates(&summary, i)).concat()]).notes;
    for note in ["frame 3 came again", "frames 4 to 8 are missing", "restarted"] {
        assert!(notes.contains(note), "{notes}");
    }
}

#[test]
fn an_input_with_nothing_to_show_says_why() {
    let chain = Chain::new(|x: &[f32; 1]| -x[0] * x[0], [0.0], 1).unwrap();
    let mut buffer = [0; 999];
    let mut endless = vec![7; 5 << 20];
    endless[1..3].copy_from_slice(&chainless::snapshot::MAGIC);
    let cases: [(&[u8], _); 6] = [
        (b"", "no snapshot or frame"),
        (b"hello 12 34\n", "no snapshot or frame"),
        (&bare(&device())[..500], "cut short"),
        (chain.save(&mut buffer).unwrap(), "only a Summary has estimates"),
        (&endless[..(4 << 20) + 9], "more than 4 MiB"),
        (&chainless::snapshot::MAGIC.repeat(100_000), "too much of it is damaged"),
    ];
    for (input, reason) in cases {
        let ran = run(&[], &[input]);
        assert_eq!((ran.code, &*ran.out), (3, ""));
        assert!(ran.notes.contains(reason), "{}", ran.notes);
    }
}
