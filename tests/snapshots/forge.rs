//! Editing snapshots by the manual's description of them, with none of the library's code.

pub const HEADER: usize = 13;

/// CRC-32 as in zip files.
fn crc(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
    let feed = |crc, &byte: &u8| (0..8).fold(crc ^ u32::from(byte), shift);
    !bytes.iter().fold(!0, feed)
}

/// A message with its checksum made right again.
pub fn checksummed(mut bytes: Vec<u8>) -> Vec<u8> {
    let (covered, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc(covered).to_le_bytes();
    bytes
}

/// A snapshot with its length and checksum made right again.
pub fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let length = (bytes.len() as u32).to_le_bytes();
    bytes[3..7].copy_from_slice(&length);
    bytes[7] = length.iter().fold(0xff, |parity, byte| parity ^ byte);
    checksummed(bytes)
}

/// The snapshot with every copy of one float replaced by another.
pub fn with_float(snapshot: &[u8], old: f32, new: f32) -> Vec<u8> {
    let mut bytes = snapshot.to_vec();
    for (at, window) in snapshot.windows(4).enumerate() {
        if window == old.to_le_bytes() {
            bytes[at..at + 4].copy_from_slice(&new.to_le_bytes());
        }
    }
    assert_ne!(bytes, snapshot);
    resealed(bytes)
}

/// Walks through a body, and gives its scratch sections to a release that does not exist yet.
pub struct Later {
    bytes: Vec<u8>,
    at: usize,
}

impl Later {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, at: HEADER }
    }

    pub fn byte(&mut self) -> usize {
        self.at += 1;
        self.bytes[self.at - 1].into()
    }

    pub fn floats(&mut self, count: usize) -> &mut Self {
        self.at += 4 * count;
        self
    }

    /// Passes integers, and also `bool`s.
    pub fn varints(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            while self.byte() >= 0x80 {}
        }
        self
    }

    pub fn point(&mut self, n: usize) -> &mut Self {
        let size = self.floats(n).byte();
        self.at += size;
        self
    }

    /// Passes the point, the generator and the target's version.
    pub fn chain(&mut self, n: usize) -> &mut Self {
        self.point(n).varints(5)
    }

    pub fn frame(&mut self, n: usize) -> &mut Self {
        self.floats(n + n * (n + 1) / 2)
    }

    pub fn auto(&mut self, n: usize) -> &mut Self {
        match self.varints(2).byte() {
            0 => self.frame(n).scratch(),
            components => {
                for _ in 0..components {
                    self.floats(1).varints(1).frame(n);
                }
                self.floats(1).varints(3).scratch()
            }
        }
    }

    /// Replaces a scratch section by one of another revision and length.
    pub fn scratch(&mut self) -> &mut Self {
        assert!((1..9).contains(&self.bytes[self.at]), "not at a scratch section");
        let length = u32::from_le_bytes(*self.bytes[self.at + 1..].first_chunk().unwrap());
        let later = [9, 3, 0, 0, 0, 0xde, 0xad, 0xff];
        self.bytes.splice(self.at..self.at + 5 + length as usize, later);
        self.at += later.len();
        self
    }

    pub fn finish(&mut self) -> Vec<u8> {
        assert_eq!(self.at + 4, self.bytes.len(), "the body has more in it");
        resealed(self.bytes.clone())
    }
}
