//! The bytes in a text log.
//!
//! A log does not say whether `10` is decimal, or whether `12` is a timestamp, and other lines may
//! come between the parts of a frame. So it is read in every plausible way, and checksums decide.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use chainless::snapshot::MAGIC;
use regex_lite::Regex;

use crate::notation::NOTATIONS;

/// The bytes of some lines, in one notation.
#[derive(Default)]
pub struct Reading {
    pub bytes: Vec<u8>,
    /// Where each line's bytes end.
    pub ends: Vec<usize>,
    numbers: Vec<usize>,
}

impl Reading {
    /// The number of the line that a byte came from.
    pub fn line_at(&self, offset: usize) -> usize {
        self.numbers[self.ends.partition_point(|&end| end <= offset)]
    }

    fn push(&mut self, number: usize, bytes: &[u8]) {
        self.bytes.extend(bytes);
        self.ends.push(self.bytes.len());
        self.numbers.push(number);
    }
}

/// Every way to read a log.
pub fn readings(log: &str) -> impl Iterator<Item = Reading> {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[A-Za-z]").unwrap());
    // A byte string, a word, or one mark that ends a group, such as a bracket.
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"b"(?:\\.|[^"\\])*"|b'(?:\\.|[^'\\])*'|\w+(?:[:.-]\w+)*:?|[^\s,]"#).unwrap()
    });

    let log = COLOUR.replace_all(log, "").replace("\r\n", "\n");
    let mut readings = BTreeMap::<_, Reading>::new();
    for (line, number) in log.split(['\n', '\r']).zip(1..) {
        // Text that is copied from a web page has no-break spaces.
        let line = line.replace(char::is_whitespace, " ");
        let words: Vec<_> =
            WORD.find_iter(&line).map(|word| (word.start(), word.as_str())).collect();
        for (index, notation) in NOTATIONS.iter().enumerate() {
            let groups = notation.groups(&words);
            let longest = groups.iter().max_by_key(|group| group.bytes.len());
            let with_magic =
                groups.iter().find(|group| group.bytes.windows(2).any(|pair| pair == MAGIC));
            // The payload is the longest group, or the last, or follows a count that is byte-like.
            let guesses = [(with_magic.or(longest), 0), (groups.last(), 0), (longest, 1)];
            for (guess, (group, skip)) in guesses.into_iter().enumerate() {
                let Some(group) = group else { continue };
                let bytes = group.bytes.get(skip..).unwrap_or_default();
                // A frame's parts share a label, apart from its numbers, or else are neighbours.
                let label =
                    line[..group.at].replace(|c: char| c.is_ascii_hexdigit() || c == ' ', "");
                for label in [Some(label), None] {
                    readings.entry((index, guess, label)).or_default().push(number, bytes);
                }
            }
        }
    }
    readings.into_values()
}
