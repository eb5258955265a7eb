//! Saves the editor's levels and prefabs through [`SceneFile`].

use crate::previews;
use dragger_fyrox::FileError;
use dragger_fyrox::internal::{Loaders, SceneFile, SceneKind, asset_folder, has_type, unknown_types, write_atomically};
use fyrox::core::futures::executor::block_on;
use fyrox::core::make_relative_path;
use fyrox::core::uuid::Uuid;
use fyrox::core::visitor::Visitor;
use fyrox::scene::{Scene, SceneLoader};
use fyroxed_base::Editor;
use fyroxed_base::scene::GameScene;
use std::error::Error;
use std::path::Path;

/// A copy of an open level, without the editor's own nodes. `None` if it is a user interface.
pub fn copy_of_level(editor: &mut Editor, id: Uuid) -> Option<Scene> {
    previews::leave_camera(editor);
    previews::leave(editor);
    let level = editor.scenes.entry_by_scene_id(id)?.controller.downcast_ref::<GameScene>()?;
    Some(level.make_purified_scene(&mut editor.engine))
}

/// Writes a scene into the project, and tells the engine of the file.
pub fn write_scene(editor: &Editor, scene: Scene, kind: SceneKind, path: &Path) -> Result<(), FileError> {
    let (loaders, resources) = (Loaders::of(&editor.engine), &editor.engine.resource_manager);
    let levels = editor.scenes.iter().filter_map(|entry| entry.controller.downcast_ref::<GameScene>());
    let open = levels.map(|level| &editor.engine.scenes[level.scene].graph).collect();
    let assets = asset_folder(resources);
    SceneFile { kind, project: Path::new("."), path, assets: &assets, open, loaders: &loaders }.write(scene)?;

    let Some(path) = make_relative_path(path).ok().filter(|path| resources.is_path_in_registry(path)) else {
        return Ok(());
    };
    // The asset browser lists only what the registry knows.
    let registry = resources.state().resource_registry.clone();
    if registry.lock().modify().read_metadata(path.clone()).is_err() {
        let id = registry.lock().path_to_uuid(&path).unwrap_or_else(Uuid::new_v4);
        _ = registry.lock().modify().write_metadata(id, path.clone());
    }
    // It may be a prefab of a level that is open.
    resources.state().try_reload_resource_from_path(&path);
    Ok(())
}

/// Does what the editor's own save does. `path` is relative to the project.
pub fn save_tab(editor: &mut Editor, id: Uuid, path: &Path) -> Result<(), FileError> {
    let is_own = editor.scenes.entry_by_scene_id(id).is_some_and(|entry| entry.path.as_deref() == Some(path));
    match copy_of_level(editor, id) {
        Some(level) => write_scene(editor, level, if is_own { SceneKind::OwnLevel } else { SceneKind::Level }, path)?,
        None => save_interface(editor, id, path).map_err(|error| FileError::new(path, error.to_string()))?,
    }
    editor.scenes.entry_by_scene_id_mut(id).into_iter().for_each(|entry| entry.has_unsaved_changes = false);
    if !editor.settings.recent.scenes.iter().any(|recent| recent == path) {
        editor.settings.recent.scenes.push(path.to_owned());
        editor.menu.file_menu.update_recent_files_list(editor.engine.user_interfaces.first_mut(), &editor.settings);
    }
    Ok(())
}

/// Loads and saves every file of Fyrox's own formats, as the asset browser's button does. Returns what was left alone.
pub fn resave_all(editor: &Editor) -> Vec<FileError> {
    let paths = editor.engine.resource_manager.state().collect_native_resources();
    let failures = paths.iter().filter_map(|path| Some(FileError::new(path, resave(editor, path).err()?.to_string())));
    failures.collect()
}

fn resave(editor: &Editor, path: &Path) -> Result<(), Box<dyn Error>> {
    let Loaders { resources, serialization, dyn_types } = Loaders::of(&editor.engine);
    if !has_type(path, &["rgs"]) {
        check_types(editor, path)?;
        let resource = block_on(resources.request_untyped(path)).map_err(|error| error.to_string())?;
        return resource.save(path);
    }
    let io = resources.resource_io();
    let (loader, _) = block_on(SceneLoader::from_file(path, &*io, serialization, dyn_types, resources))?;
    Ok(write_scene(editor, block_on(loader.finish()), SceneKind::OwnLevel, path).map_err(|error| error.message)?)
}

/// Only Fyrox can write a user interface, so it writes a draft.
fn save_interface(editor: &mut Editor, id: Uuid, path: &Path) -> Result<(), Box<dyn Error>> {
    check_types(editor, path)?;
    let entry = editor.scenes.entry_by_scene_id_mut(id).ok_or("The scene has been closed.")?;
    let folder = tempfile::tempdir()?;
    let draft = folder.path().join("draft").with_extension(path.extension().unwrap_or_default());
    entry.controller.save(&draft, &editor.settings, &mut editor.engine)?;
    // Fyrox does not notice a full disk.
    let bytes = std::fs::read(&draft)?;
    Visitor::load_from_memory(&bytes)?;
    Ok(write_atomically(path, &bytes)?)
}

fn check_types(editor: &Editor, path: &Path) -> Result<(), String> {
    match unknown_types(path, &Loaders::of(&editor.engine)) {
        0 => Ok(()),
        count => {
            Err(format!("It has user data that this editor has no code for ({count}). Use the game's own editor."))
        }
    }
}
