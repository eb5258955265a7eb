//! How a layout names a model, so that it needs no palette and outlasts a move of the file.

use crate::scene::catalogue::CatalogueEntry;
use dragger_core::Profile;
use fyrox::core::uuid::Uuid;
use fyrox::resource::model::ModelResource;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Source {
    model: Uuid,
    /// The entry's name, which helps to tell what a prefab is.
    name: String,
    scale: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    profile: Option<Profile>,
}

/// A model that is no file has no lasting name.
pub fn of(entry: &CatalogueEntry) -> Option<String> {
    let profile = (entry.profile != Profile::default()).then_some(entry.profile);
    let source = Source { model: entry.prefab.resource_uuid(), name: title(&entry.name), scale: entry.scale, profile };
    ron::to_string(&source).ok().filter(|_| entry.prefab.kind().is_external())
}

/// What instances are called, given a name of this kind or an entry's own.
pub fn title(name: &str) -> String {
    ron::from_str::<Source>(name).map_or_else(|_| name.to_owned(), |source| source.name)
}

/// The entry that such a name stands for. `find` gives the model that has an id.
pub fn entry(name: &str, find: impl FnOnce(Uuid) -> Option<ModelResource>) -> Option<CatalogueEntry> {
    let Source { model, scale, profile, .. } = ron::from_str(name).ok()?;
    let prefab = find(model).filter(|_| CatalogueEntry::SCALES.contains(&scale))?;
    Some(CatalogueEntry { scale, profile: profile.unwrap_or_default(), ..CatalogueEntry::new(name, prefab) })
}
