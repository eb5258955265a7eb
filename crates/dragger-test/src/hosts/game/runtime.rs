//! The dragger on a plain scene, with the editor's keys for undo, redo and delete.

use super::gameplay::Gameplay;
use crate::error::Error;
use crate::format::Scenario;
use crate::hosts::rig::Rig;
use dragger_fyrox::internal::view_of;
use dragger_fyrox::internal::{Keyboard, vector2};
use dragger_fyrox::pointer::Input;
use dragger_fyrox::{Change, Context, Dragger, History, Preferences, View};
use fyrox::core::pool::Handle;
use fyrox::gui::message::{ButtonState, KeyCode, KeyboardModifiers, OsEvent};
use fyrox::plugin::PluginContext;
use fyrox::scene::Scene;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::CameraBuilder;
use fyrox::scene::graph::{Graph, GraphUpdateSwitches};
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use glam::DVec2;

pub struct Runtime {
    pub scene: Handle<Scene>,
    /// The scenario's own root. The camera is beside it, as in the editor.
    pub root: Handle<Node>,
    pub rig: Rig,
    pub viewport: DVec2,
    pub dragger: Option<Dragger>,
    pub gameplay: Gameplay,
    models: Vec<dragger_fyrox::ModelProfile>,
    pub selection: Vec<Handle<Node>>,
    pub history: History,
    /// Something other than the dragger has changed the scene.
    pub stale: bool,
    keyboard: Keyboard,
    /// Whether the scene's 3D and 2D physics were on, while they are held still for a tick.
    paused: Option<(bool, bool)>,
}

impl Runtime {
    pub fn new(
        mut scene: Scene,
        scenario: &Scenario,
        context: &mut PluginContext,
        with_dragger: bool,
    ) -> Result<Self, Error> {
        let graph = &mut scene.graph;
        let root = graph.get_root();
        graph.change_root_node(PivotBuilder::new(BaseBuilder::new()).build_node());
        let camera = CameraBuilder::new(BaseBuilder::new()).build(graph);
        let mut above =
            |child: Handle<Node>| PivotBuilder::new(BaseBuilder::new().with_child(child)).build(graph).to_base();
        let hinge = above(camera.to_base());
        let pivot = above(hinge);
        let rig = Rig { mount: above(pivot), pivot, hinge, camera };
        rig.reset_lens(graph);
        let gameplay = Gameplay::new(graph, root, scenario, context.resource_manager)?;
        let mut dragger = (with_dragger && gameplay.is_unused()).then(|| Dragger::new(graph, root));
        if let Some(dragger) = &mut dragger {
            dragger.index_mut().set_catalogue(crate::scenery::palette(scenario, context.resource_manager)?);
        }
        let (selection, history, keyboard) = Default::default();
        let (scene, viewport) = (context.scenes.add(scene), scenario.viewport.into());
        Ok(Self {
            scene,
            root,
            rig,
            viewport,
            dragger,
            models: Vec::new(),
            gameplay,
            selection,
            history,
            stale: false,
            keyboard,
            paused: None,
        })
    }

    pub fn view(&self, graph: &Graph) -> View {
        view_of(&graph[self.rig.camera], vector2(self.viewport))
    }

    /// Physics moves things only while it is `simulating`.
    pub fn before_tick(&mut self, context: &mut PluginContext, simulating: bool) {
        let Ok(Scene { graph, .. }) = context.scenes.try_get_mut(self.scene) else { return };
        if simulating {
            self.stale = true;
            return;
        }
        // A step of no time, as the editor takes, tells physics where the colliders are.
        let switches = GraphUpdateSwitches {
            physics_dt: false,
            delete_dead_nodes: false,
            node_overrides: Some(Default::default()),
            ..Default::default()
        };
        graph.update(vector2(self.viewport), 0.0, switches);
        self.paused =
            Some((graph.physics.enabled.set_value_silent(false), graph.physics2d.enabled.set_value_silent(false)));
    }

    pub fn after_tick(&mut self, context: &mut PluginContext, preferences: &Preferences) {
        if let (Some((deep, flat)), Ok(scene)) = (self.paused.take(), context.scenes.try_get_mut(self.scene)) {
            scene.graph.physics.enabled.set_value_silent(deep);
            scene.graph.physics2d.enabled.set_value_silent(flat);
        }
        let stale = std::mem::take(&mut self.stale);
        if let Ok(Scene { graph, .. }) = context.scenes.try_get_mut(self.scene) {
            if let Some(build) = &mut self.gameplay.build {
                build.building_mut().index_mut().set_model_profiles(
                    graph,
                    &preferences.models,
                    context.resource_manager,
                );
            }
            self.gameplay.update(graph, view_of(&graph[self.rig.camera], vector2(self.viewport)), preferences);
        }
        let tick = &mut |dragger: &mut Dragger, context: &mut Context| {
            if stale {
                dragger.index_mut().refresh(context.graph);
            }
            dragger.tick(context)
        };
        _ = self.edit(tick, context, preferences);
    }

    pub fn handle(&mut self, event: OsEvent, context: &mut PluginContext, preferences: &Preferences) {
        if let Some(scene) = context.scenes.try_get_mut(self.scene).ok().filter(|_| !self.gameplay.is_unused()) {
            return self.gameplay.handle(&Input::Os(event), scene);
        }
        let event = &event;
        let response = self
            .with_dragger(context, preferences, |dragger, context| dragger.handle(event, context))
            .unwrap_or_default();
        let Ok(Scene { graph, .. }) = context.scenes.try_get_mut(self.scene) else { return };
        response.change.into_iter().for_each(|change| self.history.push(graph, change));
        match *event {
            OsEvent::MouseWheel(_, notches) if !response.consumed => self.rig.zoom(graph, notches),
            OsEvent::KeyboardModifiers(modifiers) => self.keyboard.modifiers = modifiers,
            OsEvent::KeyboardInput { button, state: ButtonState::Pressed, .. } if !response.consumed => {
                self.shortcut(button, context, preferences)
            }
            _ => {}
        }
    }

    pub fn lose_focus(&mut self, context: &mut PluginContext, preferences: &Preferences) {
        self.with_dragger(context, preferences, Dragger::lose_focus);
        context
            .scenes
            .try_get_mut(self.scene)
            .into_iter()
            .for_each(|scene| self.gameplay.handle(&Input::FocusLost, scene));
    }

    pub fn select(
        &mut self,
        nodes: Vec<Handle<Node>>,
        undoable: bool,
        context: &mut PluginContext,
        preferences: &Preferences,
    ) {
        if undoable {
            self.cancel(context, preferences);
        }
        let change = Change::select(&mut self.selection, nodes);
        if let Some(scene) = context.scenes.try_get_mut(self.scene).ok().filter(|_| undoable) {
            self.history.push(&mut scene.graph, change);
        }
    }

    pub fn edit(
        &mut self,
        call: &mut dyn FnMut(&mut Dragger, &mut Context) -> Option<Change>,
        context: &mut PluginContext,
        preferences: &Preferences,
    ) -> Result<(), Error> {
        let missing = || {
            Error::unusable("This game has no dragger for a command or a tool. Remove `build` and the drag handlers.")
        };
        let change = self.with_dragger(context, preferences, call).ok_or_else(missing)?;
        let scene = context.scenes.try_get_mut(self.scene).map_err(|_| crate::hosts::no_scene())?;
        change.into_iter().for_each(|change| self.history.push(&mut scene.graph, change));
        Ok(())
    }

    pub fn copy_of_level(&mut self, context: &mut PluginContext, preferences: &Preferences) -> Option<Scene> {
        self.cancel(context, preferences);
        let scene = context.scenes.try_get(self.scene).ok()?;
        Some(scene.clone_ex(self.root, true, &mut |_, _| true, &mut |_, _| {}, &mut |_, _, _| {}).0)
    }

    fn shortcut(&mut self, key: KeyCode, context: &mut PluginContext, preferences: &Preferences) {
        let modifiers = self.keyboard.modifiers;
        let ctrl = modifiers == KeyboardModifiers { control: true, ..Default::default() };
        // The editor decides what to delete before the drag is cancelled.
        let doomed = (key == KeyCode::Delete && modifiers.is_none() && !self.selection.is_empty())
            .then(|| self.selection.clone());
        if !(doomed.is_some() || (ctrl && matches!(key, KeyCode::KeyZ | KeyCode::KeyY))) {
            return;
        }
        let was_dragging = self.dragger.as_ref().is_some_and(Dragger::is_dragging);
        self.cancel(context, preferences);
        let Ok(Scene { graph, .. }) = context.scenes.try_get_mut(self.scene) else { return };
        match (key, doomed) {
            (_, Some(doomed)) => {
                let change = Change::remove(graph, &doomed, &mut self.selection);
                let change = change.then(self.with_dragger(context, preferences, Dragger::follow_edits).flatten());
                if let Ok(scene) = context.scenes.try_get_mut(self.scene) {
                    self.history.push(&mut scene.graph, change);
                }
            }
            (KeyCode::KeyZ, _) if was_dragging => {}
            (KeyCode::KeyZ, _) => _ = self.history.undo(graph, &mut self.selection),
            _ => _ = self.history.redo(graph, &mut self.selection),
        }
        self.stale = true;
    }

    fn cancel(&mut self, context: &mut PluginContext, preferences: &Preferences) {
        self.with_dragger(context, preferences, Dragger::cancel);
    }

    fn with_dragger<R>(
        &mut self,
        context: &mut PluginContext,
        preferences: &Preferences,
        call: impl FnOnce(&mut Dragger, &mut Context) -> R,
    ) -> Option<R> {
        let graph = &mut context.scenes.try_get_mut(self.scene).ok()?.graph;
        let view = self.view(graph);
        if self.models != preferences.models {
            self.models.clone_from(&preferences.models);
            self.dragger.as_mut()?.index_mut().set_model_profiles(graph, &self.models, context.resource_manager);
        }
        Some(call(
            self.dragger.as_mut()?,
            &mut Context::new(graph, &mut self.selection, view, preferences, context.elapsed_time.into()),
        ))
    }
}
