//! Snapshots in files.

use chainless::chain::Resumed;
use chainless_std::snapshot;

use super::*;

#[test]
fn a_chain_resumes_from_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("chain");
    let [mut chain, mut resumed] =
        [1, 2].map(|seed| Chain::new(|x: &[f32; 1]| -x[0].abs(), [0.0], seed).unwrap());
    chain.warm_up(437);
    snapshot::save_chain(&path, &chain).unwrap();
    assert_eq!(snapshot::restore_chain(&path, &mut resumed).unwrap(), Resumed::AsSaved);
    chain.warm_up(563);
    resumed.warm_up(563);
    assert_eq!(resumed.position(), chain.position());
}

#[test]
fn a_file_is_replaced_and_never_rewritten() {
    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (folder.path().join("summary"), folder.path().join("link"));
    let earlier = summary::<f32>(1, 500);
    snapshot::save(&path, &earlier).unwrap();
    // A write in place, which a crash could cut short, would show through the link.
    fs::hard_link(&path, &link).unwrap();
    snapshot::save(&path, &device()).unwrap();
    for (file, expected) in [(&link, earlier), (&path, device())] {
        let mut restored = Summary::new();
        snapshot::restore(file, &mut restored).unwrap();
        assert_eq!(restored, expected);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("half.bin");
    fs::write(&path, &bare(&device())[..100]).unwrap();
    let error = snapshot::restore(&path, &mut device()).unwrap_err().to_string();
    assert!(error.contains("half.bin") && error.contains("cut short"), "{error}");
    let error = snapshot::save(folder.path().join("no-folder/summary"), &device()).unwrap_err();
    assert!(error.to_string().contains("no-folder"), "{error}");
}
