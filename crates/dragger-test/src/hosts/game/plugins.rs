//! A test's own game plugins, and what is brought to them: events, and the test's own calls.

use super::errors;
use dragger_fyrox::build::SiteHandle;
use fyrox::engine::executor::Executor;
use fyrox::event::Event;
use fyrox::plugin::error::GameResult;
use fyrox::plugin::{Plugin, PluginContext};
use std::any::TypeId;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

/// Something to do with a plugin in hand.
pub type Errand = Box<dyn FnOnce(&mut dyn Plugin, &mut PluginContext) -> GameResult + Send>;
type Queue = Rc<RefCell<VecDeque<Errand>>>;
/// A plugin's type, and what has it empty a queue in a coming tick.
pub type Courier = (TypeId, fn(&mut PluginContext, Queue));

/// A game's plugin, whatever its type.
#[allow(missing_docs, reason = "internal")]
pub trait GamePlugin {
    /// `None` unless it is Dragger's own.
    fn site(&self) -> Option<SiteHandle>;
    fn add_to_game(self: Box<Self>, executor: &mut Executor) -> Courier;
    #[cfg(feature = "editor")]
    fn add_to_editor(self: Box<Self>, editor: &mut fyroxed_base::Editor);
}

impl<P: Plugin> GamePlugin for P {
    fn site(&self) -> Option<SiteHandle> {
        (self as &dyn Plugin).cast().map(dragger_fyrox::GamePlugin::site)
    }

    fn add_to_game(self: Box<Self>, executor: &mut Executor) -> Courier {
        errors::add_watched(self, executor);
        // The end of a task is the only time that the engine lends one plugin to another's code.
        (TypeId::of::<P>(), |context, queue| {
            context.task_pool.spawn_plugin_task(async {}, move |(), plugin: &mut P, context| {
                for errand in queue.take() {
                    errors::note(errand(plugin, context), plugin, context);
                }
                Ok(())
            });
        })
    }

    #[cfg(feature = "editor")]
    fn add_to_editor(self: Box<Self>, editor: &mut fyroxed_base::Editor) {
        editor.add_game_plugin(*self);
    }
}

pub struct Mailbox(Vec<(Courier, Queue)>);

impl Mailbox {
    pub fn new(couriers: Vec<Courier>) -> Self {
        Self(couriers.into_iter().map(|courier| (courier, Queue::default())).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Says whether there is a plugin of that type.
    pub fn send(&self, plugin: TypeId, errand: Errand, context: &mut PluginContext) -> bool {
        let Some(((_, courier), queue)) = self.0.iter().find(|((other, _), _)| *other == plugin) else { return false };
        queue.borrow_mut().push_back(errand);
        courier(context, queue.clone());
        true
    }

    pub fn deliver(&self, event: &Event<()>, context: &mut PluginContext) {
        for &((plugin, _), _) in &self.0 {
            let event = event.clone();
            self.send(plugin, Box::new(move |plugin, context| plugin.on_os_event(&event, reborrow(context))), context);
        }
    }

    pub fn is_delivering(&self) -> bool {
        self.0.iter().any(|(_, queue)| !queue.borrow().is_empty())
    }
}

pub fn reborrow<'a, 'b: 'a>(context: &'a mut PluginContext<'_, 'b>) -> PluginContext<'a, 'a> {
    PluginContext {
        scenes: context.scenes,
        resource_manager: context.resource_manager,
        user_interfaces: context.user_interfaces,
        graphics_context: context.graphics_context,
        dt: context.dt,
        lag: context.lag,
        serialization_context: context.serialization_context,
        widget_constructors: context.widget_constructors,
        dyn_type_constructors: context.dyn_type_constructors,
        performance_statistics: context.performance_statistics,
        elapsed_time: context.elapsed_time,
        script_processor: context.script_processor,
        loop_controller: context.loop_controller,
        task_pool: context.task_pool,
        input_state: context.input_state,
    }
}
