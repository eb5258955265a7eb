use std::time::{Duration, Instant};

/// A slow measurement stops early, once it has a few samples.
const PATIENCE: Duration = Duration::from_secs(1);
const FEWEST_SAMPLES: usize = 5;

/// Times in microseconds.
#[derive(Default)]
pub struct Samples(Vec<f64>);

impl Samples {
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = std::hint::black_box(work());
        self.0.push(start.elapsed().as_secs_f64() * 1e6);
        result
    }

    pub fn has_enough(&self, began: Instant) -> bool {
        self.0.len() >= FEWEST_SAMPLES && began.elapsed() > PATIENCE
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Keeps whichever round has the lower median. A shared machine has slow spells, and is never too fast.
    pub fn keep_best(&mut self, mut round: Self) {
        if self.0.is_empty() || round.median() < self.median() {
            *self = round;
        }
    }

    pub fn median(&mut self) -> f64 {
        self.quantile(0.5)
    }

    pub fn quantile(&mut self, share: f64) -> f64 {
        self.0.sort_by(f64::total_cmp);
        self.0.get((self.0.len() as f64 * share) as usize).map_or(0.0, |time| (time * 100.0).round() / 100.0)
    }
}
