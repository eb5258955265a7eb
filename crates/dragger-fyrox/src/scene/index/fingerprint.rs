use std::hash::{Hash, Hasher};

/// A quick hash whose equal results are taken for equal inputs. `FxHasher` lets two flipped signs
/// cancel, and SipHash would take most of a survey's time.
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn new() -> Self {
        Self(0x243F_6A88_85A3_08D3)
    }

    #[inline]
    pub fn of(value: impl Hash) -> u64 {
        let mut print = Self::new();
        value.hash(&mut print);
        print.0
    }

    #[inline]
    pub fn add(&mut self, value: impl Hash) {
        value.hash(self);
    }

    /// Two words for one multiplication. The second must fit in 32 bits.
    #[inline]
    pub fn add_pair(&mut self, first: u64, second: u64) {
        let product = u128::from(self.0 ^ first) * u128::from(0x9E37_79B9_7F4A_7C15 ^ second);
        self.0 = (product >> 64) as u64 ^ product as u64;
    }
}

impl Hasher for Fingerprint {
    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks::<8>();
        words.iter().for_each(|word| self.write_u64(u64::from_le_bytes(*word)));
        if !rest.is_empty() {
            self.write_u64(rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.add_pair(word, 0);
    }
}
