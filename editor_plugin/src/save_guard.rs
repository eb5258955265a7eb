//! Takes every save of a level or a prefab away from the stock editor, which empties a file before it writes it.

use crate::dialog::alert;
use crate::input::swallow;
use crate::{saving, viewport};
use dragger_fyrox::FileError;
use dragger_fyrox::internal::{Loaders, SceneKind, point, roots_of, scene_of, unknown_types};
use fyrox::core::log::Log;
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

const NOT_SAVED: &str = "Not saved";

/// It is a plugin of its own, after all others, so that they see a scene before it is hidden.
#[derive(Default)]
pub struct SaveGuard {
    /// Files that have just loaded in part.
    partial: Vec<PathBuf>,
    hidden: Option<Hidden>,
    refused: Option<Refusal>,
    /// The editor is between `on_update` and its messages, which is when a build ends and Play saves.
    may_play: bool,
}

/// A plugin cannot veto a save, but it can hide what is to be saved until the message has passed.
enum Hidden {
    Scene { id: Uuid, stand_in: Uuid, path: Option<PathBuf> },
    Selection(Selection),
}

/// A save that has just been refused.
struct Refusal {
    scene: Uuid,
    /// The other tab that has the file open, and gets its path back.
    displaced: Option<Uuid>,
    path: PathBuf,
}

/// "Save and close" queues both at once, and the work must outlast a save that is refused.
fn keep_open(scene: Uuid, editor: &Editor) {
    let queued: Vec<Message> = editor.message_receiver.try_iter().collect();
    for message in queued {
        match message {
            Message::CloseScene(other) if other == scene => {}
            Message::Exit { .. } => {}
            _ => editor.message_sender.send(message),
        }
    }
}

/// The outliner's Save as Prefab, which keeps the selection's place in its parent.
fn save_selection(path: &Path, editor: &Editor) -> Result<(), FileError> {
    let nothing = || FileError::new(path, "No node is selected. Select what the prefab is to hold.");
    let graph = &editor.engine.scenes[viewport::scene(editor).ok_or_else(nothing)?].graph;
    let roots = roots_of(graph, graph.get_root(), viewport::selected_nodes(editor));
    let origin = point(graph[graph[*roots.first().ok_or_else(nothing)?].parent()].global_position());
    let prefab = scene_of(graph, &roots, origin, &path.file_stem().unwrap_or_default().to_string_lossy());
    saving::write_scene(editor, prefab, SceneKind::Prefab, path)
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
        if let Some(Refusal { scene, displaced, path }) = self.refused.take() {
            keep_open(scene, editor);
            if let Some(entry) = displaced.and_then(|id| editor.scenes.entry_by_scene_id_mut(id)) {
                entry.path = Some(path);
            }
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
        let outcome = saving::save_tab(editor, id, &path);
        // The editor closes any other scene that has this path, and its unsaved work with it.
        let mut displaced = None;
        for other in editor.scenes.entries.iter_mut().filter(|entry| entry.id != id) {
            if other.path.take_if(|own| *own == path).is_some() {
                other.has_unsaved_changes |= outcome.is_ok();
                displaced = Some(other.id).filter(|_| outcome.is_err());
            }
        }
        if let Some(entry) = editor.scenes.entry_by_scene_id_mut(id) {
            // Under a stand-in it would be such a scene itself.
            let (old, stand_in) = (entry.path.take(), Uuid::new_v4());
            self.hidden =
                Some(Hidden::Scene { id, stand_in, path: if outcome.is_ok() { Some(path.clone()) } else { old } });
            entry.id = stand_in;
        }
        match outcome {
            Ok(()) => Log::info(format!("Saved {}", path.display())),
            Err(error) => {
                self.refused = Some(Refusal { scene: id, displaced, path });
                alert(editor, NOT_SAVED, &error.to_string());
            }
        }
    }
}

impl EditorPlugin for SaveGuard {
    fn on_message(&mut self, message: &Message, editor: &mut Editor) {
        self.settle(editor);
        self.may_play = false;
        match message {
            Message::AddScene { path, .. } => {
                let count = unknown_types(path, &Loaders::of(&editor.engine));
                if count > 0 {
                    self.partial.push(path.clone());
                    let text = format!(
                        "{} has scripts or user data that this editor has no code for ({count}). The file will not be \
                         overwritten. Save under another name, without them, or add the plugin to the game's own editor.",
                        path.display()
                    );
                    alert(editor, "Opened read-only", &text);
                }
            }
            Message::SaveScene { id, path } => self.save(*id, path, editor),
            Message::SaveSelectionAsPrefab(path) => {
                match save_selection(path, editor) {
                    Ok(()) => Log::info(format!("Saved {}", path.display())),
                    Err(error) => alert(editor, NOT_SAVED, &error.to_string()),
                }
                let selection = &mut editor.scenes.current_scene_entry_mut().selection;
                self.hidden = Some(Hidden::Selection(std::mem::replace(selection, Selection::new_empty())));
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
            let failures: Vec<String> = saving::resave_all(editor).iter().map(FileError::to_string).collect();
            if let Some(first) = failures.first() {
                failures.iter().skip(1).for_each(Log::err);
                alert(editor, NOT_SAVED, &format!("Files left as they were: {}. {first}", failures.len()));
            }
        }
    }
}
