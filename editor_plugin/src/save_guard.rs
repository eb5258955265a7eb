//! Keeps an editor that lacks a game's plugin from saving over that game's scenes.

use crate::input::swallow;
use crate::panel::alert;
use dragger_fyrox::internal::unknown_types;
use fyrox::core::uuid::Uuid;
use fyrox::engine::ApplicationLoopController;
use fyrox::graph::SceneGraph;
use fyrox::gui::button::ButtonMessage;
use fyrox::gui::message::UiMessage;
use fyrox::gui::text::Text;
use fyroxed_base::plugin::EditorPlugin;
use fyroxed_base::{Editor, Message};
use std::path::{Path, PathBuf};

const REMEDY: &str = "Save under another name, without them, or add the plugin to the game's own editor.";

/// Warns of a scene whose scripts were dropped as it loaded, and refuses every save over its file.
#[derive(Default)]
pub struct SaveGuard {
    /// Files that have just loaded in part.
    partial: Vec<PathBuf>,
    /// A plugin cannot veto a save, but it can hide the scene's id until the message has passed.
    hidden: Option<(Uuid, Uuid)>,
}

fn losses(path: &Path, editor: &Editor) -> Option<String> {
    let count = unknown_types(path, &editor.engine.serialization_context, &editor.engine.dyn_type_constructors);
    (count > 0)
        .then(|| format!("{} has scripts or user data that this editor has no code for ({count}).", path.display()))
}

impl SaveGuard {
    /// With no path, Ctrl+S and Save All ask for a name, and Play does not save.
    fn settle(&mut self, editor: &mut Editor) {
        let hidden = self.hidden.take();
        for entry in &mut editor.scenes.entries {
            entry.id = hidden.filter(|(_, stand_in)| *stand_in == entry.id).map_or(entry.id, |(id, _)| id);
            if let Some(path) = entry.path.take_if(|path| self.partial.contains(path)) {
                self.partial.retain(|other| *other != path);
            }
        }
    }
}

impl EditorPlugin for SaveGuard {
    fn on_message(&mut self, message: &Message, editor: &mut Editor) {
        self.settle(editor);
        match message {
            Message::AddScene { path, .. } => {
                if let Some(losses) = losses(path, editor) {
                    self.partial.push(path.clone());
                    alert(editor, "Opened read-only", &format!("{losses} The file will not be overwritten. {REMEDY}"));
                }
            }
            Message::SaveScene { id, path } => {
                if let (Some(losses), Some(entry)) = (losses(path, editor), editor.scenes.entry_by_scene_id_mut(*id)) {
                    entry.id = self.hidden.insert((*id, Uuid::new_v4())).1;
                    alert(editor, "Not saved", &format!("{losses} {REMEDY}"));
                }
            }
            _ => {}
        }
    }

    fn on_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        self.settle(editor);
    }

    fn on_post_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        self.settle(editor);
    }

    /// The asset browser's resave button writes every scene of the project. It has no name, only a tooltip.
    fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) {
        self.settle(editor);
        let ui = editor.engine.user_interfaces.first();
        let resaves = || {
            let tooltip = ui.try_get_node(message.destination()).ok()?.tooltip()?.handle();
            ui.traverse_iter(tooltip)
                .find(|(_, node)| node.cast::<Text>().is_some_and(|text| text.text().starts_with("Resave All")))
        };
        if matches!(message.data(), Some(ButtonMessage::Click)) && resaves().is_some() {
            swallow(message, editor);
            alert(
                editor,
                "Not saved",
                "Resaving would drop any scripts that this editor has no code for. Do it in the game's own editor.",
            );
        }
    }
}
