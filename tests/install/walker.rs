use fyrox::core::{algebra::Vector3, reflect::prelude::*, visitor::prelude::*};
use fyrox::graph::SceneGraph;
use fyrox::plugin::{Plugin, PluginContext, error::GameResult};

/// The template's game. Its player walks along Z, and writes down how far it has come after each 60 ticks.
#[derive(Default, Visit, Reflect, Debug)]
#[reflect(non_cloneable)]
pub struct Game {
    ticks: u32,
}

impl Plugin for Game {
    fn init(&mut self, _: Option<&str>, mut context: PluginContext) -> GameResult {
        context.load_scene_or_ui::<Self>("data/scene.rgs");
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        let Some(graph) = context.scenes.iter_mut().next().map(|scene| &mut scene.graph) else { return Ok(()) };
        let Some((player, _)) = graph.find_by_name_from_root("Player") else { return Ok(()) };
        let body = graph[player].as_rigid_body_mut();
        // A slow window takes long ticks, so it goes 5 cm in each.
        body.set_lin_vel(Vector3::z() * (0.05 / context.dt).min(3.0));
        self.ticks += 1;
        if self.ticks % 60 == 0 {
            std::fs::write(format!("walked-{}.txt", self.ticks / 60), body.global_position().z.to_string()).unwrap();
        }
        Ok(())
    }
}
