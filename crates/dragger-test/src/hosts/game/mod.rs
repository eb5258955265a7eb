//! Fyrox's game executor as a host.

mod errors;
mod events;
mod gameplay;
mod plugins;
mod runtime;
mod window;

pub use gameplay::Gameplay;
pub use plugins::{Errand, GamePlugin};

use super::{JobQueue, RunningHost, Setup, TICK};
use crate::error::Error;
use crate::format::{Camera, Scenario};
use dragger_fyrox::build::{BuildMode, Builder, RunningSite, SiteHandle};
use dragger_fyrox::internal::Loaders;
use dragger_fyrox::internal::vector2;
use dragger_fyrox::internal::view_of;
use dragger_fyrox::pointer::Input;
use dragger_fyrox::{Change, Context, Dragger, Preferences, View};
use fyrox::core::pool::Handle;
use fyrox::core::reflect::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::dpi::PhysicalSize;
use fyrox::engine::executor::Executor;
use fyrox::engine::{GraphicsContext, GraphicsContextParams};
use fyrox::event::WindowEvent;
use fyrox::gui::UiContainer;
use fyrox::gui::message::{ButtonState, OsEvent};
use fyrox::plugin::error::GameResult;
use fyrox::plugin::{Plugin, PluginContext};
use fyrox::scene::Scene;
use fyrox::scene::node::Node;
use fyrox::window::WindowAttributes;
use glam::DVec2;
use plugins::Mailbox;
use runtime::Runtime;
use std::any::TypeId;
use window::Window;

/// Drawing takes far longer than a tick, so a window that nobody watches is drawn only this often.
pub const TICKS_TO_A_FRAME: u64 = 8;

pub fn run(setup: Setup, jobs: JobQueue) -> Result<(), Error> {
    let viewport = DVec2::from(setup.scenario.viewport);
    let window_attributes = WindowAttributes::default()
        .with_title("Dragger")
        .with_resizable(false)
        .with_visible(setup.window >= super::Window::Shown)
        .with_inner_size(PhysicalSize::new(viewport.x, viewport.y));
    let params = GraphicsContextParams { window_attributes, vsync: true, ..Default::default() };
    let event_loop = setup.event_loop()?;
    let needs_window = event_loop.is_some();
    let mut executor = Executor::from_params(event_loop, params);
    // Every tick is a sixtieth of a second, however long the driver took.
    executor.set_throttle_threshold(f32::INFINITY);
    executor.set_resource_hot_reloading_enabled(false);
    super::load_from_sandbox(&executor.resource_manager);

    // The driver gives a site its input itself, so Dragger's own plugin is not in the mailbox.
    let (mut own, others): (Vec<Box<dyn GamePlugin>>, _) =
        setup.game_plugins.into_iter().partition(|plugin| plugin.site().is_some());
    let mailbox = Mailbox::new(others.into_iter().map(|plugin| plugin.add_to_game(&mut executor)).collect());
    let own = own.pop().or_else(|| setup.dragger.then(|| Box::new(dragger_fyrox::GamePlugin::default()) as _));
    let site_handle = own.as_ref().and_then(|plugin| plugin.site()).unwrap_or_default();
    own.into_iter().for_each(|plugin| _ = plugin.add_to_game(&mut executor));
    let state = State {
        runtime: None,
        window: None,
        mailbox,
        devices: Default::default(),
        own_scene: None,
        site_handle,
        site: None,
        preferences: setup.scenario.preferences.clone(),
        viewport,
        dragger: setup.dragger,
        needs_window,
        simulating: false,
        scenes: Vec::new(),
        ticks: 0,
        ticks_to_a_frame: needs_window.then_some(if setup.window >= super::Window::Watched {
            1
        } else {
            TICKS_TO_A_FRAME
        }),
    };
    executor.add_plugin(Conductor { inner: Some((jobs, state)) });
    executor.run();
    Ok(())
}

/// Lends the game to the driver once in each tick.
#[derive(Default, Visit, Reflect)]
#[reflect(non_cloneable)]
struct Conductor {
    #[visit(skip)]
    #[reflect(hidden)]
    inner: Option<(JobQueue, State)>,
}

impl std::fmt::Debug for Conductor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Conductor")
    }
}

struct State {
    runtime: Option<Runtime>,
    window: Option<Window>,
    mailbox: Mailbox,
    devices: events::Devices,
    /// The scene of a game's plugin, once the test looks at that and not at the scenario's.
    own_scene: Option<Handle<Scene>>,
    site_handle: SiteHandle,
    /// It is taken from its handle while the driver has the game.
    site: Option<RunningSite>,
    preferences: Preferences,
    viewport: DVec2,
    dragger: bool,
    needs_window: bool,
    simulating: bool,
    /// Those of the last tick.
    scenes: Vec<Handle<Scene>>,
    ticks: u64,
    /// `None` with no window.
    ticks_to_a_frame: Option<u64>,
}

impl State {
    /// The dragger and the gameplay, unless the test looks at a scene that they know nothing of.
    fn in_sight(&self) -> Option<&Runtime> {
        self.runtime.as_ref().filter(|_| self.own_scene.is_none())
    }
}

impl RunningGame<'_, '_, '_> {
    fn scene_in_sight(&self) -> Option<Handle<Scene>> {
        self.state.own_scene.or(self.state.runtime.as_ref().map(|runtime| runtime.scene))
    }

    /// Says whether a site is open.
    fn send_to_the_site(&mut self, input: &Input) -> bool {
        let Some(site) = &mut self.state.site else { return false };
        if let Ok(scene) = self.context.scenes.try_get_mut(site.scene()) {
            site.handle(input, scene, self.context.user_interfaces);
        }
        true
    }
}

impl Plugin for Conductor {
    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        let Some((jobs, state)) = &mut self.inner else { return Ok(()) };
        for ui in context.user_interfaces.iter_mut().filter(|_| !state.needs_window) {
            ui.set_screen_size(vector2(state.viewport));
        }
        if let Some(runtime) = &mut state.runtime {
            runtime.after_tick(context, &state.preferences);
        }
        state.site_handle.swap(&mut state.site);
        let going_on = jobs.serve(&mut RunningGame { context, state });
        state.site_handle.swap(&mut state.site);
        if let Some(runtime) = &mut state.runtime {
            state
                .window
                .take_if(|_| state.own_scene.is_some())
                .into_iter()
                .for_each(|window| window.close(runtime, context));
            state.window.iter_mut().for_each(|window| window.show(runtime, context, &state.preferences));
            runtime.gameplay.simulating = state.simulating;
            runtime.before_tick(context, state.simulating);
        }
        if !going_on {
            context.loop_controller.exit();
        }

        // Lag makes the executor tick again at once. It has to leave that loop to draw, to exit,
        // and to start a new scene's scripts.
        let scenes: Vec<Handle<Scene>> = context.scenes.pair_iter().map(|(handle, _)| handle).collect();
        let has_a_new_scene = scenes.iter().any(|scene| !state.scenes.contains(scene));
        state.scenes = scenes;
        state.ticks += 1;
        let draws = state.ticks_to_a_frame.is_some_and(|period| state.ticks % period == 0);
        let hurry = going_on && !has_a_new_scene && !draws;
        *context.lag = if hurry { 3.0 * TICK as f32 } else { TICK as f32 };
        Ok(())
    }
}

struct RunningGame<'a, 'b, 'c> {
    context: &'a mut PluginContext<'b, 'c>,
    state: &'a mut State,
}

impl RunningHost for RunningGame<'_, '_, '_> {
    fn loaders(&self) -> Loaders {
        Loaders {
            resources: self.context.resource_manager.clone(),
            serialization: self.context.serialization_context.clone(),
            dyn_types: self.context.dyn_type_constructors.clone(),
        }
    }

    fn open(&mut self, scene: Scene, scenario: &Scenario) -> Result<(), Error> {
        let runtime = Runtime::new(scene, scenario, self.context, self.state.dragger)?;
        let is_a_site = scenario.build.as_ref().is_some_and(|spec| spec.is_a_site);
        self.state.site_handle.set_stage(runtime.scene, is_a_site.then_some(runtime.root));
        for (_, node) in self.context.scenes[runtime.scene].graph.pair_iter_mut().filter(|_| is_a_site) {
            node.try_get_scripts_mut::<Builder>().for_each(|builder| *builder.camera = runtime.rig.camera.to_base());
        }
        self.state.window = self.state.needs_window.then(|| Window::new(&runtime, self.context));
        self.state.runtime = Some(runtime);
        Ok(())
    }

    fn ready(&mut self) -> bool {
        matches!(self.context.graphics_context, GraphicsContext::Initialized(_)) == self.state.needs_window
    }

    fn scene(&self) -> Option<(&Scene, Handle<Node>)> {
        if let Some(own) = self.state.own_scene {
            return self.context.scenes.try_get(own).ok().map(|scene| (scene, scene.graph.get_root()));
        }
        let runtime = self.state.runtime.as_ref()?;
        Some((self.context.scenes.try_get(runtime.scene).ok()?, runtime.root))
    }

    fn scene_mut(&mut self) -> Option<&mut Scene> {
        let runtime = self.state.runtime.as_mut()?;
        runtime.stale = true;
        self.context.scenes.try_get_mut(self.state.own_scene.unwrap_or(runtime.scene)).ok()
    }

    fn copy_of_level(&mut self) -> Option<Scene> {
        self.state.runtime.as_mut()?.copy_of_level(self.context, &self.state.preferences)
    }

    fn view(&self) -> Option<View> {
        let graph = &self.scene()?.0.graph;
        if self.state.own_scene.is_none() {
            return Some(self.state.runtime.as_ref()?.view(graph));
        }
        let mut cameras = graph.linear_iter().filter_map(|node| node.cast::<fyrox::scene::camera::Camera>());
        cameras
            .find(|camera| camera.is_enabled() && camera.is_globally_enabled())
            .map(|camera| view_of(camera, vector2(self.state.viewport)))
    }

    fn origin(&self) -> DVec2 {
        DVec2::ZERO
    }

    fn set_camera(&mut self, camera: &Camera) {
        if let Some(runtime) = &self.state.runtime
            && let Ok(scene) = self.context.scenes.try_get_mut(runtime.scene)
        {
            runtime.rig.point(&mut scene.graph, camera);
        }
    }

    fn interfaces(&mut self) -> &mut UiContainer {
        self.context.user_interfaces
    }

    fn graphics(&mut self) -> (&mut GraphicsContext, &UiContainer) {
        (self.context.graphics_context, self.context.user_interfaces)
    }

    fn send(&mut self, event: OsEvent) {
        let mut on_widget = false;
        for ui in self.context.user_interfaces.iter_mut() {
            ui.process_os_event(&event);
            let picked = ui.hit_test(ui.cursor_position());
            on_widget |= picked.is_some() && picked != ui.root();
        }
        self.state.devices.os_events(&event).iter().for_each(|event| self.state.mailbox.deliver(event, self.context));
        let for_widget = on_widget && matches!(event, OsEvent::MouseInput { state: ButtonState::Pressed, .. });
        let input = Input::Os(event);
        self.send_to_the_site(&input);
        let runtime = self.state.runtime.as_mut().filter(|_| !for_widget && self.state.own_scene.is_none());
        if let (Some(runtime), Input::Os(event)) = (runtime, input) {
            runtime.handle(event, self.context, &self.state.preferences);
        }
    }

    fn send_from_device(&mut self, input: Input) -> bool {
        let has_plugins = !self.state.mailbox.is_empty();
        if has_plugins {
            self.state.devices.events(&input).iter().for_each(|event| self.state.mailbox.deliver(event, self.context));
        }
        // With plugins, a pad's input waits for the site's own poll.
        let is_polled = has_plugins && matches!(input, Input::Pad(..) | Input::PadStick(_));
        if !is_polled && self.send_to_the_site(&input) {
            return true;
        }
        let gameplay = self.gameplay_mut().filter(|(gameplay, _)| !gameplay.is_unused());
        gameplay.map(|(gameplay, scene)| gameplay.handle(&input, scene)).is_some() || has_plugins
    }

    fn visit_plugin(&mut self, plugin: TypeId, errand: Errand) -> bool {
        self.state.mailbox.send(plugin, errand, self.context)
    }

    fn use_game_scene(&mut self) -> bool {
        let stage = self.state.runtime.as_ref().map(|runtime| runtime.scene);
        let is_played = |(handle, scene): &(Handle<Scene>, &Scene)| {
            Some(*handle) != stage && *scene.enabled && scene.rendering_options.render_target.is_none()
        };
        self.state.own_scene = self.context.scenes.pair_iter().find(is_played).map(|(handle, _)| handle);
        self.state.own_scene.is_some()
    }

    fn is_delivering(&self) -> bool {
        self.state.mailbox.is_delivering()
    }

    fn set_focused(&mut self, focused: bool) {
        self.state.mailbox.deliver(&events::of_window(WindowEvent::Focused(focused)), self.context);
        if !focused {
            self.send_to_the_site(&Input::FocusLost);
        }
        if let Some(runtime) = self.state.runtime.as_mut().filter(|_| !focused) {
            runtime.lose_focus(self.context, &self.state.preferences);
        }
    }

    fn set_simulating(&mut self, simulating: bool) {
        self.state.simulating = simulating;
    }

    fn dragger(&self) -> Option<&Dragger> {
        self.state.in_sight()?.dragger.as_ref()
    }

    fn gameplay(&self) -> Option<&Gameplay> {
        self.state.runtime.as_ref().map(|runtime| &runtime.gameplay)
    }

    fn gameplay_mut(&mut self) -> Option<(&mut Gameplay, &mut Scene)> {
        let runtime = self.state.runtime.as_mut()?;
        Some((&mut runtime.gameplay, self.context.scenes.try_get_mut(runtime.scene).ok()?))
    }

    fn build_mode(&self) -> Option<&BuildMode> {
        let site = self.state.site.as_ref().filter(|site| Some(site.scene()) == self.scene_in_sight());
        site.map(RunningSite::build_mode).or_else(|| self.state.in_sight()?.gameplay.build.as_ref())
    }

    fn build_mode_mut(&mut self) -> Option<(&mut BuildMode, &mut Scene)> {
        let (scene, State { site, runtime, own_scene, .. }) = (self.scene_in_sight()?, &mut *self.state);
        let of_the_site = site.as_mut().filter(|site| site.scene() == scene).map(RunningSite::build_mode_mut);
        let build = of_the_site
            .or(runtime.as_mut().filter(|_| own_scene.is_none()).and_then(|runtime| runtime.gameplay.build.as_mut()))?;
        Some((build, self.context.scenes.try_get_mut(scene).ok()?))
    }

    fn site(&self) -> Option<&SiteHandle> {
        Some(&self.state.site_handle)
    }

    fn canvas(&mut self) -> Option<(&mut GraphicsContext, &mut Scene)> {
        let scene = self.state.own_scene.or(self.state.runtime.as_ref().map(|runtime| runtime.scene))?;
        Some((self.context.graphics_context, self.context.scenes.try_get_mut(scene).ok()?))
    }

    fn has_a_backdrop(&self) -> bool {
        self.state.own_scene.is_some()
    }

    fn preferences(&self) -> Preferences {
        self.state.preferences.clone()
    }

    fn set_preferences(&mut self, preferences: Preferences) {
        self.state.preferences = preferences;
    }

    fn selection(&self) -> Vec<Handle<Node>> {
        self.state.in_sight().map(|runtime| runtime.selection.clone()).unwrap_or_default()
    }

    fn select(&mut self, nodes: Vec<Handle<Node>>, undoable: bool) {
        if let Some(runtime) = &mut self.state.runtime {
            runtime.select(nodes, undoable, self.context, &self.state.preferences);
        }
    }

    fn edit(&mut self, call: &mut dyn FnMut(&mut Dragger, &mut Context) -> Option<Change>) -> Result<(), Error> {
        self.state.runtime.as_mut().ok_or_else(super::no_scene)?.edit(call, self.context, &self.state.preferences)
    }

    fn undo_depth(&self) -> Option<usize> {
        let of_the_dragger =
            || self.state.in_sight().filter(|runtime| runtime.dragger.is_some()).map(|runtime| runtime.history.depth());
        self.build_mode().map(BuildMode::undo_depth).or_else(of_the_dragger)
    }

    fn take_game_error(&mut self) -> Option<String> {
        errors::take_unhandled()
    }
}
