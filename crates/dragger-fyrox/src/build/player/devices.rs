//! What a menu needs to know of the player's devices and hands.

use super::BuildMode;
use crate::input::{Action, Input, PointerType};
use fyrox::gui::message::{ButtonState, OsEvent};
use glam::DVec2;

impl<D: Clone + Default + 'static> BuildMode<D> {
    /// Where the mouse's or the pad's cursor is. There is none under a crosshair.
    pub(crate) fn cursor(&self) -> Option<DVec2> {
        let (pointer, view) = (&self.bench.devices.pointer, self.view?);
        pointer.position(&view).or(Some(view.centre())).filter(|_| !pointer.crosshair)
    }

    /// The same, unless a finger has only left it there.
    pub(crate) fn hovering_cursor(&self) -> Option<DVec2> {
        self.cursor().filter(|_| self.bench.devices.pointer.kind != Some(PointerType::Touch))
    }

    /// Which of some actions an input is the key or the button of.
    pub(crate) fn action_among(&self, input: &Input, actions: &[Action]) -> Option<Action> {
        let devices = &self.bench.devices;
        let action = match *input {
            Input::Os(OsEvent::KeyboardInput { button, state: ButtonState::Pressed, .. }) => {
                let mut keyboard = devices.keyboard.clone();
                keyboard.key(button, ButtonState::Pressed);
                keyboard.action(button, &self.preferences.keys, actions)
            }
            Input::Pad(button, true) => actions.iter().copied().find(|action| devices.pad.get(action) == Some(&button)),
            _ => None,
        };
        action.filter(|&action| self.is_enabled(action))
    }

    /// What does an action on the device that was used last.
    pub(crate) fn cap(&self, action: Action) -> Option<String> {
        self.bench.devices.cap(action, &self.preferences.keys).filter(|_| self.is_enabled(action))
    }

    pub(crate) fn takes_digits(&self) -> bool {
        self.bench.asks_for_a_number()
    }

    /// Whether a stroke goes on until it is confirmed, as a path does.
    pub(crate) fn waits_to_be_finished(&self) -> bool {
        self.is_busy() && self.bench.takes(Action::Confirm)
    }
}
