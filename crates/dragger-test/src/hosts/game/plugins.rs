//! A test's own game plugins, and the mouse events that reach their `on_os_event`.

use fyrox::dpi::PhysicalPosition;
use fyrox::engine::executor::Executor;
use fyrox::event::{DeviceId, ElementState, Event, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use fyrox::gui::message::{self, ButtonState, OsEvent};
use fyrox::plugin::{Plugin, PluginContext};
use fyrox::window::WindowId;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

type Queue = Rc<RefCell<VecDeque<Event<()>>>>;

/// Has a plugin empty a queue of events in a coming tick.
pub type Courier = fn(&mut PluginContext, Queue);

/// A game's plugin, whatever its type.
pub trait GamePlugin {
    fn add_to_game(self: Box<Self>, executor: &mut Executor) -> Courier;
    #[cfg(feature = "editor")]
    fn add_to_editor(self: Box<Self>, editor: &mut fyroxed_base::Editor);
}

impl<P: Plugin> GamePlugin for P {
    fn add_to_game(self: Box<Self>, executor: &mut Executor) -> Courier {
        executor.add_plugin(*self);
        // The end of a task is the only time that the engine lends one plugin to another's code.
        |context, queue| {
            context.task_pool.spawn_plugin_task(async {}, move |(), plugin: &mut P, context| {
                let events = std::mem::take(&mut *queue.borrow_mut());
                events.iter().try_for_each(|event| plugin.on_os_event(event, reborrow(context)))
            });
        }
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

    pub fn deliver(&self, event: &OsEvent, context: &mut PluginContext) {
        let Some(event) = window_event(event) else { return };
        for (courier, queue) in &self.0 {
            queue.borrow_mut().push_back(Event::WindowEvent { window_id: WindowId::dummy(), event: event.clone() });
            courier(context, queue.clone());
        }
    }

    pub fn is_delivering(&self) -> bool {
        self.0.iter().any(|(_, queue)| !queue.borrow().is_empty())
    }
}

/// winit lets no other crate make a key event, so keys reach a game through its UI only.
fn window_event(event: &OsEvent) -> Option<WindowEvent> {
    let device_id = DeviceId::dummy();
    Some(match *event {
        OsEvent::CursorMoved { position } => WindowEvent::CursorMoved {
            device_id,
            position: PhysicalPosition::new(position.x.into(), position.y.into()),
        },
        OsEvent::MouseWheel(x, y) => {
            WindowEvent::MouseWheel { device_id, delta: MouseScrollDelta::LineDelta(x, y), phase: TouchPhase::Moved }
        }
        OsEvent::MouseInput { button, state } => WindowEvent::MouseInput {
            device_id,
            state: if state == ButtonState::Pressed { ElementState::Pressed } else { ElementState::Released },
            button: match button {
                message::MouseButton::Left => MouseButton::Left,
                message::MouseButton::Right => MouseButton::Right,
                message::MouseButton::Middle => MouseButton::Middle,
                message::MouseButton::Back => MouseButton::Back,
                message::MouseButton::Forward => MouseButton::Forward,
                message::MouseButton::Other(number) => MouseButton::Other(number),
            },
        },
        _ => return None,
    })
}

fn reborrow<'a, 'b: 'a>(context: &'a mut PluginContext<'_, 'b>) -> PluginContext<'a, 'a> {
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
