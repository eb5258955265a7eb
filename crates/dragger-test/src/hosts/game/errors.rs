//! The errors that a game's plugin returns.
//!
//! With no window, Fyrox queues them and never reads the queue. Wrapping the plugin would hide its type from its own tasks,
//! so the engine is given the wrapper only for the one call that a [`Herald`] has announced.

use fyrox::core::pool::Handle;
use fyrox::core::reflect::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::engine::executor::Executor;
use fyrox::gui::UserInterface;
use fyrox::gui::message::UiMessage;
use fyrox::plugin::error::GameResult;
use fyrox::plugin::{DynamicPlugin, Plugin, PluginContext};
use std::cell::{Cell, RefCell};

thread_local! {
    static IS_ANNOUNCED: Cell<bool> = const { Cell::new(false) };
    static FIRST_UNHANDLED: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Adds a plugin to the engine, so that its errors are noted.
pub fn add_watched(plugin: Box<dyn Plugin>, executor: &mut Executor) {
    executor.add_plugin(Herald {});
    executor.add_dynamic_plugin_custom(Watched { plugin });
}

/// Offers an error to the game, as the engine would, and keeps it if the game does not handle it.
pub fn note(result: GameResult, plugin: &mut dyn Plugin, context: &mut PluginContext) {
    if let Some(error) = result.err().filter(|error| !plugin.on_game_error(context, error)) {
        FIRST_UNHANDLED.with_borrow_mut(|first| _ = first.get_or_insert_with(|| error.kind.to_string()));
    }
}

/// The first since the last call.
pub fn take_unhandled() -> Option<String> {
    FIRST_UNHANDLED.take()
}

/// Comes just before a game's plugin, so the engine makes each call to it first.
#[derive(Clone, Debug, Visit, Reflect)]
struct Herald {}

fn announce() -> GameResult {
    IS_ANNOUNCED.set(true);
    Ok(())
}

impl Plugin for Herald {
    fn init(&mut self, _: Option<&str>, _: PluginContext) -> GameResult {
        announce()
    }

    fn update(&mut self, _: &mut PluginContext) -> GameResult {
        announce()
    }

    fn on_ui_message(&mut self, _: &mut PluginContext, _: &UiMessage, _: Handle<UserInterface>) -> GameResult {
        announce()
    }
}

#[derive(Debug, Visit, Reflect)]
#[reflect(non_cloneable)]
struct Watched {
    #[visit(skip)]
    #[reflect(hidden)]
    plugin: Box<dyn Plugin>,
}

impl Plugin for Watched {
    fn init(&mut self, scene: Option<&str>, mut context: PluginContext) -> GameResult {
        note(self.plugin.init(scene, super::plugins::reborrow(&mut context)), &mut *self.plugin, &mut context);
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        note(self.plugin.update(context), &mut *self.plugin, context);
        Ok(())
    }

    fn on_ui_message(
        &mut self,
        context: &mut PluginContext,
        message: &UiMessage,
        ui: Handle<UserInterface>,
    ) -> GameResult {
        note(self.plugin.on_ui_message(context, message, ui), &mut *self.plugin, context);
        Ok(())
    }
}

impl DynamicPlugin for Watched {
    fn display_name(&self) -> String {
        "the game".to_owned()
    }

    fn is_reload_needed_now(&self) -> bool {
        false
    }

    fn as_loaded_ref(&self) -> &dyn Plugin {
        &*self.plugin
    }

    fn as_loaded_mut(&mut self) -> &mut dyn Plugin {
        if IS_ANNOUNCED.take() { self } else { &mut *self.plugin }
    }

    fn is_loaded(&self) -> bool {
        true
    }

    fn reload(&mut self, _: &mut dyn FnMut(&mut dyn Plugin) -> Result<(), String>) -> Result<(), String> {
        Ok(())
    }
}
