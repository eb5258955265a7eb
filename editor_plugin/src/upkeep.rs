//! When the index is compared with the scene, and how much of it.

use crate::interaction_mode::DraggerMode;
use crate::viewport;
use dragger_fyrox::{Dragger, Preferences};
use fyrox::asset::event::ResourceEvent;
use fyrox::scene::graph::Graph;
use fyroxed_base::{Editor, Message};
use std::sync::mpsc::{Receiver, channel};

/// Previews and reloaded models change the scene with no command, so it watches for those.
#[derive(Default)]
pub struct Upkeep {
    resources: Option<Receiver<ResourceEvent>>,
    is_in_doubt: bool,
    /// The latest thing that happened to the scene is one of the editor's own commands.
    has_command: bool,
}

impl Upkeep {
    /// Call it in each frame.
    pub fn watch(&mut self, editor: &mut Editor) {
        let events = self.resources.get_or_insert_with(|| {
            let (sender, events) = channel();
            editor.engine.resource_manager.state().event_broadcaster.add(sender);
            events
        });
        let reloads = events.try_iter().filter(|event| matches!(event, ResourceEvent::Reloaded(_))).count();
        // A camera on the move counts as a preview too.
        let previews = editor.is_in_preview_mode() && !editor.scenes.current_scene_controller_ref().is_interacting();
        self.is_in_doubt |= reloads > 0 || previews;
    }

    /// Call it with each of the editor's messages.
    pub fn hear(&mut self, message: &Message) {
        match message {
            Message::DoCommand(_) => self.has_command = true,
            Message::UndoCurrentSceneCommand | Message::RedoCurrentSceneCommand | Message::SetCurrentScene(_) => {
                self.has_command = false
            }
            _ => {}
        }
    }

    /// Has layouts follow such a command, whichever of the editor's tools is in use.
    pub fn follow_command(&mut self, preferences: &Preferences, editor: &mut Editor) {
        let is_idle = DraggerMode::of(editor).is_some_and(|mode| !mode.dragger.is_active());
        if std::mem::take(&mut self.has_command) && is_idle && !is_opening(editor) {
            viewport::follow_command(editor, preferences);
            take_staleness(editor);
        }
    }

    /// Whether a press must first compare the whole scene. With no cause for doubt, the tool compares only a slice.
    pub fn take_doubt(&mut self, editor: &Editor) -> bool {
        let is_stale = DraggerMode::of(editor).is_some_and(|mode| mode.stale);
        std::mem::take(&mut self.is_in_doubt) || is_stale || is_opening(editor)
    }
}

/// Whether the current scene's index has yet to read all of it.
pub fn is_opening(editor: &Editor) -> bool {
    let graph = viewport::scene(editor).map(|scene| &editor.engine.scenes[scene].graph);
    DraggerMode::of(editor).zip(graph).is_some_and(|(mode, graph)| mode.dragger.index().progress(graph).is_some())
}

/// What a frame does first: it reads on in a level that is opening, or else catches up with the commands.
pub fn in_each_frame(editor: &mut Editor) -> impl FnOnce(&mut Dragger, &Graph) + use<> {
    let is_opening = is_opening(editor);
    let is_stale = !is_opening && take_staleness(editor);
    move |dragger, graph| match (is_opening, is_stale) {
        (true, _) => dragger.index_mut().refresh_some(graph),
        (_, true) => dragger.index_mut().refresh(graph),
        _ => {}
    }
}

/// Keeps the current scene's batches in step with it.
pub fn draw_batches(editor: &mut Editor) {
    let scene = viewport::scene(editor);
    let mode = editor.scenes.current_scene_entry_mut().interaction_modes.of_type_mut::<DraggerMode>();
    if let Some((mode, scene)) = mode.zip(scene) {
        mode.batches.update(&mut editor.engine.scenes[scene].graph);
    }
}

fn take_staleness(editor: &mut Editor) -> bool {
    let mode = editor.scenes.current_scene_entry_mut().interaction_modes.of_type_mut::<DraggerMode>();
    mode.is_some_and(|mode| std::mem::take(&mut mode.stale))
}
