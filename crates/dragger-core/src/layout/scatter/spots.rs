//! Things at points of a plane, in a grid that finds those near another.

use super::coverage::{grown, squares};
use glam::{DVec2, I64Vec2};
use rustc_hash::FxHashMap;

pub struct Spots<T> {
    size: f64,
    squares: FxHashMap<I64Vec2, Vec<(DVec2, T)>>,
}

impl<T> Spots<T> {
    /// For questions about distances of about this size.
    pub fn new(size: f64) -> Self {
        Self { size: 2.0 * size.max(1e-3), squares: FxHashMap::default() }
    }

    pub fn add(&mut self, at: DVec2, thing: T) {
        self.squares.entry((at / self.size).floor().as_i64vec2()).or_default().push((at, thing));
    }

    /// Whether `test` admits any that is within some metres of a point. It is told how far each is.
    pub fn any(&self, at: DVec2, metres: f64, mut test: impl FnMut(&T, f64) -> bool) -> bool {
        let is_found = |(other, thing): &(DVec2, T)| {
            let squared = other.distance_squared(at);
            squared <= metres * metres && test(thing, squared.sqrt())
        };
        if (2.0 * metres / self.size).powi(2) >= self.squares.len() as f64 {
            return self.squares.values().flatten().any(is_found);
        }
        squares(grown([at; 2], metres), self.size)
            .filter_map(|square| self.squares.get(&square))
            .flatten()
            .any(is_found)
    }
}
