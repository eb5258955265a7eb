//! Keeps large groups folded in the editor's World Viewer.

use crate::interaction_mode::DraggerMode;
use crate::viewport;
use dragger_fyrox::Change;
use dragger_fyrox::core::Level;
use fyrox::graph::SceneGraph;
use fyrox::gui::message::UiMessage;
use fyrox::gui::tree::{TreeExpansionStrategy, TreeMessage};
use fyroxed_base::Editor;
use fyroxed_base::world::item::SceneItem;

/// A stroke's group would otherwise open with all that is in it.
pub fn fold_new_nodes(change: &Change, editor: &mut Editor) {
    let Some(path) = editor.scenes.current_scene_entry_ref().path.clone().filter(|_| change.added().next().is_some())
    else {
        return;
    };
    let infos = &mut editor.settings.scene_settings.entry(path).or_default().node_infos;
    change.added().for_each(|node| infos.entry(node.into()).or_default().is_expanded = false);
}

/// The editor unfolds whatever is selected. This folds a layout again.
pub fn keep_folded(message: &UiMessage, editor: &Editor) -> Option<()> {
    let TreeMessage::Expand { expand: true, expansion_strategy: TreeExpansionStrategy::RecursiveAncestors } =
        message.data()?
    else {
        return None;
    };
    let (ui, graph) = (editor.engine.user_interfaces.first(), &editor.engine.scenes[viewport::scene(editor)?].graph);
    let node = ui.try_get_of_type::<SceneItem>(message.destination()).ok()?.entity_handle.into();
    let is_a_layout = DraggerMode::of(editor)?.dragger.index().targets(graph).layout_of(node) == Some(node);
    let fold = TreeMessage::Expand { expand: false, expansion_strategy: TreeExpansionStrategy::Direct };
    (is_a_layout && viewport::selected_nodes(editor).contains(&node)).then(|| ui.send(message.destination(), fold))
}
