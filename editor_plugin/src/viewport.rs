//! Lends the current scene, its camera and its selection to the tool.

use crate::commands;
use crate::interaction_mode::DraggerMode;
use dragger_fyrox::internal::view_of;
use dragger_fyrox::{Change, Context, Dragger, Preferences, Response, SceneIndex, View};
use fyrox::core::TypeUuidProvider;
use fyrox::core::pool::Handle;
use fyrox::engine::GraphicsContext;
use fyrox::gui::widget::WidgetMessage;
use fyrox::scene::Scene;
use fyrox::scene::node::Node;
use fyroxed_base::scene::{GameScene, Selection};
use fyroxed_base::world::selection::GraphSelection;
use fyroxed_base::{Editor, Message};
use std::sync::LazyLock;
use std::time::Instant;

/// What the viewport shows, if it shows a game scene.
pub fn view(editor: &Editor) -> Option<View> {
    let scene = editor.scenes.current_scene_controller_ref().downcast_ref::<GameScene>()?;
    let frame = &editor.engine.user_interfaces.first()[editor.scene_viewer.frame()];
    let camera = &editor.engine.scenes[scene.scene].graph[scene.camera_controller.camera];
    Some(view_of(camera, frame.screen_bounds().size).with_scale_factor(frame.visual_transform()[0].into()))
}

/// The current scene, if it is a game scene.
pub fn scene(editor: &Editor) -> Option<Handle<Scene>> {
    editor.scenes.current_scene_controller_ref().downcast_ref::<GameScene>().map(|scene| scene.scene)
}

/// Gives the viewport the keys.
pub fn focus(editor: &Editor) {
    editor.engine.user_interfaces.first().send(editor.scene_viewer.frame(), WidgetMessage::Focus);
}

/// The same, and makes the dragger the editor's tool.
pub fn take_over(editor: &Editor) {
    focus(editor);
    if !DraggerMode::is_active_tool(editor) {
        editor.message_sender.send(Message::SetInteractionMode(DraggerMode::type_uuid()));
    }
}

/// The selection, if it is one of scene nodes.
pub fn selected_nodes(editor: &Editor) -> &[Handle<Node>] {
    editor.scenes.current_scene_entry_ref().selection.as_graph().map_or(&[], GraphSelection::nodes)
}

/// Sets the selection without an undo step, and returns the old one.
pub fn select(editor: &mut Editor, nodes: Vec<Handle<Node>>) -> Selection {
    set_selection(
        editor,
        if nodes.is_empty() { Selection::new_empty() } else { Selection::new(GraphSelection::from_list(nodes)) },
    )
}

fn set_selection(editor: &mut Editor, selection: Selection) -> Selection {
    let old = std::mem::replace(&mut editor.scenes.current_scene_entry_mut().selection, selection);
    editor.message_sender.send(Message::SelectionChanged { old_selection: old.clone() });
    editor.message_sender.send(Message::ForceSync);
    old
}

/// The wall clock for a person, because an idle editor stops ticking. Simulated time for a test.
pub fn clock(editor: &Editor) -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    match editor.engine.graphics_context {
        GraphicsContext::Initialized(_) => START.elapsed().as_secs_f64(),
        GraphicsContext::Uninitialized(_) => editor.engine.elapsed_time().into(),
    }
}

/// Calls the current scene's tool, and carries its selection and its undo step into the editor.
/// Says whether the tool consumed the call.
pub fn with_tool(
    editor: &mut Editor,
    preferences: &Preferences,
    call: impl FnOnce(&mut Dragger, &mut Context) -> Response,
) -> bool {
    with_tool_and(editor, preferences, commands::commit, call)
}

/// Has layouts follow the editor's latest command, in its undo step.
pub fn follow_command(editor: &mut Editor, preferences: &Preferences) {
    with_tool_and(editor, preferences, commands::append, |dragger, context| {
        let mut response = Response::default();
        response.change = dragger.follow_edits(context);
        response
    });
}

fn with_tool_and(
    editor: &mut Editor,
    preferences: &Preferences,
    commit: fn(&mut Editor, Change, Option<Selection>),
    call: impl FnOnce(&mut Dragger, &mut Context) -> Response,
) -> bool {
    let (Some(view), time, mut selection) = (view(editor), clock(editor), selected_nodes(editor).to_vec()) else {
        return false;
    };
    let entry = editor.scenes.current_scene_entry_mut();
    let (Some(scene), Some(mode)) =
        (entry.controller.downcast_ref::<GameScene>(), entry.interaction_modes.of_type_mut::<DraggerMode>())
    else {
        return false;
    };
    let graph = &mut editor.engine.scenes[scene.scene].graph;
    if mode.dragger.index().root() != scene.scene_content_root {
        (mode.dragger, mode.models) = (Dragger::with_index(SceneIndex::unread(scene.scene_content_root)), None);
    }
    if mode.models.as_ref() != Some(&preferences.models) {
        let models = mode.models.insert(preferences.models.clone());
        mode.dragger.index_mut().set_model_profiles(graph, models, &editor.engine.resource_manager);
    }
    let was_dragging = mode.dragger.is_dragging();
    let response = call(&mut mode.dragger, &mut Context::new(graph, &mut selection, view, preferences, time));
    mode.view = Some(view);
    let (dragging, mut before) = (mode.dragger.is_dragging(), mode.selection_before.take());

    if was_dragging && !dragging && response.change.is_none() {
        if let Some(before) = before.take() {
            set_selection(editor, before);
        }
        // The panels may be showing stamps that are gone.
        editor.message_sender.send(Message::ForceSync);
    } else if selection != selected_nodes(editor) {
        let old = select(editor, selection);
        before.get_or_insert(old);
    }
    match response.change {
        Some(change) => commit(editor, change, before),
        None => {
            let modes = &mut editor.scenes.current_scene_entry_mut().interaction_modes;
            modes.of_type_mut::<DraggerMode>().into_iter().for_each(|mode| mode.selection_before = before.take());
        }
    }
    response.consumed
}

/// The same for a call that may make an undo step, in a scene that shows no preview.
pub fn edit(
    editor: &mut Editor,
    preferences: &Preferences,
    call: impl FnOnce(&mut Dragger, &mut Context) -> Option<Change>,
) {
    crate::previews::leave(editor);
    lend(editor, preferences, call);
}

/// The same without ending previews, of which a stroke is one.
pub fn lend(
    editor: &mut Editor,
    preferences: &Preferences,
    call: impl FnOnce(&mut Dragger, &mut Context) -> Option<Change>,
) {
    with_tool(editor, preferences, |dragger, context| {
        if dragger.index().progress(context.graph).is_some() {
            dragger.index_mut().refresh(context.graph);
        }
        let mut response = Response::default();
        response.change = call(dragger, context);
        response
    });
}
