//! When the index is compared with the scene, and how much of it.

use crate::interaction_mode::DraggerMode;
use crate::viewport;
use dragger_fyrox::Dragger;
use fyrox::asset::event::ResourceEvent;
use fyrox::scene::graph::Graph;
use fyroxed_base::Editor;
use std::sync::mpsc::{Receiver, channel};

/// Previews and reloaded models change the scene with no command, so it watches for those.
#[derive(Default)]
pub struct Upkeep {
    resources: Option<Receiver<ResourceEvent>>,
    is_in_doubt: bool,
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
    let mode = editor.scenes.current_scene_entry_mut().interaction_modes.of_type_mut::<DraggerMode>();
    let is_stale = !is_opening && mode.is_some_and(|mode| std::mem::take(&mut mode.stale));
    move |dragger, graph| match (is_opening, is_stale) {
        (true, _) => dragger.index_mut().refresh_some(graph),
        (_, true) => dragger.index_mut().refresh(graph),
        _ => {}
    }
}
