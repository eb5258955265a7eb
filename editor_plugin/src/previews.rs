//! The editor's previews of particles, sounds, animations and cameras.

use fyroxed_base::Editor;
use fyroxed_base::scene::GameScene;

/// A preview puts its nodes back as they were when it ends, so it must end before an edit or a save.
pub fn leave(editor: &mut Editor) {
    if let Some(scene) = editor.scenes.current_scene_controller_mut().downcast_mut::<GameScene>() {
        if editor.particle_system_control_panel.is_in_preview_mode() {
            editor.particle_system_control_panel.leave_preview_mode(scene, &mut editor.engine);
        }
        if editor.audio_preview_panel.is_in_preview_mode() {
            editor.audio_preview_panel.leave_preview_mode(scene, &mut editor.engine);
        }
    }
    for place in 0..editor.plugins.0.len() {
        if let Some(mut plugin) = editor.plugins.0[place].take() {
            plugin.on_leave_preview_mode(editor);
            editor.plugins.0[place] = Some(plugin);
        }
    }
}

/// The camera's panel panics if the selection changes and still has the camera that it shows.
pub fn leave_camera(editor: &mut Editor) {
    if let Some(scene) = editor.scenes.current_scene_controller_mut().downcast_mut::<GameScene>() {
        editor.camera_control_panel.leave_preview_mode(scene, &mut editor.engine);
    }
}
