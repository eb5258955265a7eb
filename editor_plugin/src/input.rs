//! From the editor's UI messages back to input events.

use fyrox::core::algebra::Vector2;
use fyrox::gui::message::{ButtonState, MouseButton, OsEvent, UiMessage};
use fyrox::gui::widget::WidgetMessage;
use fyroxed_base::Editor;

/// The viewport's share of a message, with positions in the viewport's pixels.
///
/// Keys go to the focused widget, so they are taken from anywhere, unless that widget used them.
pub fn to_event(message: &UiMessage, editor: &Editor) -> Option<OsEvent> {
    let on_frame = message.is_from(editor.scene_viewer.frame());
    let key = |button, state| OsEvent::KeyboardInput { button, state, text: String::new() };
    match *message.data::<WidgetMessage>()? {
        WidgetMessage::MouseMove { pos, .. } if on_frame => {
            Some(OsEvent::CursorMoved { position: in_viewport(pos, editor) })
        }
        WidgetMessage::MouseDown { button, .. } if on_frame => {
            Some(OsEvent::MouseInput { button, state: ButtonState::Pressed })
        }
        WidgetMessage::MouseUp { button, .. } => Some(OsEvent::MouseInput { button, state: ButtonState::Released }),
        WidgetMessage::MouseWheel { amount, .. } if on_frame => Some(OsEvent::MouseWheel(0.0, amount)),
        WidgetMessage::KeyDown(code) if !message.handled() => Some(key(code, ButtonState::Pressed)),
        WidgetMessage::KeyUp(code) => Some(key(code, ButtonState::Released)),
        _ => None,
    }
}

/// Where the left button went down in the viewport. After a change of tool or focus, no move need
/// have come before it.
pub fn pressed_at(message: &UiMessage, editor: &Editor) -> Option<Vector2<f32>> {
    match *message.data_from(editor.scene_viewer.frame())? {
        WidgetMessage::MouseDown { pos, button: MouseButton::Left } => Some(in_viewport(pos, editor)),
        _ => None,
    }
}

fn in_viewport(position: Vector2<f32>, editor: &Editor) -> Vector2<f32> {
    position - editor.scene_viewer.frame_bounds(editor.engine.user_interfaces.first()).position
}

/// Keeps the rest of the editor from acting on a message. The viewer ignores `handled`.
pub fn swallow(message: &mut UiMessage, editor: &Editor) {
    message.set_handled(true);
    message.destination = editor.engine.user_interfaces.first().root();
}
