use super::{Input, PadButton};
use gilrs::{Axis, Button, EventType, Gilrs};
use glam::DVec2;

/// Reads pads through gilrs, because Fyrox does not. The right stick moves the cursor.
pub struct Gamepads {
    gilrs: Option<Gilrs>,
    stick: DVec2,
    /// The buttons that are down.
    down: Vec<PadButton>,
    has_focus: bool,
}

impl Default for Gamepads {
    /// On a system that cannot read pads, it reports none.
    fn default() -> Self {
        Self { gilrs: Gilrs::new().ok(), stick: DVec2::ZERO, down: Vec::new(), has_focus: true }
    }
}

impl Gamepads {
    /// Says whether the game's window has the focus. Without it, pads do nothing there.
    pub fn set_focused(&mut self, has_focus: bool) {
        self.has_focus = has_focus;
    }

    /// What the pads did since the last call. Call it once a frame. A pad that is unplugged lets go of everything.
    pub fn poll(&mut self) -> Vec<Input> {
        let mut inputs = Vec::new();
        while let Some(event) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            inputs.extend(self.follow(event.event));
        }
        inputs.extend(self.follow_the_focus());
        inputs.extend(super::injected::take());
        inputs
    }

    fn follow(&mut self, event: EventType) -> Vec<Input> {
        match event {
            EventType::Disconnected => return self.let_go(),
            _ if !self.has_focus => return Vec::new(),
            EventType::ButtonPressed(button, _) => return self.press(pad_button(button), true),
            EventType::ButtonReleased(button, _) => return self.press(pad_button(button), false),
            EventType::AxisChanged(Axis::RightStickX, tilt, _) => self.stick.x = tilt.into(),
            EventType::AxisChanged(Axis::RightStickY, tilt, _) => self.stick.y = -f64::from(tilt),
            _ => return Vec::new(),
        }
        vec![Input::PadStick(self.stick)]
    }

    fn follow_the_focus(&mut self) -> Vec<Input> {
        if self.has_focus { Vec::new() } else { self.let_go() }
    }

    fn press(&mut self, button: Option<PadButton>, is_down: bool) -> Vec<Input> {
        self.down.retain(|other| Some(*other) != button);
        self.down.extend(button.filter(|_| is_down));
        button.map(|button| Input::Pad(button, is_down)).into_iter().collect()
    }

    /// What was held is cancelled first, so that no release builds anything.
    fn let_go(&mut self) -> Vec<Input> {
        let is_in_use = std::mem::take(&mut self.stick) != DVec2::ZERO || !self.down.is_empty();
        let releases = self.down.drain(..).map(|button| Input::Pad(button, false));
        [Input::FocusLost, Input::PadStick(DVec2::ZERO)].into_iter().filter(|_| is_in_use).chain(releases).collect()
    }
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
        Button::Select => PadButton::Select,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holding() -> Gamepads {
        Gamepads { gilrs: None, stick: DVec2::X, down: vec![PadButton::LeftBumper], has_focus: true }
    }

    #[test]
    fn an_unplugged_pad_and_a_window_without_the_focus_let_go() {
        let mut unfocused = holding();
        unfocused.set_focused(false);
        for inputs in [holding().follow(EventType::Disconnected), unfocused.poll()] {
            assert!(matches!(
                inputs[..],
                [Input::FocusLost, Input::PadStick(DVec2::ZERO), Input::Pad(PadButton::LeftBumper, false)]
            ));
        }
        assert!(unfocused.poll().is_empty() && holding().poll().is_empty());
    }
}
