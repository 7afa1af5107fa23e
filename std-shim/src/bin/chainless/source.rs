//! The estimates in one input, with a note on standard error of all else that it holds or lacks.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use chainless::{Error, SnapshotError};

use crate::message::Message;
use crate::scan::{self, Finding, Place};

/// An input that holds estimates.
pub struct Source {
    pub name: String,
    /// In order, and never none.
    pub messages: Vec<(Place, Message)>,
}

impl Source {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        let (name, bytes) = if path == "-" {
            let mut bytes = Vec::new();
            ("standard input".into(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
        } else {
            (path.display().to_string(), fs::read(path))
        };
        let findings = scan::input(&bytes.context(name.clone())?).context(name.clone())?;
        Self::new(name, findings)
    }

    fn new(name: String, findings: Vec<(Place, Finding)>) -> Result<Self> {
        ensure!(
            !findings.is_empty(),
            "{name} has no snapshot or frame. Each has the bytes c1 a5 near its start: \
             check the baud rate, and log the bytes raw, as an array, or in hex with two digits each"
        );
        let (mut messages, mut previous) = (Vec::new(), None);
        for (place, finding) in findings {
            let note = |text: &str| eprintln!("{name}, {place}: {text}");
            match finding {
                Finding::Message(message) => {
                    if let Some(sequence) = message.sequence() {
                        let before = previous.replace(sequence);
                        before.and_then(|before| gap(before, sequence)).inspect(|gap| note(gap));
                    }
                    messages.push((place, message));
                }
                Finding::Unusable(Error::Snapshot(SnapshotError::OtherKind)) => {
                    note(
                        "passed over a snapshot of a chain or another sink: only a Summary has estimates",
                    );
                }
                Finding::Unusable(error) => note(&format!("passed over a frame: {error}")),
                Finding::TooLong => note("passed over a frame of more than 4 MiB"),
                Finding::Damaged if matches!(place, Place::Byte(_)) => {
                    note("passed over a frame that is damaged or cut short")
                }
                Finding::Damaged => note(
                    "passed over a frame that is damaged or cut short, or whose bytes cannot be told \
                     from the text around them: if no line is missing, give each byte two digits, and each line the same label",
                ),
            }
        }
        ensure!(!messages.is_empty(), "{name} has no sound summary or estimate frame");
        Ok(Self { name, messages })
    }
}

/// What is odd about one sequence number following another, if anything.
fn gap(previous: u16, next: u16) -> Option<String> {
    Some(match next.wrapping_sub(previous) {
        1 => return None,
        0 => format!("frame {next} came again"),
        2 => format!("frame {} is missing", next.wrapping_sub(1)),
        3..0x8000 => {
            format!("frames {} to {} are missing", previous.wrapping_add(1), next.wrapping_sub(1))
        }
        _ => format!("frame {next} follows {previous}: the device restarted, or this is another's"),
    })
}
