//! The ground beneath a path's joints. Dividing a path asks about the same points again and again.

use glam::DVec3;
use rustc_hash::FxHashMap;

/// It keeps only what the last two moves of a drag have asked, so that it stays small enough to be quick.
#[derive(Default)]
pub struct Grounds {
    this_move: FxHashMap<u64, DVec3>,
    last_move: FxHashMap<u64, DVec3>,
}

impl Grounds {
    pub fn get(&mut self, key: u64, find: impl FnOnce() -> DVec3) -> DVec3 {
        *self.this_move.entry(key).or_insert_with(|| self.last_move.get(&key).copied().unwrap_or_else(find))
    }

    pub fn next_move(&mut self) {
        std::mem::swap(&mut self.this_move, &mut self.last_move);
        self.this_move.clear();
    }
}
