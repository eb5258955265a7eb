//! The one path from devices to the pointer's motions and the keys' actions.

mod bindings;
mod devices;
mod event;
#[cfg(feature = "gamepad")]
mod gamepad;
mod injected;
mod key;
mod keyboard;
mod lock;
mod pads;
mod pointer;

pub use bindings::Keys;
pub(crate) use devices::{Devices, Order};
pub use dragger_core::Action;
pub use event::{Input, PadButton};
#[cfg(feature = "gamepad")]
pub use gamepad::Gamepads;
pub use injected::inject_pad;
pub use key::{Key, KeyError, commands, is_modifier};
pub use keyboard::Keyboard;
pub use lock::CursorLock;
pub(crate) use pads::Pads;
pub(crate) use pointer::{Motion, Pointer};
pub use pointer::{PointerInfoHandle, PointerType, PrimaryPointerInfo};

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::gui::message::{ButtonState, KeyCode};

    #[test]
    fn names_are_read_in_any_case_and_shown_in_one() {
        let shown = ["ctrl + d", "ESCAPE", "KeyR", "shift+ALT+f5", "[", "1", "pageup"]
            .map(|name| name.parse::<Key>().unwrap().to_string());
        assert_eq!(shown, ["Ctrl+D", "Esc", "R", "Shift+Alt+F5", "[", "1", "PageUp"]);
        let is_bound = |action: Action| Keys::default().get(action).code != KeyCode::Unknown;
        assert!(Action::ALL.iter().all(|&action| is_bound(action) == action.listing().key.is_some()));
    }

    #[test]
    fn a_misspelt_key_gets_a_suggestion() {
        assert_eq!(
            "Shfit".parse::<Key>().unwrap_err().to_string(),
            "There is no key called `Shfit`. Did you mean `Shift`?"
        );
        assert!("R+T".parse::<Key>().is_err() && "".parse::<Key>().is_err());
    }

    #[test]
    fn a_key_that_the_user_bound_wins_over_a_default() {
        let (mut keys, mut keyboard) = (Keys::default(), Keyboard::default());
        keys.set(Action::Spin, keys.get(Action::Scatter));
        keyboard.key(KeyCode::KeyG, ButtonState::Pressed);
        assert_eq!(keyboard.action(KeyCode::KeyG, &keys, Action::ALL), Some(Action::Spin));
    }

    #[test]
    fn shift_and_alt_do_not_get_in_a_keys_way_but_ctrl_does() {
        let action = |held: &[KeyCode], code| {
            let mut keyboard = Keyboard::default();
            held.iter().chain([&code]).for_each(|&code| _ = keyboard.key(code, ButtonState::Pressed));
            keyboard.action(code, &Keys::default(), Action::ALL)
        };
        assert_eq!(action(&[KeyCode::ShiftRight, KeyCode::AltLeft], KeyCode::KeyR), Some(Action::Spin));
        assert_eq!(action(&[KeyCode::ShiftLeft, KeyCode::ControlLeft], KeyCode::KeyD), Some(Action::Stamp));
        assert_eq!(action(&[KeyCode::ControlLeft], KeyCode::KeyC), None);
        assert_eq!(action(&[], KeyCode::KeyD), None);
    }
}
