//! The one line that a game adds.

use crate::batches::{Batches, Keeper};
use crate::build::site::SiteKeeper;
use crate::build::{BuildSite, Builder, Rule, SiteHandle};
use fyrox::core::TypeUuidProvider;
use fyrox::core::pool::Handle;
use fyrox::core::reflect::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::engine::SerializationContext;
use fyrox::event::Event;
use fyrox::fxhash::FxHashMap;
use fyrox::plugin::error::GameResult;
use fyrox::plugin::{Plugin, PluginContext, PluginRegistrationContext};
use fyrox::scene::Scene;
use std::rc::Rc;

/// Runs the [`BuildSite`] and the [`Builder`] of any scene that has them. It also draws the props that large layouts
/// keep in batches, and gives them their colliders.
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
    #[reflect(hidden)]
    #[visit(skip)]
    pub(crate) sites: SiteKeeper,
}

impl GamePlugin {
    /// Adds a rule to those that a site's script has.
    pub fn with_rule(mut self, rule: impl Rule + 'static) -> Self {
        self.sites.rules.push(Rc::new(rule));
        self
    }

    /// The way to the site that it runs. Give it to the game's own plugin. A script finds this one in `context.plugins`.
    pub fn site(&self) -> SiteHandle {
        self.sites.handle.clone()
    }
}

/// Makes the plugin's node and scripts known, unless they are.
pub fn register(types: &SerializationContext) {
    if !types.node_constructors.map().contains_key(&Batches::type_uuid()) {
        types.node_constructors.add::<Batches>();
    }
    if !types.script_constructors.map().contains_key(&BuildSite::type_uuid()) {
        types.script_constructors.add::<BuildSite>("Build Site").add::<Builder>("Builder");
    }
}

impl Plugin for GamePlugin {
    fn register(&self, context: PluginRegistrationContext) -> GameResult {
        register(context.serialization_context);
        Ok(())
    }

    fn on_os_event(&mut self, event: &Event<()>, mut context: PluginContext) -> GameResult {
        self.sites.on_os_event(event, &mut context);
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        self.keepers.retain(|&scene, _| context.scenes.is_valid_handle(scene));
        for (handle, scene) in context.scenes.pair_iter_mut() {
            self.keepers.entry(handle).or_insert_with(Keeper::with_colliders).update(&mut scene.graph);
        }
        self.sites.update(context);
        Ok(())
    }
}
