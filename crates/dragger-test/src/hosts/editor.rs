//! The real editor as a host.

use super::rig::{FURTHEST_ZOOM, Rig, ZOOM_SPEED};
use super::{JobQueue, RunningHost, Setup, Window};
use crate::error::Error;
use crate::format::{Camera, Scenario};
use dragger_editor::DraggerPlugin;
use dragger_editor::internal::{copy_of_level, select, selected_nodes, undo_depth, view};
use dragger_fyrox::internal::Loaders;
use dragger_fyrox::internal::{pixel, vector2};
use dragger_fyrox::{Catalogue, Change, Context, Dragger, Preferences, View};
use fyrox::core::algebra::Vector2;
use fyrox::core::pool::Handle;
use fyrox::engine::{ApplicationLoopController, GraphicsContext};
use fyrox::graph::SceneGraph;
use fyrox::gui::dock::config::{TileContentDescriptor, TileDescriptor};
use fyrox::gui::image::Image;
use fyrox::gui::message::OsEvent;
use fyrox::gui::widget::WidgetMessage;
use fyrox::gui::{HorizontalAlignment, UiContainer, VerticalAlignment};
use fyrox::scene::Scene;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use fyroxed_base::plugin::EditorPlugin;
use fyroxed_base::scene::commands::ChangeSelectionCommand;
use fyroxed_base::scene::{GameScene, Selection};
use fyroxed_base::settings::Settings;
use fyroxed_base::world::selection::GraphSelection;
use fyroxed_base::{Editor, Message, StartupData};
use glam::DVec2;
use std::path::Path;

/// The menu, the title, the toolbars and the tabs round the viewport, with some to spare.
const CHROME: DVec2 = DVec2::new(40.0, 150.0);
/// In a smaller window, the toolbars wrap and leave the viewport no room.
const SMALLEST_VIEWPORT: DVec2 = DVec2::new(640.0, 360.0);

pub fn run(setup: Setup, jobs: JobQueue) -> Result<(), Error> {
    let event_loop = setup.event_loop()?;
    let (viewport, needs_window) = (DVec2::from(setup.scenario.viewport), event_loop.is_some());
    let is_shared = setup.window == Window::Shared;
    // The stock layout gives the viewport under half of the width and three quarters of the height.
    let room = viewport.max(SMALLEST_VIEWPORT) + CHROME;
    let size = vector2(if needs_window { room } else { room / DVec2::new(0.48, 0.72) });
    let startup = StartupData { working_directory: Default::default(), scenes: Vec::new(), named_objects: false };
    let mut editor =
        Editor::new_with_settings(Some(startup), if is_shared { first_settings(false) } else { settings(size) });
    if !is_shared {
        super::load_from_sandbox(&editor.engine.resource_manager);
        lay_out(&mut editor, vector2(viewport), needs_window);
    }
    if let GraphicsContext::Uninitialized(params) = &mut editor.engine.graphics_context {
        params.window_attributes.visible = setup.window >= Window::Shown;
        params.vsync &= params.window_attributes.visible;
    }

    setup.game_plugins.into_iter().for_each(|plugin| plugin.add_to_editor(&mut editor));
    if is_shared {
        editor.add_editor_plugin(DraggerPlugin::default());
    } else if setup.dragger {
        editor.add_editor_plugin(DraggerPlugin::with_preferences(setup.scenario.preferences.clone()));
    }
    editor.plugins.0.extend(setup.editor_plugins.into_iter().map(Some));
    editor.add_editor_plugin(Conductor {
        jobs,
        state: State { viewport, focused: true, needs_window, window: setup.window },
    });
    match event_loop {
        Some(event_loop) => editor.run(event_loop),
        None => editor.run_headless(),
    }
    Ok(())
}

/// For a project that has no editor settings yet. The stock ones draw a box round every node.
pub fn first_settings(is_empty: bool) -> Settings {
    let mut settings = Settings::default();
    let debugging = &mut settings.debugging;
    (debugging.show_bounds, debugging.show_light_bounds, debugging.show_camera_bounds, debugging.show_physics) =
        Default::default();
    // It flickers on a level's floor, but without it an empty level is only sky.
    settings.graphics.draw_grid = is_empty;
    settings
}

fn settings(window: Vector2<f32>) -> Settings {
    let mut settings = first_settings(false);
    (settings.windows.window_size, settings.windows.window_maximized) = (window, false);
    settings.general.keep_editor_active = true;
    // As far as a game's camera sees.
    settings.graphics.z_far = fyrox::scene::camera::PerspectiveProjection::default().z_far;
    settings.general.generate_previews = false;
    settings.general.show_node_removal_dialog = false;
    settings.general.max_history_entries = usize::MAX;
    (settings.camera.zoom_speed, settings.camera.zoom_range) = (ZOOM_SPEED, 0.0..FURTHEST_ZOOM);

    settings
}

/// Gives the viewport the scenario's size. In a window, the other panels make way for it.
fn lay_out(editor: &mut Editor, viewport: Vector2<f32>, window: bool) {
    if window {
        let mut layout = editor.default_layout.clone();
        layout.root_tile_descriptor.iter_mut().for_each(|tile| _ = favour_viewport(tile));
        editor.settings.windows.layout = Some(layout);
        editor.message_sender.send(Message::LoadLayout);
    }
    let (ui, frame) = (editor.engine.user_interfaces.first_mut(), editor.scene_viewer.frame());
    ui.send_many(
        frame,
        [
            WidgetMessage::Width(viewport.x),
            WidgetMessage::Height(viewport.y),
            WidgetMessage::HorizontalAlignment(HorizontalAlignment::Left),
            WidgetMessage::VerticalAlignment(VerticalAlignment::Top),
        ],
    );
    // The axis gizmo would take presses in its corner, which the game host has no match for.
    for &child in ui[frame].children().iter().filter(|&&child| ui.node(child).cast::<Image>().is_some()) {
        ui.send(child, WidgetMessage::HitTestVisibility(false));
    }
}

/// Moves each splitter away from the scene viewer, and says whether that is in this tile.
fn favour_viewport(tile: &mut TileDescriptor) -> bool {
    match &mut tile.content {
        TileContentDescriptor::Window(name) => name.as_str() == "SceneViewer",
        TileContentDescriptor::SplitTiles(split) => {
            let side = split.children.iter_mut().position(|child| favour_viewport(child));
            split.splitter = side.map_or(split.splitter, |side| if side == 0 { 0.997 } else { 0.003 });
            side.is_some()
        }
        _ => false,
    }
}

/// Lends the editor to the driver after each tick.
struct Conductor {
    jobs: JobQueue,
    state: State,
}

struct State {
    viewport: DVec2,
    focused: bool,
    needs_window: bool,
    window: Window,
}

impl EditorPlugin for Conductor {
    fn on_post_update(&mut self, editor: &mut Editor, controller: ApplicationLoopController) {
        if !self.jobs.serve(&mut RunningEditor { editor, state: &mut self.state }) {
            controller.exit();
        }
        if self.state.window != Window::Shared {
            editor.focused = self.state.focused;
        }
    }

    fn is_in_preview_mode(&self, _: &Editor) -> bool {
        true
    }
}

struct RunningEditor<'a> {
    editor: &'a mut Editor,
    state: &'a mut State,
}

impl RunningEditor<'_> {
    fn game_scene(&self) -> Option<&GameScene> {
        self.editor.scenes.current_scene_controller_ref().downcast_ref()
    }
}

impl RunningHost for RunningEditor<'_> {
    fn loaders(&self) -> Loaders {
        Loaders::of(&self.editor.engine)
    }

    fn open(&mut self, scene: Scene, scenario: &Scenario) -> Result<(), Error> {
        if scenario.build.is_some() || scenario.nodes.iter().any(|node| node.value.on_drag.is_some()) {
            return Err(Error::unusable("`build` and `on_drag` belong to games. Use the game host."));
        }
        let palette = crate::scenery::palette(scenario, &self.editor.engine.resource_manager)?;
        if let Some(plugin) =
            self.editor.plugins.try_get_mut::<DraggerPlugin>().filter(|_| !scenario.palette.is_empty())
        {
            plugin.set_catalogue(palette);
        }
        self.editor.message_sender.send(Message::AddScene { scene, path: "scenario.rgs".into() });
        Ok(())
    }

    fn ready(&mut self) -> bool {
        let sized = |view: View| (view.viewport() / view.scale_factor()).abs_diff_eq(self.state.viewport, 1.0);
        let drawing = matches!(self.editor.engine.graphics_context, GraphicsContext::Initialized(_));
        self.view().is_some_and(|view| self.state.window == Window::Shared || sized(view))
            && drawing == self.state.needs_window
    }

    fn scene(&self) -> Option<(&Scene, Handle<Node>)> {
        self.game_scene().map(|scene| (&self.editor.engine.scenes[scene.scene], scene.scene_content_root))
    }

    fn scene_mut(&mut self) -> Option<&mut Scene> {
        self.editor.message_sender.send(Message::ForceSync);
        let scene = self.game_scene()?.scene;
        Some(&mut self.editor.engine.scenes[scene])
    }

    fn copy_of_level(&mut self) -> Option<Scene> {
        DraggerPlugin::edit(self.editor, |dragger, context| {
            dragger.cancel(context);
            None
        });
        copy_of_level(self.editor, self.editor.scenes.current_scene_entry_ref().id)
    }

    fn view(&self) -> Option<View> {
        view(self.editor)
    }

    fn origin(&self) -> DVec2 {
        pixel(self.editor.scene_viewer.frame_bounds(self.editor.engine.user_interfaces.first()).position)
    }

    fn set_camera(&mut self, camera: &Camera) {
        let Some(scene) = self.editor.scenes.current_scene_controller_mut().downcast_mut::<GameScene>() else { return };
        let (graph, controller) = (&mut self.editor.engine.scenes[scene.scene].graph, &mut scene.camera_controller);
        let (mount, pivot, hinge) =
            (graph[controller.pivot].parent(), controller.pivot.to_base(), controller.camera_hinge.to_base());
        let mut rig = Rig { mount, pivot, hinge, camera: controller.camera };
        if mount == scene.editor_objects_root {
            rig.mount = PivotBuilder::new(BaseBuilder::new().with_child(pivot)).build(graph).to_base();
            graph.link_nodes(rig.mount, mount);
            rig.reset_lens(graph);
            if self.state.needs_window {
                rig.light_up(graph);
            }
        }
        // Nobody looks at a hidden window, so its scene is drawn only for a picture.
        graph[rig.camera].set_enabled(self.state.window >= Window::Shown || !self.state.needs_window);
        let orbit = rig.point(graph, camera);
        controller.set_yaw(orbit.yaw);
        controller.set_pitch(orbit.pitch);
        controller.z_offset = orbit.z_offset;
    }

    fn interfaces(&mut self) -> &mut UiContainer {
        &mut self.editor.engine.user_interfaces
    }

    fn graphics(&mut self) -> (&mut GraphicsContext, &UiContainer) {
        (&mut self.editor.engine.graphics_context, &self.editor.engine.user_interfaces)
    }

    fn canvas(&mut self) -> Option<(&mut GraphicsContext, &mut Scene)> {
        let (scene, engine) = (self.game_scene()?.scene, &mut self.editor.engine);
        Some((&mut engine.graphics_context, &mut engine.scenes[scene]))
    }

    fn own_camera(&self) -> Option<Handle<Node>> {
        Some(self.game_scene()?.camera_controller.camera.to_base())
    }

    fn add_to_palette(&mut self, entries: &Catalogue) -> Result<(), Error> {
        self.editor
            .plugins
            .try_get_mut::<DraggerPlugin>()
            .into_iter()
            .for_each(|plugin| plugin.add_to_catalogue(entries));
        Ok(())
    }

    fn send(&mut self, event: OsEvent) {
        self.editor.engine.user_interfaces.first_mut().process_os_event(&event);
    }

    fn set_focused(&mut self, focused: bool) {
        self.state.focused = focused;
    }

    fn dragger(&self) -> Option<&Dragger> {
        DraggerPlugin::dragger(self.editor)
    }

    fn preferences(&self) -> Preferences {
        self.editor.plugins.try_get::<DraggerPlugin>().map(|plugin| plugin.preferences().clone()).unwrap_or_default()
    }

    fn set_preferences(&mut self, preferences: Preferences) {
        if let Some(plugin) = self.editor.plugins.try_get_mut::<DraggerPlugin>() {
            plugin.set_preferences(preferences);
        }
    }

    fn selection(&self) -> Vec<Handle<Node>> {
        selected_nodes(self.editor).to_vec()
    }

    fn select(&mut self, nodes: Vec<Handle<Node>>, undoable: bool) {
        if undoable {
            self.editor
                .message_sender
                .do_command(ChangeSelectionCommand::new(Selection::new(GraphSelection::from_list(nodes))));
        } else {
            select(self.editor, nodes);
        }
    }

    fn edit(&mut self, call: &mut dyn FnMut(&mut Dragger, &mut Context) -> Option<Change>) -> Result<(), Error> {
        DraggerPlugin::edit(self.editor, call);
        Ok(())
    }

    fn undo_depth(&self) -> Option<usize> {
        Some(undo_depth(self.editor))
    }

    fn drag_asset(&mut self, path: &Path) -> Result<(), Error> {
        let unusable = || {
            Error::unusable(format!(
                "\"{}\" is no model that the dragger can place. Name a glTF, FBX or .rgs file.",
                path.display()
            ))
        };
        DraggerPlugin::bring_asset(self.editor, path).then_some(()).ok_or_else(unusable)
    }

    fn editor(&mut self) -> Option<&mut Editor> {
        Some(self.editor)
    }
}
