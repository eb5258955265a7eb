//! Replacing the selection with the palette's choice, after a question if that would lose something.

use crate::dialog;
use crate::interaction_mode::DraggerMode;
use crate::viewport;
use dragger_fyrox::{Command, Preferences, ToolKind};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::UiNode;
use fyrox::gui::message::UiMessage;
use fyrox::gui::messagebox::{MessageBoxButtons, MessageBoxMessage, MessageBoxResult};
use fyrox::scene::Scene;
use fyrox::scene::node::Node;
use fyroxed_base::Editor;

#[derive(Default)]
pub struct Replacing {
    /// The nodes that were selected before an asset was, which a drag from the browser does first.
    remembered: (Option<Handle<Scene>>, Vec<Handle<Node>>),
    /// A dropped model is on its way into the palette.
    pub awaits_model: bool,
    question: Handle<UiNode>,
}

impl Replacing {
    pub fn follow_selection(&mut self, editor: &Editor) {
        let selection = &editor.scenes.current_scene_entry_ref().selection;
        if selection.is_empty() || selection.as_graph().is_some() {
            self.remembered = (viewport::scene(editor), viewport::selected_nodes(editor).to_vec());
        }
    }

    pub fn ask(&mut self, preferences: &Preferences, editor: &mut Editor) {
        if let (Some(scene), nodes) = &self.remembered
            && viewport::scene(editor) == Some(*scene)
            && viewport::selected_nodes(editor).is_empty()
        {
            let nodes = nodes
                .iter()
                .copied()
                .filter(|&node| editor.engine.scenes[*scene].graph.is_valid_handle(node))
                .collect();
            viewport::select(editor, nodes);
        }
        if DraggerMode::of(editor).is_none_or(|mode| mode.dragger.chosen().is_empty()) {
            return dialog::alert(
                editor,
                "There is nothing to replace it with",
                "Choose a model in the palette first, or drop one from the asset browser on its Replace button.",
            );
        }
        let mut losses = None;
        viewport::edit(editor, preferences, |dragger, context| {
            losses = dragger.losses(context);
            None
        });
        match losses {
            Some(losses) => {
                self.question = dialog::dialog(editor, "Replace", &format!("{losses} Go on?"), MessageBoxButtons::YesNo)
            }
            None => replace(preferences, editor),
        }
    }

    pub fn handle_message(&mut self, message: &UiMessage, preferences: &Preferences, editor: &mut Editor) {
        if let Some(&MessageBoxMessage::Close(answer)) = message.data()
            && message.destination() == self.question
        {
            self.question = Handle::NONE;
            if answer == MessageBoxResult::Yes {
                replace(preferences, editor);
            }
        }
    }
}

fn replace(preferences: &Preferences, editor: &mut Editor) {
    viewport::take_over(editor);
    viewport::edit(editor, preferences, |dragger, context| {
        let command = Command::Replace(dragger.chosen().last()?.clone());
        // Choosing the model took up Place.
        dragger.use_tool(ToolKind::Select, context);
        dragger.run(&command, context)
    });
}
