//! The ways that a line of text can spell bytes.

/// One way to spell bytes.
pub struct Notation {
    /// The bytes that a word stands for, if it is in this notation.
    bytes_of: fn(&str) -> Option<Vec<u8>>,
    /// Whether words that are so many characters apart are in one group.
    joins: fn(usize) -> bool,
}

pub const NOTATIONS: [Notation; 5] = [
    // 0 c1 0xA5
    Notation { bytes_of: hex_byte, joins: |_| true },
    // 0 193 165
    Notation { bytes_of: |word| Some(vec![digits(word)?.parse().ok()?]), joins: |_| true },
    // 00c1 a5, as xxd has them. After two spaces come its characters, which may look like hex.
    Notation { bytes_of: |word| packed(word).filter(|two| two.len() <= 2), joins: |gap| gap == 1 },
    // 00c1a5, 00:c1:a5 or 00-C1-A5. One word is all of it, so a timestamp before it stays apart.
    Notation { bytes_of: |word| packed(&word.replace([':', '-'], "")), joins: |_| false },
    // b"\x00\xc1\xa5"
    Notation { bytes_of: byte_string, joins: |_| false },
];

/// Neighbouring words that are all bytes, and where in the line they start.
pub struct Group {
    pub at: usize,
    pub bytes: Vec<u8>,
}

impl Notation {
    /// The groups among a line's words, each of which comes with its place in the line.
    pub fn groups(&self, words: &[(usize, &str)]) -> Vec<Group> {
        let mut groups = Vec::<Group>::new();
        // Where the word before ended, if it was bytes.
        let mut open_end = None;
        for &(at, word) in words {
            let is_joined = open_end.take().is_some_and(|end| (self.joins)(at - end));
            let Some(bytes) = (self.bytes_of)(word) else { continue };
            match groups.last_mut() {
                Some(group) if is_joined => group.bytes.extend(bytes),
                _ => groups.push(Group { at, bytes }),
            }
            open_end = Some(at + word.len());
        }
        groups
    }
}

fn digits(word: &str) -> Option<&str> {
    let digits = word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word);
    digits.bytes().all(|digit| digit.is_ascii_hexdigit()).then_some(digits)
}

fn hex_byte(word: &str) -> Option<Vec<u8>> {
    let hex = digits(word).filter(|hex| hex.len() <= 2)?;
    Some(vec![u8::from_str_radix(hex, 16).ok()?])
}

fn packed(word: &str) -> Option<Vec<u8>> {
    let hex = digits(word).filter(|hex| !hex.is_empty() && hex.len() % 2 == 0)?;
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).ok()).collect()
}

/// As defmt and Python print one.
fn byte_string(word: &str) -> Option<Vec<u8>> {
    let literal = word.strip_prefix("b\"").or(word.strip_prefix("b'"))?;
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
