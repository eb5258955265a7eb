//! How a draft's cells differ from its level's.

use super::{CellChange, CellModel, Cells, PackedIds, PlacedCell};
use crate::level::{Identity, Level};
use glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::atomic::{AtomicU32, Ordering};

/// A host numbers its cells below this.
const FIRST_SPARE: u32 = 1 << 28;

#[derive(Clone, Debug)]
pub struct Overlay<Id> {
    /// The numbers of the level's cells that do not count.
    pub hidden: FxHashSet<u32>,
    pub own: Cells<Id>,
}

impl<Id: Identity> Overlay<Id> {
    pub fn new(ids: PackedIds<Id>) -> Self {
        Self { hidden: FxHashSet::default(), own: Cells::new(ids) }
    }

    pub fn hides(&self, id: Id) -> bool {
        (self.own.ids.address)(id).is_some_and(|address| self.hidden.contains(&address.cell))
    }

    pub fn change<L: Level<Id = Id> + ?Sized>(&mut self, level: &L, layout: Id, changes: &[CellChange]) {
        // Drafts lie on drafts, and no two may use one number.
        static USED: AtomicU32 = AtomicU32::new(0);
        let old = level.cells().into_iter().flat_map(|cells| cells.of(layout));
        let old: FxHashMap<[i64; 2], u32> = old.map(|old| (old.cell.place, old.number)).collect();
        self.hidden.extend(changes.iter().filter_map(|change| old.get(&change.place)));
        for cell in changes.iter().filter_map(|change| change.cell.clone()) {
            let number = FIRST_SPARE + USED.fetch_add(1, Ordering::Relaxed) % FIRST_SPARE;
            let prefab = |model: &CellModel| level.prefab(&model.source).or_else(|| level.prefab(&model.name));
            self.own.insert(PlacedCell::new(self.own.ids, layout, number, cell, DAffine3::IDENTITY, prefab));
        }
    }
}
