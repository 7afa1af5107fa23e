//! Which messages to show, with a note on standard error of all that is passed over.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use chainless::{Error, SnapshotError};

use crate::message::{Message, Run};
use crate::scan::{Finding, Place};

/// An input that holds estimates.
pub struct Source {
    pub name: String,
    /// In order, and never none.
    pub messages: Vec<(Place, Message)>,
}

impl Source {
    pub fn new(name: String, findings: Vec<(Place, Finding)>) -> Result<Self> {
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
                        let gap =
                            previous.replace(sequence).and_then(|previous| gap(previous, sequence));
                        gap.inspect(|gap| note(gap));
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

/// The latest message of one source, or the pool of the latest summaries of several.
pub fn latest(sources: Vec<Source>, pool_within: bool) -> Result<Message> {
    let is_pooling = pool_within || sources.len() > 1;
    let mut summaries = Vec::new();
    for Source { name, mut messages } in sources {
        let runs = messages.iter().filter_map(|(_, message)| message.run()?.fingerprints);
        let runs = runs.collect::<HashSet<_>>().len();
        if runs > 1 && !pool_within {
            eprintln!(
                "{name} has summaries of {runs} runs, and only the last counts. \
                 If they are from different devices on the same data, pass --pool"
            );
        }
        if !is_pooling {
            let (place, message) = messages.pop().context("no message")?;
            eprintln!("{name}, {place}: showing {}", message.title());
            return Ok(message);
        }
        let newer =
            messages.iter().rev().take_while(|(_, message)| message.run().is_none()).count();
        if (1..messages.len()).contains(&newer) {
            eprintln!(
                "{name}: passed over {newer} later estimate frames, which cannot be pooled. \
                 Its summary is older, and may be of older data"
            );
        }
        let found = messages.into_iter().filter_map(|(place, message)| {
            Some(Candidate { origin: format!("{name}, {place}"), run: message.run()?, message })
        });
        let mut found: Vec<_> = found.collect();
        ensure!(
            !found.is_empty(),
            "{name} has only estimate frames, which hold too little to pool: send a Summary's snapshot"
        );
        summaries.extend(found.split_off(if pool_within { 0 } else { found.len() - 1 }));
    }
    pool(summaries)
}

struct Candidate {
    origin: String,
    run: Run,
    message: Message,
}

/// Pools the longest summary of each run. The shorter ones hold the same draws.
fn pool(mut summaries: Vec<Candidate>) -> Result<Message> {
    summaries.sort_by_key(|summary| std::cmp::Reverse(summary.run.draws));
    let mut rest = summaries.into_iter();
    let mut pooled = rest.next().context("no summary")?;
    eprintln!("{}: pooling {}", pooled.origin, pooled.message.title());
    let mut seen = HashSet::from([pooled.run.fingerprints]);
    for Candidate { origin, run, message } in rest {
        let shapes = [message.shape(), pooled.message.shape()];
        if shapes[0] != shapes[1] {
            bail!("{origin} has {}, and {} has {}", shapes[0], pooled.origin, shapes[1]);
        } else if run.fingerprints.is_none() {
            eprintln!(
                "{origin}: left out, since under 256 draws cannot be told from the start of another run"
            );
        } else if !seen.insert(run.fingerprints) {
            eprintln!(
                "{origin}: left out, since another summary has its draws: it is the same device, or the same seed"
            );
        } else {
            eprintln!("{origin}: pooling {}", message.title());
            pooled.message.pool(message);
        }
    }
    Ok(pooled.message)
}
