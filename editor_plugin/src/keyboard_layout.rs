//! What is printed on the user's keys. Fyrox names a key by its place on a US keyboard.

use dragger_fyrox::Key;
use fyrox::engine::GraphicsContext;
use fyrox::gui::UserInterface;
use fyrox::gui::message::{KeyCode, UiMessage};
use fyrox::gui::widget::WidgetMessage;
use fyroxed_base::Editor;
use std::collections::BTreeMap;

/// The rows of a US keyboard, each with the X11 code of its first key. Digits are called so everywhere.
const ROWS: [(u8, &str); 4] = [(20, "-="), (24, "QWERTYUIOP[]"), (38, "ASDFGHJKL;"), (52, "ZXCVBNM,./")];

#[derive(Default)]
pub struct KeyboardLayout {
    /// From a US key to the user's.
    letters: BTreeMap<char, char>,
    /// The interface sends a key first, and its text after it.
    pressed: Option<KeyCode>,
    has_asked: bool,
}

fn only_letter(text: &str) -> Option<char> {
    text.trim().parse().ok()
}

/// Replaces the key in a name such as "Ctrl+D".
fn with_letter(name: &str, replace: impl Fn(char) -> Option<char>) -> String {
    let (modifiers, key) = name.split_at(name.rfind('+').map_or(0, |place| place + 1));
    only_letter(key).and_then(replace).map_or_else(|| name.to_owned(), |letter| format!("{modifiers}{letter}"))
}

fn capital(letter: char) -> char {
    only_letter(&letter.to_uppercase().to_string()).unwrap_or(letter)
}

impl KeyboardLayout {
    /// X11 is asked once the window is open. Elsewhere each key is learnt when it is first typed. Says whether it has asked now.
    pub fn ask_the_desktop(&mut self, editor: &Editor) -> bool {
        let has_a_window = matches!(editor.engine.graphics_context, GraphicsContext::Initialized(_));
        let asks = has_a_window && !std::mem::replace(&mut self.has_asked, true);
        asks.then(x11_letters).flatten().into_iter().flatten().for_each(|(us, own)| _ = self.set(us, own));
        asks
    }

    /// Says whether that is news. Keyboards for other scripts than Latin have the US letters on them too.
    fn set(&mut self, us: char, own: char) -> bool {
        let is_latin = ('!'..='\u{17f}').contains(&own) && !own.is_control() && own != '+';
        let own = if is_latin { capital(own) } else { us };
        self.letters.insert(us, own).unwrap_or(us) != own
    }

    /// Follows what is typed, and says whether a key has a new name.
    pub fn learn(&mut self, message: &UiMessage, ui: &UserInterface) -> bool {
        match message.data() {
            Some(&WidgetMessage::KeyDown(code)) => self.pressed = ui.keyboard_modifiers().is_none().then_some(code),
            Some(WidgetMessage::KeyUp(_)) => self.pressed = None,
            Some(WidgetMessage::Text(text)) => {
                let us = self.pressed.take().and_then(|code| only_letter(&Key::from(code).to_string()));
                let us = us.filter(|us| ROWS.iter().any(|(_, row)| row.contains(*us)));
                return us.zip(only_letter(text)).is_some_and(|(us, own)| self.set(us, own));
            }
            _ => {}
        }
        false
    }

    /// A key's name as the user's keyboard has it.
    pub fn relabel(&self, name: &str) -> String {
        with_letter(name, |us| self.letters.get(&us).copied())
    }

    /// The other way round.
    pub fn on_a_us_keyboard(&self, name: &str) -> String {
        with_letter(name, |typed| self.letters.iter().find(|(_, own)| **own == capital(typed)).map(|(us, _)| *us))
    }
}

#[cfg(target_os = "linux")]
fn x11_letters() -> Option<Vec<(char, char)>> {
    use x11rb::protocol::xproto::ConnectionExt;
    let (connection, _) = x11rb::connect(None).ok()?;
    let mut letters = Vec::new();
    for (first, row) in ROWS {
        let keys = connection.get_keyboard_mapping(first, row.len() as u8).ok()?.reply().ok()?;
        // Below 256, a key's symbol is its letter.
        let symbols = keys.keysyms.iter().step_by(usize::from(keys.keysyms_per_keycode).max(1));
        letters
            .extend(row.chars().zip(symbols).filter_map(|(us, &own)| Some((us, char::from(u8::try_from(own).ok()?)))));
    }
    Some(letters)
}

#[cfg(not(target_os = "linux"))]
fn x11_letters() -> Option<Vec<(char, char)>> {
    None
}
