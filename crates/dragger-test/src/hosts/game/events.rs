//! From a test's inputs to the events that a window would have sent.

use dragger_fyrox::internal::{inject_pad, pixel};
use dragger_fyrox::pointer::Input;
use fyrox::dpi::PhysicalPosition;
use fyrox::event::{
    DeviceEvent, DeviceId, ElementState, Event, KeyEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent,
};
use fyrox::fxhash::FxHashMap;
use fyrox::gui::message::{self, ButtonState, KeyCode, OsEvent};
use fyrox::keyboard::{Key, KeyLocation, ModifiersState, NativeKey, NativeKeyCode, PhysicalKey};
use fyrox::window::WindowId;
use glam::DVec2;

/// Where the cursor and each finger were.
#[derive(Default)]
pub struct Devices {
    cursor: Option<DVec2>,
    fingers: FxHashMap<u64, DVec2>,
}

pub fn of_window(event: WindowEvent) -> Event<()> {
    Event::WindowEvent { window_id: WindowId::dummy(), event }
}

fn motion(delta: DVec2) -> Event<()> {
    Event::DeviceEvent { device_id: DeviceId::dummy(), event: DeviceEvent::MouseMotion { delta: delta.into() } }
}

impl Devices {
    /// Fyrox has no events for pads, so those wait for the next `Gamepads::poll`.
    pub fn events(&mut self, input: &Input) -> Vec<Event<()>> {
        match *input {
            Input::Os(ref event) => return self.os_events(event),
            Input::MouseMotion(delta) => return vec![motion(delta)],
            Input::Pad(button, down) => inject_pad(Input::Pad(button, down)),
            Input::PadStick(tilt) => inject_pad(Input::PadStick(tilt)),
            _ => {}
        }
        Vec::new()
    }

    pub fn os_events(&mut self, event: &OsEvent) -> Vec<Event<()>> {
        let (device_id, mut moved) = (DeviceId::dummy(), None);
        let physical = |at: DVec2| PhysicalPosition::new(at.x, at.y);
        let event = match *event {
            OsEvent::CursorMoved { position } => {
                // A real mouse reports its own movement as well as the cursor's.
                moved = self.cursor.replace(pixel(position)).map(|from| motion(pixel(position) - from));
                WindowEvent::CursorMoved { device_id, position: physical(pixel(position)) }
            }
            OsEvent::MouseWheel(x, y) => WindowEvent::MouseWheel {
                device_id,
                delta: MouseScrollDelta::LineDelta(x, y),
                phase: TouchPhase::Moved,
            },
            OsEvent::MouseInput { button, state } => {
                WindowEvent::MouseInput { device_id, state: element_state(state), button: mouse_button(button) }
            }
            OsEvent::KeyboardInput { button, state, ref text } => {
                WindowEvent::KeyboardInput { device_id, event: key_event(button, state, text), is_synthetic: false }
            }
            OsEvent::KeyboardModifiers(held) => {
                let flags = [
                    (held.shift, ModifiersState::SHIFT),
                    (held.control, ModifiersState::CONTROL),
                    (held.alt, ModifiersState::ALT),
                    (held.system, ModifiersState::SUPER),
                ];
                let state: ModifiersState =
                    flags.into_iter().filter_map(|(is_held, flag)| is_held.then_some(flag)).collect();
                WindowEvent::ModifiersChanged(state.into())
            }
            OsEvent::Touch { phase, location, id, .. } => {
                // A finger lifts where it last was.
                self.fingers.extend(Some((id, pixel(location))).filter(|(_, at)| at.is_finite()));
                let location = physical(self.fingers.get(&id).copied().unwrap_or_default());
                WindowEvent::Touch(Touch { device_id, phase: touch_phase(phase), location, force: None, id })
            }
        };
        moved.into_iter().chain([of_window(event)]).collect()
    }
}

fn key_event(code: KeyCode, state: ButtonState, text: &str) -> KeyEvent {
    // SAFETY: winit has no constructor, and one private field, which holds a key and a text. In winit 0.30, zero bytes
    // are an empty inline string or a first variant in every field, so they are valid and own no memory.
    #[allow(unsafe_code, reason = "there is no other way to make one")]
    let mut event: KeyEvent = unsafe { std::mem::zeroed() };
    event.physical_key = match code {
        KeyCode::Unknown => PhysicalKey::Unidentified(NativeKeyCode::Unidentified),
        known => PhysicalKey::Code(fyrox::utils::translate_key_from_ui(known)),
    };
    event.text = (!text.is_empty()).then(|| text.into());
    event.logical_key = event.text.clone().map_or(Key::Unidentified(NativeKey::Unidentified), Key::Character);
    (event.location, event.state, event.repeat) = (KeyLocation::Standard, element_state(state), false);
    event
}

fn element_state(state: ButtonState) -> ElementState {
    if state == ButtonState::Pressed { ElementState::Pressed } else { ElementState::Released }
}

fn touch_phase(phase: message::TouchPhase) -> TouchPhase {
    match phase {
        message::TouchPhase::Started => TouchPhase::Started,
        message::TouchPhase::Moved => TouchPhase::Moved,
        message::TouchPhase::Ended => TouchPhase::Ended,
        message::TouchPhase::Cancelled => TouchPhase::Cancelled,
    }
}

fn mouse_button(button: message::MouseButton) -> MouseButton {
    match button {
        message::MouseButton::Left => MouseButton::Left,
        message::MouseButton::Right => MouseButton::Right,
        message::MouseButton::Middle => MouseButton::Middle,
        message::MouseButton::Back => MouseButton::Back,
        message::MouseButton::Forward => MouseButton::Forward,
        message::MouseButton::Other(number) => MouseButton::Other(number),
    }
}
