//! Finding messages among other bytes, by their magic number and their checksum.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, ensure};
use chainless::snapshot::{self, MAGIC};
use chainless::{Error, SnapshotError};

use crate::message::Message;
use crate::text;

/// The most bytes in a frame: enough for a summary of 1,024 parameters in `f64`.
const FRAME_LIMIT: usize = 4 << 20;
/// How many bytes may be checksummed in vain, which bounds the time that junk can take.
const PATIENCE: usize = 256 << 20;

/// Where a message begins.
#[derive(Clone, Copy)]
pub enum Place {
    Byte(usize),
    Line(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Byte(offset) => write!(f, "byte {offset}"),
            Self::Line(number) => write!(f, "line {number}"),
        }
    }
}

/// What was found at a magic number.
pub enum Finding {
    Message(Message),
    /// Its checksum is right, but it gives no estimates.
    Unusable(Error),
    Damaged,
    TooLong,
}

impl Finding {
    fn is_sound(&self) -> bool {
        matches!(self, Self::Message(_) | Self::Unusable(_))
    }
}

/// Everything in an input, in order.
pub fn input(bytes: &[u8]) -> Result<Vec<(Place, Finding)>> {
    let mut patience = PATIENCE;
    let raw = stream(bytes, &[], &mut patience)?;
    if !raw.iter().any(|(_, finding)| finding.is_sound()) {
        let found = log(&encoding_rs::UTF_8.decode(bytes).0, &mut patience)?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    let placed = |([start, _], finding): ([usize; 2], _)| (Place::Byte(start), finding);
    Ok(raw.into_iter().map(placed).collect())
}

/// Scans every reading of a log. A message is damaged only if none of them gives its checksum.
fn log(log: &str, patience: &mut usize) -> Result<Vec<(Place, Finding)>> {
    let (mut found, mut sound_lines) = (BTreeMap::new(), Vec::new());
    for reading in text::readings(log) {
        let (mut previous, mut turn) = (0, 0);
        for (span, finding) in stream(&reading.bytes, &reading.ends, patience)? {
            let [first, last] = span.map(|offset| reading.line_at(offset));
            if finding.is_sound() {
                turn = if first == previous { turn + 1 } else { 1 };
                previous = first;
                sound_lines.resize(sound_lines.len().max(last + 1), false);
                sound_lines[first..=last].fill(true);
                found.insert((first, turn), finding);
            } else {
                found.insert((first, 0), finding);
            }
        }
    }
    found.retain(|&(line, _), finding| finding.is_sound() || sound_lines.get(line) != Some(&true));
    Ok(found.into_iter().map(|((line, _), finding)| (Place::Line(line), finding)).collect())
}

/// What is at each magic number, with the offsets of its first and last byte.
fn stream(
    bytes: &[u8],
    line_ends: &[usize],
    patience: &mut usize,
) -> Result<Vec<([usize; 2], Finding)>> {
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(offset) = bytes[from..].windows(2).position(|pair| pair == MAGIC) {
        let start = from + offset;
        let line_end = line_ends.get(line_ends.partition_point(|&end| end <= start));
        let (finding, end) = examine(bytes, start, *line_end.unwrap_or(&bytes.len()), patience)?;
        from = if finding.is_sound() { end } else { start + 1 };
        found.push(([start, end - 1], finding));
    }
    Ok(found)
}

/// Tries each way that a message whose magic number is at `start` could end.
fn examine(
    bytes: &[u8],
    start: usize,
    line_end: usize,
    patience: &mut usize,
) -> Result<(Finding, usize)> {
    let rest = &bytes[start..bytes.len().min(start + FRAME_LIMIT + 1)];
    let zero = rest.iter().position(|&byte| byte == 0).unwrap_or(rest.len());
    let (stated, line) = (snapshot::length(rest).ok(), line_end - start);
    // A gateway may print each message on a line, without the zeros or without any framing.
    let tries =
        [(true, Some(line.min(zero))), (true, Some(zero)), (false, stated), (false, Some(line))];
    for (is_framed, length) in tries {
        let Some(length) = length.filter(|&length| length <= rest.len().min(FRAME_LIMIT)) else {
            continue;
        };
        // A frame's first byte comes before its magic number.
        let Some(first) = start.checked_sub(is_framed.into()) else {
            continue;
        };
        let mut copy = bytes[first..start + length].to_vec();
        let message = if is_framed { snapshot::unframe(&mut copy) } else { Ok(&copy[..]) };
        use SnapshotError::{Absent, CutShort, Damaged};
        match message.and_then(Message::open) {
            Ok(message) => return Ok((Finding::Message(message), start + length)),
            Err(Error::Snapshot(Absent | CutShort | Damaged)) => {
                *patience = patience.saturating_sub(length)
            }
            Err(error) => return Ok((Finding::Unusable(error), start + length)),
        }
    }
    *patience = patience.saturating_sub(zero);
    ensure!(*patience > 0, "too much of it is damaged to search");
    let is_too_long = zero > FRAME_LIMIT || stated.is_some_and(|length| length > FRAME_LIMIT);
    Ok((if is_too_long { Finding::TooLong } else { Finding::Damaged }, start + MAGIC.len()))
}
