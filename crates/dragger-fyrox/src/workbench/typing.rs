//! A number that is typed into a stroke.

use super::Workbench;
use crate::input::{commands, is_modifier};
use dragger_core::internal::Amount;
use fyrox::gui::message::{ButtonState, KeyCode, OsEvent};

/// What a key was to the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keystroke {
    /// It changed the number, or tried to enter one that is not valid.
    Edit,
    /// It confirms the stroke.
    Enter,
}

impl Workbench {
    /// Whether a number has been begun.
    pub fn is_typing(&self) -> bool {
        !self.typed.is_empty()
    }

    /// Whether the stroke is all about one amount, such as an angle.
    pub fn asks_for_a_number(&self) -> bool {
        self.preview().is_some_and(|preview| preview.takes_number && preview.is_endless)
    }

    /// Takes a key, if it is part of a number. Once one has begun, every letter is.
    pub fn type_key(&mut self, event: &OsEvent) -> Option<Keystroke> {
        let OsEvent::KeyboardInput { button, state: ButtonState::Pressed, text } = event else { return None };
        if commands(self.devices.keyboard.modifiers) || is_modifier(*button) || *button == KeyCode::Escape {
            return None;
        }
        let has_begun = self.is_typing();
        match button {
            KeyCode::Enter | KeyCode::NumpadEnter if has_begun && self.typed.parse::<Amount>().is_err() => {}
            KeyCode::Enter | KeyCode::NumpadEnter => return Some(Keystroke::Enter),
            KeyCode::Backspace if has_begun => _ = self.typed.pop(),
            _ if has_begun || text.starts_with(Amount::starts_with) => {
                let room = Amount::LONGEST.saturating_sub(self.typed.chars().count());
                self.typed.extend(text.chars().filter(|letter| !letter.is_control()).take(room));
            }
            _ => return None,
        }
        self.outdate();
        Some(Keystroke::Edit)
    }

    /// What has been typed, and what is wrong with it.
    pub fn typed_note(&self) -> Option<String> {
        let typed = &self.typed;
        self.is_typing().then(|| match typed.parse::<Amount>() {
            Ok(_) => format!("Typed {typed}"),
            Err(remedy) => format!("Typed {typed}: {remedy}"),
        })
    }
}
