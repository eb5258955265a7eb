//! Fyrox empties a scene's file before it has the text to put there, so a crash loses the level.

use dragger_fyrox::internal::write_atomically;
use fyrox::core::uuid::Uuid;
use fyrox::core::visitor::Visitor;
use fyroxed_base::Editor;
use fyroxed_base::scene::GameScene;
use std::error::Error;
use std::path::Path;

/// Does what the editor's own save does, by way of another file. `path` is relative to the project.
pub fn save(editor: &mut Editor, scene: Uuid, path: &Path) -> Result<(), Box<dyn Error>> {
    leave_previews(editor);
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

/// A preview, or a drag, has changed nodes in ways that must not be saved.
fn leave_previews(editor: &mut Editor) {
    if let Some(scene) = editor.scenes.current_scene_controller_mut().downcast_mut::<GameScene>() {
        editor.particle_system_control_panel.leave_preview_mode(scene, &mut editor.engine);
        editor.camera_control_panel.leave_preview_mode(scene, &mut editor.engine);
        editor.audio_preview_panel.leave_preview_mode(scene, &mut editor.engine);
    }
    for place in 0..editor.plugins.0.len() {
        if let Some(mut plugin) = editor.plugins.0[place].take() {
            plugin.on_leave_preview_mode(editor);
            editor.plugins.0[place] = Some(plugin);
        }
    }
}
