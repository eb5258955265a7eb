//! Keeps large groups folded in the editor's World Viewer.

use crate::interaction_mode::DraggerMode;
use crate::viewport;
use dragger_fyrox::core::Level;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::UiNode;
use fyrox::gui::message::UiMessage;
use fyrox::gui::tree::{TreeExpansionStrategy, TreeMessage};
use fyroxed_base::Editor;
use fyroxed_base::world::item::SceneItem;

/// The editor unfolds whatever is selected. This folds a layout again.
#[derive(Default)]
pub struct Refolder {
    /// It waits for the next frame. A tree that has two such messages under way passes them to and fro for ever.
    unfolded: Option<Handle<UiNode>>,
}

impl Refolder {
    pub fn hear(&mut self, message: &UiMessage, editor: &Editor) {
        self.unfolded = self.unfolded.or_else(|| unfolded_layout(message, editor));
    }

    pub fn update(&mut self, editor: &Editor) {
        if let Some(item) = self.unfolded.take() {
            let fold = TreeMessage::Expand { expand: false, expansion_strategy: TreeExpansionStrategy::Direct };
            editor.engine.user_interfaces.first().send(item, fold);
        }
    }
}

/// The item of a selected layout that was folded, if the message unfolds it to show the selection.
fn unfolded_layout(message: &UiMessage, editor: &Editor) -> Option<Handle<UiNode>> {
    let TreeMessage::Expand { expand: true, expansion_strategy: TreeExpansionStrategy::RecursiveAncestors } =
        message.data()?
    else {
        return None;
    };
    let (ui, graph) = (editor.engine.user_interfaces.first(), &editor.engine.scenes[viewport::scene(editor)?].graph);
    let item = ui.try_get_of_type::<SceneItem>(message.destination()).ok()?;
    let (node, was_folded) = (item.entity_handle.into(), !ui[item.tree.panel].visibility());
    let is_a_layout = DraggerMode::of(editor)?.dragger.index().targets(graph).layout_of(node) == Some(node);
    (was_folded && is_a_layout && viewport::selected_nodes(editor).contains(&node)).then(|| message.destination())
}
