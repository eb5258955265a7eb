use crate::asset_drop::{self, AssetDrop};
use crate::focus::Focus;
use crate::game_line::GameLine;
use crate::input::{self, Digits};
use crate::interaction_mode::DraggerMode;
use crate::interruption::{self, PanelGuard, UndoGuard};
use crate::moved_assets::MovedAssets;
use crate::outliner::Refolder;
use crate::palette_models::PaletteModels;
use crate::panel::Panel;
use crate::preferences::Store;
use crate::save_guard::SaveGuard;
use crate::upkeep::{self, Upkeep};
use crate::wrap::Wrap;
use crate::{previews, viewport};
use dragger_fyrox::internal::{Status, fit_new, point};
use dragger_fyrox::{
    Action, Catalogue, Change, Command, Context, Dragger, Hud, HudState, Key, Preferences, Response, ToolKind,
};
use fyrox::core::pool::Handle;
use fyrox::engine::ApplicationLoopController;
use fyrox::graph::SceneGraph;
use fyrox::gui::UiNode;
use fyrox::gui::message::ButtonState;
use fyrox::gui::message::{MouseButton, OsEvent, UiMessage};
use fyrox::gui::widget::WidgetMessage;
use fyrox::resource::model::{ModelResource, ModelResourceExtension};
use fyroxed_base::plugin::EditorPlugin;
use fyroxed_base::scene::GameScene;
use fyroxed_base::{Editor, Message};

/// The width of the stock view gizmo, at the top right of the viewport.
const VIEW_GIZMO: f32 = 90.0;

/// The editor plugin. It reads and saves `dragger.ron` in the project's folder.
#[derive(Default)]
pub struct DraggerPlugin {
    preferences: Store,
    /// The project's folder is known only once the editor has been configured.
    project_changed: bool,
    widgets: Option<(Hud, Panel)>,
    shelf: PaletteModels,
    undo_guard: UndoGuard,
    panel_guard: PanelGuard,
    asset_drop: AssetDrop,
    digits: Digits,
    focus: Focus,
    wrap: Wrap,
    refolder: Refolder,
    upkeep: Upkeep,
    game_line: GameLine,
    moved_assets: MovedAssets,
    /// A model that a scenario has brought, for the next update.
    brought: Option<ModelResource>,
}

impl DraggerPlugin {
    /// A plugin that starts from these preferences, and neither reads nor writes a file.
    pub fn with_preferences(preferences: Preferences) -> Self {
        Self { preferences: Store::fixed(preferences), ..Self::default() }
    }

    /// The preferences in use.
    pub fn preferences(&self) -> &Preferences {
        &self.preferences.current
    }

    /// Changes the preferences, as the settings window does.
    pub fn set_preferences(&mut self, preferences: Preferences) {
        self.preferences.set(preferences);
    }

    /// The tool of the editor's current scene, if that is a game scene.
    pub fn dragger(editor: &Editor) -> Option<&Dragger> {
        DraggerMode::of(editor).map(|mode| &mode.dragger)
    }

    /// What is shown over the viewport.
    pub fn hud(&self) -> Option<&HudState> {
        self.widgets.as_ref().map(|(hud, _)| hud.state())
    }

    /// The horizontal panel above the viewport, which other plugins may add their widgets to.
    pub fn toolbar(&self) -> Option<Handle<UiNode>> {
        self.widgets.as_ref().map(|(_, panel)| panel.toolbar())
    }

    /// Shows these prefabs in the palette, in place of the project's palettes.
    pub fn set_catalogue(&mut self, catalogue: Catalogue) {
        self.shelf = PaletteModels::fixed(catalogue);
    }

    /// Adds prefabs to the palette until the editor is closed, in the places of any that have their names.
    pub fn add_to_catalogue(&mut self, entries: &Catalogue) {
        self.shelf.admit(entries);
    }

    /// Carries a command out on the current scene, as one undo step. It asks nothing.
    pub fn run(editor: &mut Editor, command: &Command) {
        Self::edit(editor, |dragger, context| dragger.run(command, context));
    }

    /// Lends the current scene's tool to a call, and adds the undo step that it returns to the scene's history.
    /// A stroke that is under way is the call's to steer or to cancel.
    pub fn edit(editor: &mut Editor, call: impl FnOnce(&mut Dragger, &mut Context) -> Option<Change>) {
        let Some(preferences) = editor.plugins.try_get::<Self>().map(|plugin| plugin.preferences().clone()) else {
            return;
        };
        if Self::is_busy(editor) {
            viewport::lend(editor, &preferences, call);
        } else {
            viewport::edit(editor, &preferences, call);
        }
    }

    /// [`Dragger::take_given`], for the current scene.
    #[doc(hidden)]
    pub fn take_given(editor: &mut Editor) -> Option<Command> {
        editor.scenes.current_scene_entry_mut().interaction_modes.of_type_mut::<DraggerMode>()?.dragger.take_given()
    }

    /// Whether the dragger is the editor's tool.
    #[doc(hidden)]
    pub fn is_in_use(editor: &Editor) -> bool {
        DraggerMode::is_active_tool(editor)
    }

    fn status(editor: &Editor) -> Status {
        Self::dragger(editor).map(Dragger::status).unwrap_or_default()
    }

    fn is_busy(editor: &Editor) -> bool {
        Self::dragger(editor).is_some_and(Dragger::is_active)
    }

    fn may_be_command(&self, event: &OsEvent) -> bool {
        let OsEvent::KeyboardInput { button, state: ButtonState::Pressed, .. } = *event else { return false };
        Action::ALL.iter().any(|&action| {
            action.listing().runs_with(usize::MAX) && self.preferences.current.keys.get(action).code == button
        })
    }

    /// Acts on the input that only the editor has a use for, and says whether the event is spent.
    fn intercept(&mut self, event: &mut OsEvent, editor: &mut Editor) -> bool {
        if let Some(code) = self.digits.given_back(event) {
            self.cancel(editor);
            editor.engine.user_interfaces.first().post(editor.scene_viewer.frame(), WidgetMessage::KeyDown(code));
        }
        let (Some(dragger), ui) = (Self::dragger(editor), editor.engine.user_interfaces.first()) else { return false };
        // The editor would delete it after the cancel that its command brings.
        if dragger.status().holds_new
            && input::is_one_of(event, [&editor.settings.key_bindings.remove_selection], editor)
        {
            self.cancel(editor);
            return true;
        }
        if dragger.status().is_endless {
            self.wrap.unwrap(event, editor);
        }
        let more = self.preferences.current.keys.get(Action::MoreKeys);
        let lists = matches!(*event, OsEvent::KeyboardInput { button, state: ButtonState::Pressed, .. } if button == more.code)
            && ui.keyboard_modifiers() == more.modifiers
            && !dragger.is_active()
            && dragger.tool() == ToolKind::Select;
        self.widgets.iter().filter(|_| lists).for_each(|(_, panel)| panel.list_keys(ui));
        lists || (dragger.status().takes_number && self.digits.withholds(event))
    }

    /// Calls the tool, and shows what came of it.
    fn call(&mut self, editor: &mut Editor, call: impl FnOnce(&mut Dragger, &mut Context) -> Response) -> bool {
        let (mut state, mut asked) = (HudState::default(), None);
        let consumed = viewport::with_tool(editor, &self.preferences.current, |dragger, context| {
            let response = call(dragger, context);
            asked = dragger.take_asked();
            state = dragger.hud(context.graph, &context.view, &context.preferences.keys);
            response
        });
        if let Some((hud, panel)) = &mut self.widgets {
            if self.focus.is_typing(editor.engine.user_interfaces.first()) {
                state.hints.retain(|(key, _)| key.parse::<Key>().is_err() && key != "Arrows");
            }
            state.hints.iter_mut().for_each(|(key, _)| *key = panel.layout.relabel(key));
            hud.show(editor.engine.user_interfaces.first_mut(), state);
            asked.into_iter().for_each(|action| panel.answer(action, &self.preferences.current, editor));
        }
        consumed
    }

    fn tell(&mut self, editor: &mut Editor, call: impl FnOnce(&mut Dragger, &mut Context)) {
        self.call(editor, |dragger, context| {
            call(dragger, context);
            Response::default()
        });
    }

    /// Puts a new instance of a model in the tool's hand.
    fn bring(&mut self, model: &ModelResource, editor: &mut Editor) {
        previews::leave(editor);
        let Some(scene) = editor.scenes.current_scene_controller_ref().downcast_ref::<GameScene>() else { return };
        let (root, scene) = (scene.scene_content_root, &mut editor.engine.scenes[scene.scene]);
        let instance = model.instantiate(scene);
        scene.graph.link_nodes(instance, root);
        let authored = point(**scene.graph[instance].local_transform().scale());
        scene.graph[instance].local_transform_mut().set_scale(editor.settings.model.instantiation_scale);
        fit_new(&mut scene.graph, instance, point(editor.settings.model.instantiation_scale) / authored);
        editor.engine.user_interfaces.first().send(editor.scene_viewer.frame(), WidgetMessage::Focus);
        self.tell(editor, |dragger, context| dragger.drag_new(instance, context));
    }

    /// What a drag of the model at `path` from the asset browser does as it enters the viewport.
    /// Says whether that is a model.
    #[doc(hidden)]
    pub fn bring_asset(editor: &mut Editor, path: &std::path::Path) -> bool {
        let model = asset_drop::load_model(editor, path);
        editor.plugins.try_get_mut::<Self>().map(|plugin| plugin.brought = model.clone()).and(model).is_some()
    }

    fn follow_asset(&mut self, event: asset_drop::Event, editor: &mut Editor) {
        let event = match event {
            asset_drop::Event::Enter(model) => return self.bring(&model, editor),
            asset_drop::Event::Leave => return self.cancel(editor),
            asset_drop::Event::Move(position) => OsEvent::CursorMoved { position },
            asset_drop::Event::Drop => OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Released },
        };
        self.call(editor, |dragger, context| dragger.handle(&event, context));
    }

    /// A modifier that changed while another window had the keys sent no message.
    fn follow_modifiers(&mut self, editor: &mut Editor) {
        let event = OsEvent::KeyboardModifiers(editor.engine.user_interfaces.first().keyboard_modifiers());
        self.call(editor, |dragger, context| dragger.handle(&event, context));
    }

    fn cancel(&mut self, editor: &mut Editor) {
        self.tell(editor, |dragger, context| _ = dragger.cancel(context));
    }
}

impl EditorPlugin for DraggerPlugin {
    fn on_start(&mut self, editor: &mut Editor) {
        dragger_fyrox::internal::register(&editor.engine.serialization_context);
        let hud = Hud::new(editor.engine.user_interfaces.first_mut(), editor.scene_viewer.frame().to_base());
        hud.leave_corner(editor.engine.user_interfaces.first(), VIEW_GIZMO);
        self.widgets = Some((hud, Panel::new(editor)));
        editor.add_editor_plugin(SaveGuard::default());
    }

    fn on_scene_changed(&mut self, editor: &mut Editor) {
        DraggerMode::install(editor);
        self.tell(editor, Dragger::lose_focus);
    }

    fn on_sync_to_model(&mut self, editor: &mut Editor) {
        self.undo_guard.restore_history(editor);
        let modes = &mut editor.scenes.current_scene_entry_mut().interaction_modes;
        modes.of_type_mut::<DraggerMode>().into_iter().for_each(|mode| {
            mode.stale = true;
            mode.batches.outdate();
        });
        self.widgets.iter_mut().for_each(|(_, panel)| panel.sync_to_selection(editor));
    }

    /// The one place that reads input.
    fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) {
        if let Some((_, panel)) = &mut self.widgets
            && let Some(preferences) = panel.handle_message(message, &self.preferences.current, &mut self.shelf, editor)
        {
            self.preferences.set(preferences);
        }
        self.focus.follow(message, editor);
        self.refolder.hear(message, editor);
        if !DraggerMode::is_active_tool(editor) {
            return;
        }
        for event in self.asset_drop.read(message, editor) {
            self.follow_asset(event, editor);
        }
        if let Some(WidgetMessage::MouseLeave) = message.data_from(editor.scene_viewer.frame()) {
            self.tell(editor, |dragger, _| dragger.pointer_left());
        }
        let Some(mut event) = input::to_event(message, editor) else { return };
        if self.intercept(&mut event, editor) {
            return input::swallow(message, editor);
        }
        if input::is_undo_or_redo(&event, editor) {
            self.follow_modifiers(editor);
        }
        let pressed_at = input::pressed_at(message, editor);
        if pressed_at.is_some() || self.may_be_command(&event) {
            previews::leave(editor);
        }
        let press = pressed_at.map(|position| (position, self.upkeep.take_doubt(editor)));
        let consumed = self.call(editor, |dragger, context| {
            if let Some((position, is_in_doubt)) = press {
                if is_in_doubt {
                    dragger.index_mut().refresh(context.graph);
                }
                dragger.handle(&OsEvent::CursorMoved { position }, context);
            }
            dragger.handle(&event, context)
        });

        // A copy taken during a drag would keep the hold on its bodies.
        let copies = input::is_one_of(&event, [&editor.settings.key_bindings.copy_selection], editor);
        match event {
            // The viewer captures the mouse on the left button, and does nothing else with it.
            OsEvent::MouseInput { button: MouseButton::Left, .. } => {}
            _ if consumed || (copies && Self::is_busy(editor)) => input::swallow(message, editor),
            _ => {}
        }
        // Releasing any other button drops the capture.
        // A model from the browser is not captured, so that it can leave again.
        if Self::status(editor).is_pressed
            && !self.asset_drop.is_inside()
            && editor.engine.user_interfaces.first().captured_node().is_none()
        {
            editor.engine.user_interfaces.first_mut().capture_mouse(editor.scene_viewer.frame());
        }
    }

    fn on_message(&mut self, message: &Message, editor: &mut Editor) {
        self.undo_guard.restore_history(editor);
        self.upkeep.hear(message);
        GameLine::hear(message, editor);
        self.project_changed |= matches!(message, Message::Configure { .. });
        if matches!(message, Message::SelectionChanged { .. }) {
            previews::leave_camera(editor);
        }
        if Self::is_busy(editor) && interruption::is_interruption(message, editor) {
            let dragging = Self::dragger(editor).is_some_and(Dragger::is_dragging);
            self.cancel(editor);
            // In a slow frame, the browser's own selecting of the model comes after the drag has begun.
            if matches!(message, Message::DoCommand(_)) {
                self.asset_drop.start_over();
            }
            if dragging && matches!(message, Message::UndoCurrentSceneCommand) {
                self.undo_guard.hide_history(editor);
            }
        }
    }

    fn on_leave_preview_mode(&mut self, editor: &mut Editor) {
        self.cancel(editor);
    }

    fn is_in_preview_mode(&self, editor: &Editor) -> bool {
        Self::is_busy(editor)
            || upkeep::is_opening(editor)
            || self.widgets.as_ref().is_some_and(|(_, panel)| panel.is_working())
    }

    fn on_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        if std::mem::take(&mut self.project_changed) {
            self.preferences.load(editor);
            self.moved_assets = MovedAssets::default();
        }
        self.preferences.follow();
        if let Some(preferences) = self.moved_assets.follow(&self.preferences.current, &editor.engine.resource_manager)
        {
            self.preferences.set(preferences);
        }
        self.upkeep.watch(editor);
        self.refolder.update(editor);
        if let Some(preferences) = self.shelf.update(&self.preferences.current, editor) {
            self.preferences.set(preferences);
        }
        let active = DraggerMode::is_active_tool(editor);
        if let Some((_, panel)) = &mut self.widgets {
            panel.sync(&self.preferences.current, &self.shelf, active, editor);
        }
        self.wrap.follow(active && Self::status(editor).is_endless, editor);
        self.upkeep.follow_command(&self.preferences.current, editor);
        let catch_up = upkeep::in_each_frame(editor);
        self.tell(editor, |dragger, context| catch_up(dragger, context.graph));
        self.game_line.update(editor);
        if !active || !editor.focused {
            return self.tell(editor, Dragger::lose_focus);
        }
        if let Some(model) = self.brought.take() {
            self.bring(&model, editor);
        }
        if interruption::is_interrupted(editor) {
            self.cancel(editor);
        }
        self.call(editor, |dragger, context| {
            let mut response = Response::default();
            response.change = dragger.tick(context);
            response
        });
    }

    fn on_post_update(&mut self, editor: &mut Editor, _: ApplicationLoopController) {
        upkeep::draw_batches(editor);
        let Status { holds_new, is_pressed, .. } = Self::status(editor);
        self.panel_guard.follow(holds_new && !self.asset_drop.is_inside(), is_pressed, editor);
        if DraggerMode::is_active_tool(editor) && editor.focused {
            self.follow_modifiers(editor);
        }
    }
}
