//! Stands between `dragger edit` and the files that it saves.

use crate::input::swallow;
use crate::panel::alert;
use crate::safe_save;
use dragger_fyrox::internal::unknown_types;
use fyrox::core::make_relative_path;
use fyrox::core::uuid::Uuid;
use fyrox::engine::ApplicationLoopController;
use fyrox::graph::SceneGraph;
use fyrox::gui::button::ButtonMessage;
use fyrox::gui::message::UiMessage;
use fyrox::gui::text::Text;
use fyroxed_base::plugin::EditorPlugin;
use fyroxed_base::scene::Selection;
use fyroxed_base::{Editor, Message, Mode};
use std::path::{Path, PathBuf};

const REMEDY: &str = "Save under another name, without them, or add the plugin to the game's own editor.";

/// Warns of a scene whose scripts were dropped as it loaded, and refuses every save over its file. Other
/// saves it makes atomic.
#[derive(Default)]
pub struct SaveGuard {
    /// Files that have just loaded in part.
    partial: Vec<PathBuf>,
    hidden: Option<Hidden>,
    /// The editor is between `on_update` and its messages, which is when a build ends and Play saves.
    may_play: bool,
}

/// A plugin cannot veto a save, but it can hide what is to be saved until the message has passed.
enum Hidden {
    Scene { id: Uuid, stand_in: Uuid, path: Option<PathBuf> },
    Selection(Selection),
}

fn losses(path: &Path, editor: &Editor) -> Option<String> {
    let count = unknown_types(path, &editor.engine.serialization_context, &editor.engine.dyn_type_constructors);
    (count > 0)
        .then(|| format!("{} has scripts or user data that this editor has no code for ({count}).", path.display()))
}

impl SaveGuard {
    /// With no path, Ctrl+S and Save All ask for a name, and Play does not save.
    fn settle(&mut self, editor: &mut Editor) {
        match self.hidden.take() {
            Some(Hidden::Scene { id, stand_in, path }) => {
                if let Some(entry) = editor.scenes.entry_by_scene_id_mut(stand_in) {
                    (entry.id, entry.path) = (id, path);
                }
            }
            Some(Hidden::Selection(selection)) => editor.scenes.current_scene_entry_mut().selection = selection,
            None => {}
        }
        for entry in &mut editor.scenes.entries {
            if let Some(path) = entry.path.take_if(|path| self.partial.contains(path)) {
                self.partial.retain(|other| *other != path);
            }
        }
    }

    fn save(&mut self, id: Uuid, path: &Path, editor: &mut Editor) {
        // The editor reports a path outside the project by itself.
        let Ok(path) = make_relative_path(path) else { return };
        let outcome = match losses(&path, editor) {
            Some(losses) => Err(format!("{losses} {REMEDY}")),
            None => safe_save::save(editor, id, &path).map_err(|error| {
                format!("{} cannot be written: {error}. It is as it was. Save somewhere else.", path.display())
            }),
        };
        // The editor closes any other scene that has this path, and its unsaved work with it.
        for other in editor.scenes.entries.iter_mut().filter(|entry| entry.id != id) {
            other.has_unsaved_changes |= other.path.take_if(|own| *own == path).is_some();
        }
        if let Some(entry) = editor.scenes.entry_by_scene_id_mut(id) {
            // Under a stand-in it would be such a scene itself.
            let (old, stand_in) = (entry.path.take(), Uuid::new_v4());
            self.hidden = Some(Hidden::Scene { id, stand_in, path: if outcome.is_ok() { Some(path) } else { old } });
            entry.id = stand_in;
        }
        outcome.err().into_iter().for_each(|problem| alert(editor, "Not saved", &problem));
    }
}

impl EditorPlugin for SaveGuard {
    fn on_message(&mut self, message: &Message, editor: &mut Editor) {
        self.settle(editor);
        self.may_play = false;
        match message {
            Message::AddScene { path, .. } => {
                if let Some(losses) = losses(path, editor) {
                    self.partial.push(path.clone());
                    alert(editor, "Opened read-only", &format!("{losses} The file will not be overwritten. {REMEDY}"));
                }
            }
            Message::SaveScene { id, path } => self.save(*id, path, editor),
            Message::SaveSelectionAsPrefab(path) => {
                if let Some(losses) = losses(path, editor) {
                    let selection = &mut editor.scenes.current_scene_entry_mut().selection;
                    self.hidden = Some(Hidden::Selection(std::mem::replace(selection, Selection::new_empty())));
                    alert(editor, "Not saved", &format!("{losses} Save the prefab under another name."));
                }
            }
            _ => {}
        }
    }

    /// The editor's save ends with a sync, which would take the stand-in for another scene and switch tabs.
    fn on_sync_to_model(&mut self, editor: &mut Editor) {
        self.settle(editor);
    }

    /// Play's save sends no message, but leaves the previews just before it looks the scene up.
    fn on_leave_preview_mode(&mut self, editor: &mut Editor) {
        let entry = editor.scenes.current_scene_entry_ref();
        if std::mem::take(&mut self.may_play)
            && matches!(editor.mode, Mode::Build { play_after_build: true, .. })
            && let Some(path) = entry.path.clone()
        {
            self.save(entry.id, &path, editor);
        }
    }

    fn on_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        self.settle(editor);
        self.may_play = true;
    }

    fn on_post_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        self.settle(editor);
    }

    /// The asset browser's resave button writes every scene of the project. It has no name, only a tooltip.
    fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) {
        self.settle(editor);
        self.may_play = false;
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
