//! The preferences name models by their paths, and Fyrox does not say when a file moves.

use dragger_fyrox::internal::follow_move;
use dragger_fyrox::{PaletteEntry, Preferences};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::uuid::Uuid;
use fyrox::fxhash::FxHashMap;
use std::path::{Path, PathBuf};

/// Where each asset was last seen. One that has gone is kept, because a move can come as a removal and an arrival.
#[derive(Default)]
pub struct MovedAssets(FxHashMap<Uuid, PathBuf>);

impl MovedAssets {
    /// New preferences, if assets have been moved or renamed since the last call.
    pub fn follow(&mut self, preferences: &Preferences, resources: &ResourceManager) -> Option<Preferences> {
        let registry = resources.state().resource_registry.clone();
        let mut edited: Option<Preferences> = None;
        for (id, path) in registry.lock().inner() {
            if self.0.get(id).is_some_and(|known| known.as_os_str() == path.as_os_str()) {
                continue;
            }
            // A file that was copied with its `.meta` has the same id, and is no move.
            if let Some(old) = self.0.insert(*id, path.clone()).filter(|old| !old.exists()) {
                rename(edited.get_or_insert_with(|| preferences.clone()), &old, path);
            }
        }
        edited
    }
}

fn rename(preferences: &mut Preferences, from: &Path, to: &Path) {
    let entries = preferences.palettes.iter_mut().flat_map(|palette| &mut palette.entries);
    for entry in entries.filter(|entry| Path::new(&entry.model) == from) {
        entry.model = PaletteEntry::new(&to.to_string_lossy()).model;
    }
    follow_move(&mut preferences.models, from, to);
}
