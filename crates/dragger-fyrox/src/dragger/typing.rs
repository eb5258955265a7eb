//! A number that is typed into a stroke.

use super::{Context, Dragger, Response};
use dragger_core::Phase;
use dragger_core::internal::Amount;
use fyrox::gui::message::{ButtonState, KeyCode, OsEvent};

impl Dragger {
    /// Whether a digit would be typed into a stroke now.
    pub(super) fn takes_number(&self) -> bool {
        self.is_dragging() && self.bench.preview().is_some_and(|preview| preview.takes_number)
    }

    /// Whether a number has been begun.
    pub(super) fn is_typing(&self) -> bool {
        !self.bench.typed.is_empty()
    }

    /// Takes a key, if it is part of a number. Once one has begun, every letter is.
    pub(super) fn type_key(&mut self, event: &OsEvent, context: &mut Context) -> Option<Response> {
        let OsEvent::KeyboardInput { button, state: ButtonState::Pressed, text } = event else { return None };
        let has_begun = self.is_typing();
        let is_command =
            crate::input::commands(self.bench.devices.keyboard.modifiers) || crate::input::is_modifier(*button);
        if !self.takes_number() || is_command || *button == KeyCode::Escape {
            return None;
        }
        match button {
            KeyCode::Enter | KeyCode::NumpadEnter if has_begun && self.bench.typed.parse::<Amount>().is_err() => {}
            KeyCode::Enter | KeyCode::NumpadEnter => {
                let confirms = self.bench.phase() != Some(Phase::Waiting)
                    && self.bench.release(&context.situation(&self.index, context.selection));
                return Some(Response::consumed(confirms.then(|| self.confirm(context)).flatten()));
            }
            KeyCode::Backspace if has_begun => _ = self.bench.typed.pop(),
            _ if has_begun || text.starts_with(Amount::starts_with) => {
                let room = Amount::LONGEST.saturating_sub(self.bench.typed.chars().count());
                self.bench.typed.extend(text.chars().filter(|letter| !letter.is_control()).take(room));
            }
            _ => return None,
        }
        self.bench.outdate();
        self.update(context);
        Some(Response::consumed(None))
    }

    /// What has been typed, and what is wrong with it.
    pub(super) fn typed_note(&self) -> Option<String> {
        let typed = Some(&self.bench.typed).filter(|typed| !typed.is_empty())?;
        Some(
            typed
                .parse::<Amount>()
                .map_or_else(|remedy| format!("Typed {typed}: {remedy}"), |_| format!("Typed {typed}")),
        )
    }
}
