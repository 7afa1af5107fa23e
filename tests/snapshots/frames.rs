//! Framing, and the compact frame of estimates.

use chainless::estimate::EstimateFrame;
use chainless::snapshot::unframe;
use chainless::{Chain, Problem, Snapshot, SnapshotError, Summary};

use crate::forge::checksummed;
use crate::models::*;

pub fn frame_of(summary: &Summary<f32, 3>, sequence: u16) -> Vec<u8> {
    summary.estimate_frame(sequence, &mut [0; 51]).unwrap().to_vec()
}

#[test]
fn three_estimates_fit_51_bytes_and_arrive_exactly() {
    assert_eq!(Summary::<f32, 3>::ESTIMATE_FRAME_BYTES, 51);
    let summary = summary_of(5_000);
    let mut bytes = frame_of(&summary, 65_535);
    let message = unframe(&mut bytes).unwrap();
    let frame = EstimateFrame::<f32>::open(message).unwrap();
    assert_eq!((frame.sequence(), frame.estimates().count()), (65_535, 3));
    for (i, found) in frame.estimates().flatten().enumerate() {
        let sent = summary.estimate(i).unwrap();
        assert_eq!([found.mean, found.sd, found.mcse], [sent.mean, sent.sd, sent.mcse]);
        assert!((found.ess / sent.ess - 1.0).abs() < 1e-5 && !found.multimodal);
    }
    assert!(frame.estimates().all(|estimate| estimate.is_ok()));
    assert_eq!(EstimateFrame::<f64>::open(message).unwrap_err(), SnapshotError::OtherFloat.into());
    assert_eq!(summary.clone().restore(message), Err(SnapshotError::OtherKind.into()));
}

#[test]
fn the_status_carries_problems_and_modes() {
    let mut chain = Chain::new(two_modes, [15.0, 0.0], 1).unwrap();
    chain.warm_up(5_000);
    let mut summary = Summary::new();
    chain.sample(5_000, |x: &[f32; 2]| summary.push(&[x[0], x[1], 4.0]));
    let mut bytes = frame_of(&summary, 0);
    let message = unframe(&mut bytes).unwrap();
    let status = EstimateFrame::<f32>::open(message).unwrap().estimates();
    let status: Vec<_> = status.map(|estimate| estimate.map(|e| e.multimodal)).collect();
    assert_eq!(status, [Ok(true), Ok(false), Err(Problem::Constant)]);

    let mut later = message.to_vec();
    later[5] = 127;
    assert_eq!(
        EstimateFrame::<f32>::open(&checksummed(later)).unwrap_err(),
        SnapshotError::LaterVersion.into()
    );
}

#[test]
fn checking_once_gives_the_verdicts_of_checking_each() {
    let columns: [fn(f32, f32) -> f32; 4] = [|x, _| x, |_, _| 4.0, |_, i| i, |_, _| f32::NAN];
    for pick in 0..16 {
        let (mut summary, mut i) = (Summary::new(), 0.0);
        warmed(2_000).sample(1_000, |x: &[f32; 3]| {
            i += 1.0;
            summary.push(&[columns[pick % 4](x[0], i), columns[pick / 4](x[1], i), x[2]]);
        });
        assert!(summary.estimates().eq((0..3).map(|i| summary.estimate(i))));
    }
}

#[test]
fn one_damaged_frame_among_100_costs_only_itself() {
    let summary = summary_of(1_000);
    let frames: Vec<_> = (0..100).map(|sequence| frame_of(&summary, sequence)).collect();
    // Every bit between the zeros of frame 41.
    for bit in 8..8 * 50 {
        let mut stream = frames.concat();
        stream[41 * 51 + bit / 8] ^= 1 << (bit % 8);
        let received = stream.split_mut(|&byte| byte == 0).filter_map(|frame| {
            Some(EstimateFrame::<f32>::open(unframe(frame).ok()?).ok()?.sequence())
        });
        assert!(received.eq((0..100).filter(|&sequence| sequence != 41)), "bit {bit}");
    }
}

#[test]
fn a_frame_holds_the_snapshot_and_fits_its_stated_size() {
    fn check<const N: usize>() {
        // With no zero among them, these bytes grow the most.
        for value in [[0xee_u8; N], [0; N]] {
            let mut frame =
                value.save_frame(&mut vec![0; <[u8; N]>::MAX_FRAME_BYTES]).unwrap().to_vec();
            let zeros: Vec<_> = (0..frame.len()).filter(|&at| frame[at] == 0).collect();
            assert_eq!(zeros, [0, frame.len() - 1]);
            assert_eq!(unframe(&mut frame).unwrap(), bytes_of(&value));
            for short in 0..<[u8; N]>::MAX_BYTES + 3 {
                assert_eq!(
                    value.save_frame(&mut vec![0; short]),
                    Err(SnapshotError::BufferTooSmall.into())
                );
            }
        }
    }
    macro_rules! check_each {
        ($($n:literal)*) => { $(check::<$n>();)* };
    }
    check_each!(1 233 234 235 236 237 243 244 245 489 498 1500);

    let chain = warmed(2_000);
    let mut frame = chain.save_frame(&mut [0; 9_000]).unwrap().to_vec();
    assert_eq!(unframe(&mut frame).unwrap(), saved(&chain));
}
