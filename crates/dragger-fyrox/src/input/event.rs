use dragger_core::Ray;
use fyrox::event::{DeviceEvent, Event, MouseScrollDelta, WindowEvent};
use fyrox::gui::message::OsEvent;
use glam::DVec2;

pub(super) const PIXELS_IN_A_NOTCH: f64 = 100.0;

/// An event from any device.
#[derive(Debug)]
#[non_exhaustive]
pub enum Input {
    /// The mouse, the keyboard or a finger.
    Os(OsEvent),
    /// The mouse's own movement, which goes on while the pointer is locked.
    MouseMotion(DVec2),
    /// A pad's button, and whether it went down.
    Pad(PadButton, bool),
    /// The tilt of the stick that moves a pad's cursor, from −1 to 1 with Y down.
    PadStick(DVec2),
    /// Where a wand points, in the world.
    Wand(Ray),
    /// Whether a wand's trigger went down.
    WandTrigger(bool),
    /// The window lost the focus, which cancels whatever is held.
    FocusLost,
}

impl Input {
    /// Fyrox's own events cannot be cloned.
    pub(crate) fn copy(&self) -> Self {
        match *self {
            Self::Os(ref event) => Self::Os(match *event {
                OsEvent::MouseInput { button, state } => OsEvent::MouseInput { button, state },
                OsEvent::CursorMoved { position } => OsEvent::CursorMoved { position },
                OsEvent::KeyboardInput { button, state, ref text } => {
                    OsEvent::KeyboardInput { button, state, text: text.clone() }
                }
                OsEvent::KeyboardModifiers(modifiers) => OsEvent::KeyboardModifiers(modifiers),
                OsEvent::MouseWheel(across, along) => OsEvent::MouseWheel(across, along),
                OsEvent::Touch { phase, location, force, id } => OsEvent::Touch { phase, location, force, id },
            }),
            Self::MouseMotion(motion) => Self::MouseMotion(motion),
            Self::Pad(button, is_down) => Self::Pad(button, is_down),
            Self::PadStick(tilt) => Self::PadStick(tilt),
            Self::Wand(ray) => Self::Wand(ray),
            Self::WandTrigger(is_down) => Self::WandTrigger(is_down),
            Self::FocusLost => Self::FocusLost,
        }
    }

    /// The input in an event that a plugin's `on_os_event` got. A wheel's pixels become notches.
    pub fn from_event(event: &Event<()>) -> Option<Self> {
        match event {
            Event::WindowEvent { event: WindowEvent::Focused(false), .. } => Some(Self::FocusLost),
            Event::WindowEvent {
                event: WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. },
                ..
            } => {
                let [across, along] = [by.x, by.y].map(|pixels| (pixels / PIXELS_IN_A_NOTCH).clamp(-1.0, 1.0) as f32);
                Some(Self::Os(OsEvent::MouseWheel(across, along)))
            }
            Event::WindowEvent { event, .. } => fyrox::utils::translate_event(event).map(Self::Os),
            Event::DeviceEvent { event: DeviceEvent::MouseMotion { delta }, .. } => {
                Some(Self::MouseMotion((*delta).into()))
            }
            _ => None,
        }
    }

    /// The same event, if it is the mouse's or the keyboard's.
    pub(crate) fn of_desk(event: &OsEvent) -> Option<Self> {
        Some(Self::Os(match *event {
            OsEvent::CursorMoved { position } => OsEvent::CursorMoved { position },
            OsEvent::MouseInput { button, state } => OsEvent::MouseInput { button, state },
            OsEvent::MouseWheel(across, along) => OsEvent::MouseWheel(across, along),
            OsEvent::KeyboardInput { button, state, .. } => {
                OsEvent::KeyboardInput { button, state, text: String::new() }
            }
            OsEvent::KeyboardModifiers(modifiers) => OsEvent::KeyboardModifiers(modifiers),
            _ => return None,
        }))
    }
}

/// A pad's button, by its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum PadButton {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    Up,
    Down,
    Left,
    Right,
    Select,
}

impl PadButton {
    /// What an Xbox pad has on it.
    pub fn label(self) -> &'static str {
        match self {
            Self::South => "A",
            Self::East => "B",
            Self::West => "X",
            Self::North => "Y",
            Self::LeftBumper => "LB",
            Self::RightBumper => "RB",
            Self::LeftTrigger => "LT",
            Self::RightTrigger => "RT",
            Self::Up => "D-pad Up",
            Self::Down => "D-pad Down",
            Self::Left => "D-pad Left",
            Self::Right => "D-pad Right",
            Self::Select => "View",
        }
    }
}
