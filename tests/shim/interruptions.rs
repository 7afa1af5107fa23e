//! Runs that are cut short. Each test starts itself again, as a child that samples without end.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use chainless_std::{Output, Run};
use tempfile::tempdir;

use crate::support::{normals, read_csv};

const FOLDER: &str = "CHAINLESS_TEST_ENDLESS_RUN";

/// In the child, this samples until it is stopped, prints why, and ends the process.
fn sample_if_child() {
    if let Some(folder) = env::var_os(FOLDER) {
        let run = Run::new(["x", "y"]).draws(u64::MAX).output(Output::new(folder));
        let outcome = run.sample(&mut normals([0.0; 2]), |&x| [x, -x]);
        eprintln!("{}", outcome.unwrap_err());
        std::process::exit(1);
    }
}

/// Starts this test as a child whose files cannot grow past so many of the shell's blocks.
fn child(folder: &Path, blocks: u32) -> Child {
    let script =
        format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" --exact --nocapture \"$1\"");
    Command::new("sh")
        .args(["-c", &script])
        .arg(env::current_exe().unwrap())
        .arg(thread::current().name().unwrap())
        .env(FOLDER, folder)
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn assert_whole_rows(path: &Path) {
    let (_, rows) = read_csv(path);
    assert!(rows.len() > 100 && rows.iter().all(|row| row[3] == -row[4]));
}

#[test]
fn a_full_disk_stops_the_run_and_names_the_file() {
    sample_if_child();
    let folder = tempdir().unwrap();
    let output = child(folder.path(), 64).wait_with_output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    let (path, _) = message.split_once(": File too large").expect(&message);
    assert!(Path::new(path).starts_with(folder.path()));
    assert_whole_rows(Path::new(path));
    assert!(!folder.path().join("summary.json").exists());
}

#[test]
fn a_killed_run_can_cut_only_its_last_line() {
    sample_if_child();
    for _ in 0..10 {
        let folder = tempdir().unwrap();
        let path = folder.path().join("chain-1.csv");
        let mut child = child(folder.path(), 200_000);
        while fs::metadata(&path).map_or(0, |file| file.len()) < 100_000 {
            assert_eq!(child.try_wait().unwrap(), None, "the child ended too soon");
            thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        // This is what `head -n` keeps, given the count from `wc -l`.
        let text = fs::read_to_string(&path).unwrap();
        fs::write(&path, &text[..=text.rfind('\n').unwrap()]).unwrap();
        assert_whole_rows(&path);
    }
}
