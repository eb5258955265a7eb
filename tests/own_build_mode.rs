use dragger_fyrox::build::{BuildMode, Building, Catalogue, Reach, read_save_if_any, write_save};
use dragger_fyrox::{Hud, pointer::Input, view_in};
use fyrox::plugin::{PluginContext, error::GameError, error::GameResult};
use fyrox::{core::pool::Handle, event::Event, scene::Scene, scene::camera::Camera};

const SAVE: &str = "built.ron";

pub struct Builder {
    build: BuildMode,
    hud: Hud,
    scene: Handle<Scene>,
    camera: Handle<Camera>,
}

impl Builder {
    /// Goes on from the save, at the game's start and after a hot reload.
    pub fn new(scene: Handle<Scene>, camera: Handle<Camera>, context: &mut PluginContext) -> Result<Self, GameError> {
        let catalogue = Catalogue::default().with("Wall", context.resource_manager.request("data/wall.rgs"));
        let saved = read_save_if_any(SAVE).map_err(GameError::user)?.unwrap_or_default();
        let root = context.scenes[scene].graph.get_root();
        let building = Building::resume(&mut context.scenes[scene], root, catalogue, saved).map_err(GameError::user)?;
        if context.user_interfaces.iter().next().is_none() {
            context.user_interfaces.add(Default::default());
        }
        let hud = Hud::over_screen(context.user_interfaces.first_mut());
        let build = BuildMode::new(building).with_rule(Reach(8.0));
        Ok(Self { build, hud, scene, camera })
    }

    /// Call this from your catalogue's button or key.
    pub fn hold(&mut self, name: &str, context: &mut PluginContext) -> bool {
        self.build.hold(&mut context.scenes[self.scene].graph, name).is_ok()
    }

    pub fn on_os_event(&mut self, event: &Event<()>, context: &mut PluginContext) {
        if let Some(input) = Input::from_event(event) {
            self.build.handle(&mut context.scenes[self.scene].graph, &input);
        }
    }

    pub fn update(&mut self, context: &mut PluginContext) -> GameResult {
        let (graph, ui) = (&mut context.scenes[self.scene].graph, context.user_interfaces.first_mut());
        let view = view_in(&graph[self.camera], context.graphics_context, ui);
        self.build.update(graph, view, context.dt.into());
        self.hud.show(ui, self.build.hud());

        if !self.build.authority_mut().take_accepted().is_empty() {
            write_save(SAVE, &self.build.building().save(graph)).map_err(GameError::user)?;
        }
        Ok(())
    }
}

use fyrox::core::{reflect::prelude::*, visitor::prelude::*};
use fyrox::graph::SceneGraph;
use fyrox::plugin::Plugin;

/// The template's game, calling the manual's `Builder`. It always holds a wall.
#[derive(Default, Visit, Reflect)]
#[reflect(non_cloneable)]
pub struct Game {
    #[visit(skip)]
    #[reflect(hidden)]
    builder: Option<Builder>,
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Game")
    }
}

impl Plugin for Game {
    fn init(&mut self, _: Option<&str>, mut context: PluginContext) -> GameResult {
        context.load_scene_or_ui::<Self>("data/scene.rgs");
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        let Some(builder) = &mut self.builder else {
            let Some((scene, loaded)) = context.scenes.pair_iter().next() else { return Ok(()) };
            let camera = loaded.graph.pair_iter().find(|(_, node)| node.is_camera());
            let (camera, _) = camera.ok_or_else(|| GameError::str("The scene has no camera. Add one."))?;
            self.builder = Some(Builder::new(scene, camera.transmute(), context)?);
            return Ok(());
        };
        if builder.build.in_hand().is_none() {
            builder.hold("Wall", context);
        }
        builder.update(context)
    }

    fn on_os_event(&mut self, event: &Event<()>, mut context: PluginContext) -> GameResult {
        self.builder.iter_mut().for_each(|builder| builder.on_os_event(event, &mut context));
        Ok(())
    }
}
