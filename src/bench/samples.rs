use std::time::{Duration, Instant};

/// A slow rival stops early, once it has a few samples.
const PATIENCE: Duration = Duration::from_secs(1);
const FEWEST_SAMPLES: usize = 5;

/// Times in microseconds.
#[derive(Default)]
pub struct Samples(Vec<f64>);

impl Samples {
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = std::hint::black_box(work());
        self.add(start.elapsed());
        result
    }

    pub fn add(&mut self, time: Duration) {
        self.0.push(time.as_secs_f64() * 1e6);
    }

    pub fn has_enough(&self, began: Instant) -> bool {
        self.0.len() >= FEWEST_SAMPLES && began.elapsed() > PATIENCE
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn pool(&mut self, round: &Self) {
        self.0.extend(&round.0);
    }

    /// Keeps the lesser of each two samples of the same work. A shared machine has slow spells, and is never too fast.
    pub fn keep_least(&mut self, round: &Self) {
        self.0.resize(round.0.len(), f64::INFINITY);
        self.0.iter_mut().zip(&round.0).for_each(|(best, time)| *best = best.min(*time));
    }

    pub fn total(&self) -> f64 {
        rounded(self.0.iter().sum())
    }

    pub fn max(&self) -> f64 {
        self.quantile(1.0)
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    pub fn quantile(&self, share: f64) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted.get((sorted.len() as f64 * share) as usize).or(sorted.last()).copied().map_or(0.0, rounded)
    }
}

pub fn rounded(time: f64) -> f64 {
    (time * 100.0).round() / 100.0
}
