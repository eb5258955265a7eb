//! A game with one script.

use fyrox::core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*};
use fyrox::plugin::{Plugin, PluginRegistrationContext, error::GameResult};
use fyrox::script::{ScriptContext, ScriptTrait};

#[derive(Clone, Debug, Default, Visit, Reflect)]
pub struct Game;

impl Plugin for Game {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        context.serialization_context.script_constructors.add::<Balloon>("Balloon");
        Ok(())
    }
}

/// Rises by so many metres a second.
#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "0d6c1f5e-8a41-4b7b-9a55-3f1f6f0c2b19")]
pub struct Balloon(pub f32);

impl ScriptTrait for Balloon {
    fn on_update(&mut self, context: &mut ScriptContext) -> GameResult {
        context.scene.graph[context.handle].local_transform_mut().offset([0.0, self.0 * context.dt, 0.0].into());
        Ok(())
    }
}
