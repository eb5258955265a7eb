//! A scene stores only the id of each file that it uses. Fyrox finds that again by the file's `.meta`.

use super::SceneFile;
use crate::files::write_atomically;
use fyrox::asset::manager::ResourceManager;
use fyrox::asset::metadata::ResourceMetadata;
use fyrox::core::uuid::Uuid;
use fyrox::scene::Scene;
use std::path::{Path, PathBuf};

const NO_ASSETS_IN: &[&str] = &["target", "node_modules"];

/// Whether a path ends in one of these extensions, in any letter case.
pub fn has_type(path: &Path, types: &[&str]) -> bool {
    path.extension().is_some_and(|extension| types.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// The files in a folder and those beneath it, by name and through links, but for hidden folders and builds.
pub fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries =
        walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_searched);
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

/// Whether a walk takes an entry in. It leaves out hidden folders, and those that builds make.
pub fn is_searched(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name();
    let skipped = name.as_encoded_bytes().starts_with(b".") || NO_ASSETS_IN.iter().any(|skipped| name == *skipped);
    entry.depth() == 0 || !(skipped && entry.file_type().is_dir())
}

/// The folder of the project in which an engine finds resources by their ids.
pub fn asset_folder(resources: &ResourceManager) -> PathBuf {
    let folder = resources.state().resource_registry.lock().directory().map(Path::to_owned).unwrap_or_default();
    resources.resource_io().canonicalize_path(&folder).unwrap_or(folder)
}

/// Why a level could not find a file again, if it is outside the folder of assets. Both paths start from the project.
pub fn outside_the_assets(file: &Path, assets: &Path) -> Option<String> {
    let assets = assets.strip_prefix(".").unwrap_or(assets);
    (!file.starts_with(assets)).then(|| {
        let (file, assets) = (file.display(), assets.display());
        format!("\"{file}\" is outside `{assets}`, so a level would lose it at the next start. Move it into `{assets}`")
    })
}

/// The id in a file's `.meta`.
pub fn stored_id(file: &Path) -> Option<Uuid> {
    let meta = std::fs::read(file.with_added_extension(ResourceMetadata::EXTENSION)).ok()?;
    ron::de::from_bytes::<ResourceMetadata>(&meta).ok().map(|meta| meta.resource_id)
}

/// Sees to it that each file that a scene uses will be found by the id that the scene has for it.
pub fn keep_ids(destination: &SceneFile, scene: &Scene) -> Result<(), String> {
    let resources = &destination.loaders.resources;
    let mut used: Vec<_> = scene
        .collect_used_resources()
        .into_iter()
        .filter_map(|resource| Some((resources.resource_path(&resource)?, resource)))
        .filter(|(path, _)| destination.project.join(path).is_file())
        .collect();
    used.sort_by(|(a, _), (b, _)| a.cmp(b));
    if let Some(problem) = used.iter().find_map(|(path, _)| outside_the_assets(path, destination.assets)) {
        return Err(format!("{problem}, and replace what uses it."));
    }
    for (path, resource) in used {
        let (file, id) = (destination.project.join(&path), resource.resource_uuid());
        match stored_id(&file) {
            Some(stored) if stored == id => {}
            // The engine made an id up, for a file that it met before its `.meta`.
            Some(stored) => {
                resource.lock().uuid = stored;
                let registry = resources.state().resource_registry.clone();
                let mut registry = registry.lock();
                registry.modify().unregister(id);
                registry.modify().register(stored, path);
            }
            None => {
                let meta = format!("(\n    resource_id: \"{id}\",\n)");
                write_atomically(&file.with_added_extension(ResourceMetadata::EXTENSION), meta.as_bytes()).map_err(
                    |error| format!("\"{}\" cannot be given an id: {error}. Make its folder writable.", path.display()),
                )?;
            }
        }
    }
    Ok(())
}
