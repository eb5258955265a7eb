//! What pulls the scene from under a drag.

use crate::interaction_mode::DraggerMode;
use fyrox::core::TypeUuidProvider;
use fyrox::plugin::PluginContainer;
use fyroxed_base::{Editor, Message};

/// Whether a drag must be cancelled before the editor acts on this message.
pub fn is_interruption(message: &Message, editor: &Editor) -> bool {
    match message {
        Message::SetInteractionMode(mode) => *mode != DraggerMode::type_uuid(),
        Message::SetCurrentScene(scene) => *scene != editor.scenes.current_scene_entry_ref().id,
        Message::DoCommand(_)
        | Message::UndoCurrentSceneCommand
        | Message::RedoCurrentSceneCommand
        | Message::ClearCurrentSceneCommandStack
        | Message::SaveScene { .. }
        | Message::SaveAllScenes
        | Message::SaveSelectionAsPrefab(_)
        | Message::AddScene { .. }
        | Message::AddUiScene { .. }
        | Message::LoadScene(_)
        | Message::CloseScene(_)
        | Message::NewScene
        | Message::NewUiScene
        | Message::Exit { .. }
        | Message::OpenNodeRemovalDialog
        | Message::SwitchMode
        | Message::SwitchToBuildMode { .. } => true,
        _ => false,
    }
}

/// The interruptions that send no message: a modal dialog, and a game about to be hot reloaded.
pub fn is_interrupted(editor: &Editor) -> bool {
    let reloading =
        |plugin: &PluginContainer| matches!(plugin, PluginContainer::Dynamic(plugin) if plugin.is_reload_needed_now());
    editor.engine.user_interfaces.first().top_picking_restriction().is_some()
        || editor.engine.plugins().iter().any(reloading)
}

/// Makes the editor's next undo do nothing. A plugin cannot veto a message, but it can hide the
/// history until the message has passed.
#[derive(Default)]
pub struct UndoGuard {
    hidden_top: Option<usize>,
}

impl UndoGuard {
    pub fn hide_history(&mut self, editor: &mut Editor) {
        self.hidden_top = editor.scenes.current_scene_entry_mut().command_stack.top.take();
    }

    pub fn restore_history(&mut self, editor: &mut Editor) {
        if let Some(top) = self.hidden_top.take() {
            editor.scenes.current_scene_entry_mut().command_stack.top = Some(top);
        }
    }
}

/// Keeps the mouse in the viewport while a copy is in hand. A panel's command would cancel the drag, and then
/// find that its node has gone.
#[derive(Default)]
pub struct PanelGuard {
    is_up: bool,
}

impl PanelGuard {
    pub fn follow(&mut self, is_wanted: bool, is_pressed: bool, editor: &mut Editor) {
        let (frame, ui) = (editor.scene_viewer.frame(), editor.engine.user_interfaces.first_mut());
        if is_wanted {
            ui.capture_mouse(frame);
        } else if self.is_up && !is_pressed && ui.captured_node() == frame {
            ui.release_mouse_capture();
        }
        self.is_up = is_wanted;
    }
}
