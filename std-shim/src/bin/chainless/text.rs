//! The bytes in a text log.
//!
//! A log does not say whether `10` is decimal, or whether `12` is a timestamp, and other lines may
//! come between the parts of a frame. So it is read in every plausible way, and checksums decide.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use chainless::snapshot::MAGIC;
use regex_lite::Regex;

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

/// Neighbouring words that are all bytes, and where in the line they start.
struct Run {
    at: usize,
    bytes: Vec<u8>,
}

/// The bytes that a word stands for, if it is in this notation.
type Notation = fn(&str) -> Option<Vec<u8>>;

const NOTATIONS: [Notation; 5] = [
    // 0 c1 0xA5
    |word| Some(vec![u8::from_str_radix(digits(word).filter(|hex| hex.len() <= 2)?, 16).ok()?]),
    // 0 193 165
    |word| Some(vec![digits(word)?.parse().ok()?]),
    // 00c1 a5, as xxd groups them
    |word| packed(word).filter(|bytes| bytes.len() <= 2),
    // 00c1a5, 00:c1:a5 or 00-C1-A5
    |word| packed(&word.replace([':', '-'], "")),
    // b"\x00\xc1\xa5"
    |word| unescaped(word.strip_prefix("b\"").or(word.strip_prefix("b'"))?),
];
/// In this one, two spaces end a run: the bytes follow as characters, which may look like hex.
const XXD: usize = 2;
/// In these a word is a whole run, so that a timestamp before it stays apart.
const FIRST_SOLITARY: usize = 3;

fn digits(word: &str) -> Option<&str> {
    let digits = word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word);
    digits.bytes().all(|digit| digit.is_ascii_hexdigit()).then_some(digits)
}

fn packed(word: &str) -> Option<Vec<u8>> {
    let hex = digits(word).filter(|hex| !hex.is_empty() && hex.len() % 2 == 0)?;
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).ok()).collect()
}

/// The rest of a byte string, as defmt and Python print one.
fn unescaped(literal: &str) -> Option<Vec<u8>> {
    let (mut rest, mut bytes) = (literal.as_bytes().split_last()?.1, Vec::new());
    while !rest.is_empty() {
        let (byte, width) = match *rest {
            [b'\\', b'x', high, low, ..] => (packed(str::from_utf8(&[high, low]).ok()?)?.pop()?, 4),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', byte, ..] => (byte, 2),
            _ => (rest[0], 1),
        };
        bytes.push(byte);
        rest = &rest[width..];
    }
    Some(bytes)
}

fn runs(words: &[(usize, &str)], notation: usize) -> Vec<Run> {
    let (mut runs, mut is_open) = (Vec::<Run>::new(), false);
    let mut end = 0;
    for &(at, word) in words {
        is_open &= notation != XXD || at == end + 1;
        end = at + word.len();
        let bytes = NOTATIONS[notation](word);
        let was_open =
            std::mem::replace(&mut is_open, bytes.is_some() && notation < FIRST_SOLITARY);
        match (bytes, runs.last_mut()) {
            (Some(bytes), Some(run)) if was_open => run.bytes.extend(bytes),
            (Some(bytes), _) => runs.push(Run { at, bytes }),
            (None, _) => {}
        }
    }
    runs
}

/// Every way to read a log.
pub fn readings(log: &str) -> impl Iterator<Item = Reading> {
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[A-Za-z]").unwrap());
    // A byte string, a word, or one mark that ends a run, such as a bracket.
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"b"(?:\\.|[^"\\])*"|b'(?:\\.|[^'\\])*'|\w+(?:[:.-]\w+)*:?|[^\s,]"#).unwrap()
    });

    let log = COLOUR.replace_all(log, "").replace("\r\n", "\n");
    let mut readings = BTreeMap::<_, Reading>::new();
    for (line, number) in log.split(['\n', '\r']).zip(1..) {
        let words: Vec<_> =
            WORD.find_iter(line).map(|word| (word.start(), word.as_str())).collect();
        for notation in 0..NOTATIONS.len() {
            let runs = runs(&words, notation);
            let longest = runs.iter().max_by_key(|run| run.bytes.len());
            let with_magic = runs.iter().find(|run| run.bytes.windows(2).any(|pair| pair == MAGIC));
            // The payload is the longest run, or the last, or follows a count that looks like a byte.
            let guesses = [(with_magic.or(longest), 0), (runs.last(), 0), (longest, 1)];
            for (guess, (run, skip)) in guesses.into_iter().enumerate() {
                let Some(run) = run else { continue };
                let bytes = run.bytes.get(skip..).unwrap_or_default();
                // The parts of a frame share a label, apart from its numbers. Or else they are neighbours.
                let label = line[..run.at].replace(|c: char| c.is_ascii_hexdigit() || c == ' ', "");
                for label in [Some(label), None] {
                    readings.entry((notation, guess, label)).or_default().push(number, bytes);
                }
            }
        }
    }
    readings.into_values()
}
