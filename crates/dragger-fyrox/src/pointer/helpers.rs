//! The methods that add and remove listeners.

use super::callback::{DragOptions, PointerDrag};
use super::events::{Entity, PointerEvents};
use dragger_core::internal::DragKind;
use fyrox::core::pool::Handle;
use fyrox::gui::UiNode;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

macro_rules! helpers {
    ($($kind:ident: $on_node:ident, $remove_node:ident, $on_widget:ident, $remove_widget:ident;)+) => {
        impl PointerEvents {$(
            #[doc = concat!("Calls back on each [`", stringify!($kind), "`](DragKind::", stringify!($kind), ") of a node or of what is beneath it, instead of any earlier callback.")]
            pub fn $on_node(&mut self, node: Handle<Node>, options: DragOptions, callback: impl FnMut(&PointerDrag, &mut Graph) + 'static) {
                self.listeners.insert((Entity::Node(node.into()), DragKind::$kind), (options, Box::new(callback)));
            }

            #[doc = concat!("Undoes [`", stringify!($on_node), "`](Self::", stringify!($on_node), ").")]
            pub fn $remove_node(&mut self, node: Handle<Node>) {
                self.listeners.remove(&(Entity::Node(node.into()), DragKind::$kind));
            }

            #[doc = concat!("Calls back on each [`", stringify!($kind), "`](DragKind::", stringify!($kind), ") of a widget. The movement is in [`info`](Self::info).")]
            pub fn $on_widget(&mut self, widget: Handle<UiNode>, mut callback: impl FnMut() + 'static) {
                self.listeners.insert((Entity::Widget(widget.into()), DragKind::$kind), (DragOptions::default(), Box::new(move |_, _| callback())));
            }

            #[doc = concat!("Undoes [`", stringify!($on_widget), "`](Self::", stringify!($on_widget), ").")]
            pub fn $remove_widget(&mut self, widget: Handle<UiNode>) {
                self.listeners.remove(&(Entity::Widget(widget.into()), DragKind::$kind));
            }
        )+}
    };
}

helpers! {
    Drag: on_pointer_drag, remove_on_pointer_drag, on_mouse_drag, remove_on_mouse_drag;
    DragLocked: on_pointer_drag_locked, remove_on_pointer_drag_locked, on_mouse_drag_locked, remove_on_mouse_drag_locked;
    Click: on_pointer_click, remove_on_pointer_click, on_mouse_click, remove_on_mouse_click;
    HoverEnter: on_pointer_hover_enter, remove_on_pointer_hover_enter, on_mouse_enter, remove_on_mouse_enter;
    HoverLeave: on_pointer_hover_leave, remove_on_pointer_hover_leave, on_mouse_leave, remove_on_mouse_leave;
    DragEnd: on_pointer_drag_end, remove_on_pointer_drag_end, on_mouse_drag_end, remove_on_mouse_drag_end;
}
