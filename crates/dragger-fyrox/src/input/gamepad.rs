use super::{Input, PadButton};
use gilrs::{Axis, Button, EventType, Gilrs};
use glam::DVec2;

/// Reads pads through gilrs, because Fyrox does not. The right stick moves the cursor.
pub struct Gamepads {
    gilrs: Option<Gilrs>,
    stick: DVec2,
}

impl Default for Gamepads {
    /// On a system that cannot read pads, it reports none.
    fn default() -> Self {
        Self { gilrs: Gilrs::new().ok(), stick: DVec2::ZERO }
    }
}

impl Gamepads {
    /// What the pads did since the last call. Call it once a frame.
    pub fn poll(&mut self) -> Vec<Input> {
        let events = std::iter::from_fn(|| self.gilrs.as_mut()?.next_event());
        events
            .filter_map(|event| translate(event.event, &mut self.stick))
            .chain(super::injected::INJECTED.take())
            .collect()
    }
}

fn translate(event: EventType, stick: &mut DVec2) -> Option<Input> {
    match event {
        EventType::ButtonPressed(button, _) => return Some(Input::Pad(pad_button(button)?, true)),
        EventType::ButtonReleased(button, _) => return Some(Input::Pad(pad_button(button)?, false)),
        EventType::AxisChanged(Axis::RightStickX, tilt, _) => stick.x = tilt.into(),
        EventType::AxisChanged(Axis::RightStickY, tilt, _) => stick.y = -f64::from(tilt),
        EventType::Disconnected => *stick = DVec2::ZERO,
        _ => return None,
    }
    Some(Input::PadStick(*stick))
}

fn pad_button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        _ => return None,
    })
}
