//! Fyrox empties a scene's file before it has the text to put there, so a crash loses the level.

use crate::previews;
use dragger_fyrox::internal::write_atomically;
use fyrox::core::uuid::Uuid;
use fyrox::core::visitor::Visitor;
use fyroxed_base::Editor;
use std::error::Error;
use std::path::Path;

/// Does what the editor's own save does, by way of another file. `path` is relative to the project.
pub fn save(editor: &mut Editor, scene: Uuid, path: &Path) -> Result<(), Box<dyn Error>> {
    previews::leave_camera(editor);
    previews::leave(editor);
    let entry = editor.scenes.entry_by_scene_id_mut(scene).ok_or("The scene has been closed")?;
    let folder = tempfile::tempdir()?;
    let draft = folder.path().join("draft").with_extension(path.extension().unwrap_or_default());
    entry.controller.save(&draft, &editor.settings, &mut editor.engine)?;
    // Fyrox does not notice a full disk.
    let bytes = std::fs::read(&draft)?;
    Visitor::load_from_memory(&bytes)?;
    write_atomically(path, &bytes)?;
    entry.has_unsaved_changes = false;

    let ui = editor.engine.user_interfaces.first_mut();
    if !editor.settings.recent.scenes.iter().any(|recent| recent == path) {
        editor.settings.recent.scenes.push(path.to_owned());
        editor.menu.file_menu.update_recent_files_list(ui, &editor.settings);
    }
    // The scene may be a prefab of another that is open.
    editor.engine.resource_manager.state().try_reload_resource_from_path(path);
    Ok(())
}
