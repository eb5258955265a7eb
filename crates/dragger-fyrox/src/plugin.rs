//! The one line that a game adds.

use crate::batches::{Batches, Keeper};
use fyrox::core::TypeUuidProvider;
use fyrox::core::pool::Handle;
use fyrox::core::reflect::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::fxhash::FxHashMap;
use fyrox::plugin::error::GameResult;
use fyrox::plugin::{Plugin, PluginContext, PluginRegistrationContext};
use fyrox::scene::Scene;

/// Draws the props that large layouts keep in batches, in every scene, and gives them their colliders.
///
/// Add it in each of the game's executors, beside the game's own plugin:
///
/// ```
/// # fn start(executor: &mut fyrox::engine::executor::Executor) {
/// executor.add_plugin(dragger_fyrox::GamePlugin::default());
/// # }
/// ```
#[derive(Debug, Default, Reflect, Visit)]
#[reflect(non_cloneable)]
pub struct GamePlugin {
    #[reflect(hidden)]
    #[visit(skip)]
    keepers: FxHashMap<Handle<Scene>, Keeper>,
}

impl Plugin for GamePlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        let nodes = &context.serialization_context.node_constructors;
        if !nodes.map().contains_key(&Batches::type_uuid()) {
            nodes.add::<Batches>();
        }
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        self.keepers.retain(|&scene, _| context.scenes.is_valid_handle(scene));
        for (handle, scene) in context.scenes.pair_iter_mut() {
            self.keepers.entry(handle).or_insert_with(Keeper::with_colliders).update(&mut scene.graph);
        }
        Ok(())
    }
}
