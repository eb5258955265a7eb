use dragger_fyrox::core::{Bounds, Level};
use dragger_fyrox::glam::DVec3;
use dragger_fyrox::internal::Keeper;
use dragger_fyrox::internal::{Outlines, draw_box, draw_line, draw_warning, subtree};
use dragger_fyrox::{Dragger, SceneIndex, View};
use fyrox::core::TypeUuidProvider;
use fyrox::core::algebra::Vector2;
use fyrox::core::color::Color;
use fyrox::core::pool::Handle;
use fyrox::core::uuid::Uuid;
use fyrox::engine::Engine;
use fyrox::graph::SceneGraph;
use fyrox::gui::BuildContext;
use fyrox::gui::button::Button;
use fyrox::gui::utils::make_simple_tooltip;
use fyrox::scene::Scene;
use fyrox::scene::debug::SceneDrawingContext;
use fyroxed_base::Editor;
use fyroxed_base::interaction::move_mode::MoveInteractionMode;
use fyroxed_base::interaction::navmesh::EditNavmeshMode;
use fyroxed_base::interaction::rotate_mode::RotateInteractionMode;
use fyroxed_base::interaction::scale_mode::ScaleInteractionMode;
use fyroxed_base::interaction::select_mode::SelectInteractionMode;
use fyroxed_base::interaction::terrain::TerrainInteractionMode;
use fyroxed_base::interaction::{InteractionMode, InteractionModeContainer};
use fyroxed_base::scene::controller::SceneController;
use fyroxed_base::scene::{GameScene, Selection};
use fyroxed_base::settings::Settings;

/// A selection that has more is left with the editor's boxes.
const MOST_OUTLINED_NODES: usize = 1000;
const EDGES: usize = 12;

const TOOLTIP: &str = "Select and Drag - Shortcut: [1]\n\nClick to select; Shift adds and Ctrl toggles. Drag a prop to rest \
    it on what you point at. Drag from empty space, or with Ctrl, to select with a box.\n\nPress / for every command and its key.";

/// Stands in for the stock Select mode. It holds one scene's tool, supplies the toolbar button and
/// draws. Input goes through the plugin, because the right button never reaches a mode.
pub struct DraggerMode {
    pub dragger: Dragger,
    /// The view that the tool was last given.
    pub view: Option<View>,
    /// The editor's selection from before the present drag changed it.
    pub selection_before: Option<Selection>,
    /// The scene has been edited since the index was refreshed.
    pub stale: bool,
    /// The model profiles that the tool was last given.
    pub models: Option<Vec<dragger_fyrox::ModelProfile>>,
    pub markers: Vec<Marker>,
    pub batches: Keeper,
    stock: Box<SelectInteractionMode>,
}

/// A box round a prop, with a pin that shows even if the prop is buried.
#[derive(Clone, Copy)]
pub struct Marker {
    pub corners: [DVec3; 8],
    /// How far it is beneath where it should be.
    pub rise: f64,
    pub color: Color,
}

impl Marker {
    fn draw(&self, lines: &mut SceneDrawingContext, view: &View) {
        let bounds = Bounds::of(self.corners);
        let foot = bounds.centre().with_y(bounds.max.y);
        let head = foot + DVec3::Y * (self.rise + view.metres(24.0, foot));
        draw_warning(lines, &self.corners, self.color, view);
        draw_line(lines, foot, head, self.color, view);
        draw_box(lines, &Bounds::around(head, DVec3::splat(view.metres(3.0, head))).corners(), self.color, view);
    }
}

impl TypeUuidProvider for DraggerMode {
    /// Select's id, which is what its hotkey looks for.
    fn type_uuid() -> Uuid {
        SelectInteractionMode::type_uuid()
    }
}

impl DraggerMode {
    /// Takes Select's place in the current scene, if that is a game scene that still has it.
    pub fn install(editor: &mut Editor) {
        let entry = editor.scenes.current_scene_entry_mut();
        let modes = &mut entry.interaction_modes;
        let Some(scene) = entry.controller.downcast_ref::<GameScene>() else { return };
        let Some(stock) = take::<SelectInteractionMode>(modes) else { return };
        let graph = &mut editor.engine.scenes[scene.scene].graph;
        // The editor's own Delete needs it too. Outside the level's root it is neither listed nor saved.
        dragger_fyrox::internal::add_ballast(graph);
        let dragger = Dragger::with_index(SceneIndex::unread(scene.scene_content_root));
        modes.add(Self {
            dragger,
            view: None,
            selection_before: None,
            stale: true,
            models: None,
            markers: Vec::new(),
            batches: Keeper::default(),
            stock,
        });
        // A mode can only be added at the end, so the others follow it there.
        move_to_end::<MoveInteractionMode>(modes);
        move_to_end::<RotateInteractionMode>(modes);
        move_to_end::<ScaleInteractionMode>(modes);
        move_to_end::<EditNavmeshMode>(modes);
        move_to_end::<TerrainInteractionMode>(modes);
        entry.set_interaction_mode(&mut editor.engine, Some(Self::type_uuid()));
    }

    /// The current scene's mode, whether or not it is the active tool.
    pub fn of(editor: &Editor) -> Option<&Self> {
        editor.scenes.current_scene_entry_ref().interaction_modes.of_type()
    }

    pub fn is_active_tool(editor: &Editor) -> bool {
        let chosen = editor.scenes.current_scene_entry_ref().current_interaction_mode == Some(Self::type_uuid());
        chosen && editor.mode.is_edit() && Self::of(editor).is_some()
    }
}

/// `remove_typed` destroys a mode of another type that has the same id, so look first.
fn take<T: InteractionMode + TypeUuidProvider>(modes: &mut InteractionModeContainer) -> Option<Box<T>> {
    modes.of_type::<T>()?;
    modes.remove_typed()
}

fn move_to_end<T: InteractionMode + TypeUuidProvider>(modes: &mut InteractionModeContainer) {
    if let Some(mode) = take::<T>(modes) {
        modes.add(*mode);
    }
}

impl InteractionMode for DraggerMode {
    fn on_left_mouse_button_down(
        &mut self,
        _: &Selection,
        _: &mut dyn SceneController,
        _: &mut Engine,
        _: Vector2<f32>,
        _: Vector2<f32>,
        _: &Settings,
    ) {
    }

    fn on_left_mouse_button_up(
        &mut self,
        _: &Selection,
        _: &mut dyn SceneController,
        _: &mut Engine,
        _: Vector2<f32>,
        _: Vector2<f32>,
        _: &Settings,
    ) {
    }

    fn on_mouse_move(
        &mut self,
        _: Vector2<f32>,
        _: Vector2<f32>,
        _: &Selection,
        _: &mut dyn SceneController,
        _: &mut Engine,
        _: Vector2<f32>,
        _: &Settings,
    ) {
    }

    /// The editor has just cleared the debug lines, and drawn its own.
    fn update(
        &mut self,
        selection: &Selection,
        controller: &mut dyn SceneController,
        engine: &mut Engine,
        _: &Settings,
    ) {
        let (Some(scene), Some(view)) = (controller.downcast_ref::<GameScene>(), &self.view) else { return };
        let Scene { graph, drawing_context: lines, .. } = &mut engine.scenes[scene.scene];
        let mut outlines = Outlines::default();
        for marker in &self.markers {
            outlines.claim(&marker.corners);
            marker.draw(lines, view);
        }
        let selected = selection.as_graph().map_or(&[][..], |selection| selection.nodes());
        let live = || selected.iter().filter(|&&node| graph.is_valid_handle(node));
        let layouts = self.dragger.index().targets(graph).layouts();
        let props = live().filter(|node| !layouts.contains(node));
        if props.flat_map(|&node| subtree(graph, node)).nth(MOST_OUTLINED_NODES).is_none() {
            // The editor's silhouette would be a second outline, in nearly the colour of what does not stand.
            scene.highlighter.iter().for_each(|highlighter| highlighter.borrow_mut().nodes_to_highlight.clear());
            // The editor's come first, and are a cube of a metre round the pivot of any model.
            let stock = lines.lines.iter().take(EDGES * live().count()).take_while(|line| line.color == Color::GREEN);
            lines.lines.drain(..stock.count());
            self.dragger.draw_selection(selected, graph, &mut outlines, lines, view);
        }
        self.dragger.draw_among(&mut outlines, lines, view);
    }

    fn make_button(&mut self, ctx: &mut BuildContext, selected: bool) -> Handle<Button> {
        let button = self.stock.make_button(ctx, selected);
        let tooltip = make_simple_tooltip(ctx, TOOLTIP);
        ctx[button].set_tooltip(Some(tooltip));
        button
    }

    fn uuid(&self) -> Uuid {
        Self::type_uuid()
    }
}
