//! From the editor's UI messages back to input events.

use fyrox::core::algebra::Vector2;
use fyrox::gui::key::HotKey;
use fyrox::gui::message::{ButtonState, KeyCode, MouseButton, OsEvent, UiMessage};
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
        WidgetMessage::Text(ref text) => {
            Some(OsEvent::KeyboardInput { button: KeyCode::Unknown, state: ButtonState::Pressed, text: text.clone() })
        }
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

/// Whether an event is a press of one of the editor's keys, whether or not its Ctrl has come as a message.
pub(crate) fn is_one_of<const N: usize>(event: &OsEvent, keys: [&HotKey; N], editor: &Editor) -> bool {
    let OsEvent::KeyboardInput { button: code, state: ButtonState::Pressed, .. } = *event else { return false };
    keys.contains(&&HotKey::Some { code, modifiers: editor.engine.user_interfaces.first().keyboard_modifiers() })
}

/// Whether the editor takes a key for its history.
pub fn is_undo_or_redo(event: &OsEvent, editor: &Editor) -> bool {
    is_one_of(event, [&editor.settings.key_bindings.undo, &editor.settings.key_bindings.redo], editor)
}

fn in_viewport(position: Vector2<f32>, editor: &Editor) -> Vector2<f32> {
    position - editor.scene_viewer.frame_bounds(editor.engine.user_interfaces.first()).position
}

/// Keeps the rest of the editor from acting on a message. The viewer ignores `handled`.
pub fn swallow(message: &mut UiMessage, editor: &Editor) {
    message.set_handled(true);
    message.destination = editor.engine.user_interfaces.first().root();
}

/// Keeps a digit from changing the editor's tool while it may be part of a number. The interface sends a key
/// first and its text after it, so one that turns out to have had no text is the editor's after all.
#[derive(Default)]
pub struct Digits(Option<KeyCode>);

impl Digits {
    /// Whether the event is such a digit.
    pub fn withholds(&mut self, event: &OsEvent) -> bool {
        let OsEvent::KeyboardInput { button, state: ButtonState::Pressed, .. } = *event else { return false };
        self.0 = Some(button).filter(|code| code.as_ref().starts_with("Digit"));
        self.0.is_some()
    }

    /// The key that has been let go without typing anything.
    pub fn given_back(&mut self, event: &OsEvent) -> Option<KeyCode> {
        self.0.take_if(|code| matches!(event, OsEvent::KeyboardInput { button, state: ButtonState::Released, .. } if button == code))
    }
}
