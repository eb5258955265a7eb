
use fyrox::core::{reflect::prelude::*, visitor::prelude::*};
use fyrox::graph::SceneGraph;
use fyrox::plugin::{error::GameResult, Plugin};

pub use fyrox;

/// The template's game, calling the manual's `Builder`. It holds a wall, and saves what is built.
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
        let Some((scene, loaded)) = context.scenes.pair_iter().next() else { return Ok(()) };
        let (camera, _) = loaded.graph.pair_iter().find(|(_, node)| node.is_camera()).unwrap();
        let builder = self.builder.get_or_insert_with(|| Builder::new(scene, camera.transmute(), context));
        if builder.0.in_hand().is_none() {
            builder.hold("Wall", context);
        }
        builder.update(context);
        let saved = builder.0.building().save(&context.scenes[scene].graph);
        if !saved.pieces.is_empty() {
            dragger_fyrox::build::write_save("built.ron", &saved).unwrap();
        }
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, mut context: PluginContext) -> GameResult {
        self.builder.iter_mut().for_each(|builder| builder.on_os_event(event, &mut context));
        Ok(())
    }
}
