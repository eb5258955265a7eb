//! Random numbers. They are spelt out so that a seed gives the same level in every release.

/// SplitMix64's step.
pub fn mix(state: u64) -> u64 {
    let state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let state = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let state = (state ^ (state >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    state ^ (state >> 31)
}

#[derive(Clone, Copy, Debug)]
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    /// Other dice, which depend on these numbers too.
    pub fn with(self, parts: impl IntoIterator<Item = i64>) -> Self {
        Self(parts.into_iter().fold(self.0, |state, part| mix(state ^ part.cast_unsigned())))
    }

    /// A short number that stands for all that they depend on.
    pub fn digest(self) -> u64 {
        self.0 >> 12
    }

    /// From 0 up to 1.
    pub fn share(&mut self) -> f64 {
        self.0 = mix(self.0);
        (self.0 >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// From `-most` up to `most`.
    pub fn either_way(&mut self, most: f64) -> f64 {
        (2.0 * self.share() - 1.0) * most
    }

    /// From 0 up to `count`.
    pub fn below(&mut self, count: usize) -> usize {
        (self.share() * count as f64) as usize
    }

    /// The place of one of some weights.
    pub fn choose(&mut self, weights: impl Iterator<Item = f64> + Clone) -> usize {
        let mut left = self.share() * weights.clone().sum::<f64>();
        weights
            .into_iter()
            .position(|weight| {
                left -= weight;
                left < 0.0
            })
            .unwrap_or(0)
    }
}

/// A short number that stands for some others, in every release.
pub fn digest(parts: impl IntoIterator<Item = i64>) -> u64 {
    Dice::new(0).with(parts).digest()
}
