//! Keys by the names that people write.

use crate::files::suggestion;
use fyrox::gui::message::{KeyCode, KeyboardModifiers};
use std::fmt;
use std::str::FromStr;

/// Names that are shorter than Fyrox's. The first for a key is the one that is shown.
const ALIASES: &[(&str, KeyCode)] = &[
    ("Shift", KeyCode::ShiftLeft),
    ("Ctrl", KeyCode::ControlLeft),
    ("Control", KeyCode::ControlLeft),
    ("Alt", KeyCode::AltLeft),
    ("Cmd", KeyCode::SuperLeft),
    ("Command", KeyCode::SuperLeft),
    ("Super", KeyCode::SuperLeft),
    ("Esc", KeyCode::Escape),
    ("Del", KeyCode::Delete),
    ("Enter", KeyCode::Enter),
    ("Return", KeyCode::Enter),
    ("Left", KeyCode::ArrowLeft),
    ("Right", KeyCode::ArrowRight),
    ("Up", KeyCode::ArrowUp),
    ("Down", KeyCode::ArrowDown),
    ("[", KeyCode::BracketLeft),
    ("]", KeyCode::BracketRight),
    (",", KeyCode::Comma),
    (".", KeyCode::Period),
    ("-", KeyCode::Minus),
    ("=", KeyCode::Equal),
    ("/", KeyCode::Slash),
    (";", KeyCode::Semicolon),
];

/// A key and the modifiers that go with it, written like `R`, `Shift` or `Ctrl+D` in any case.
///
/// ```
/// let key: dragger_fyrox::Key = "ctrl + d".parse()?;
/// assert_eq!(key.to_string(), "Ctrl+D");
/// # Ok::<(), dragger_fyrox::KeyError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Key {
    /// The key, by its place on a US keyboard.
    pub code: KeyCode,
    /// What must be held with it.
    pub modifiers: KeyboardModifiers,
}

/// A key name that is not known.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("There is no key called `{name}`. {remedy}")]
pub struct KeyError {
    name: String,
    remedy: String,
}

impl From<KeyCode> for Key {
    fn from(code: KeyCode) -> Self {
        Self { code, modifiers: KeyboardModifiers::default() }
    }
}

fn short_name(name: &str) -> &str {
    name.strip_prefix("Key").or_else(|| name.strip_prefix("Digit")).filter(|rest| rest.len() == 1).unwrap_or(name)
}

fn code_named(name: &str) -> Result<KeyCode, KeyError> {
    let known = || {
        let full = <KeyCode as strum::VariantNames>::VARIANTS
            .iter()
            .skip(1)
            .filter_map(|&name| Some((name, name.parse().ok()?)));
        ALIASES.iter().copied().chain(full.flat_map(|(name, code)| [(short_name(name), code), (name, code)]))
    };
    known().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, code)| code).ok_or_else(|| KeyError {
        name: name.to_owned(),
        remedy: suggestion(name, known().map(|(name, _)| name))
            .unwrap_or_else(|| "Write one like `R`, `Shift`, `Escape` or `Ctrl+D`.".to_owned()),
    })
}

/// The flag that a modifier key sets.
pub fn flag(modifiers: &mut KeyboardModifiers, code: KeyCode) -> Option<&mut bool> {
    match code {
        KeyCode::ShiftLeft | KeyCode::ShiftRight => Some(&mut modifiers.shift),
        KeyCode::ControlLeft | KeyCode::ControlRight => Some(&mut modifiers.control),
        KeyCode::AltLeft | KeyCode::AltRight => Some(&mut modifiers.alt),
        KeyCode::SuperLeft | KeyCode::SuperRight => Some(&mut modifiers.system),
        _ => None,
    }
}

pub fn is_modifier(code: KeyCode) -> bool {
    flag(&mut KeyboardModifiers::default(), code).is_some()
}

/// Whether the key that toggles and spins is down: Ctrl, or the Cmd that a Mac has in its place.
pub fn commands(modifiers: KeyboardModifiers) -> bool {
    modifiers.control || modifiers.system
}

impl Key {
    /// The keys to press, in order: its modifiers and then itself.
    pub fn codes(&self) -> impl DoubleEndedIterator<Item = KeyCode> + use<> {
        let KeyboardModifiers { control, shift, alt, system } = self.modifiers;
        let held = [
            (control, KeyCode::ControlLeft),
            (shift, KeyCode::ShiftLeft),
            (alt, KeyCode::AltLeft),
            (system, KeyCode::SuperLeft),
        ];
        held.into_iter().filter_map(|(held, code)| held.then_some(code)).chain([self.code])
    }
}

impl FromStr for Key {
    type Err = KeyError;

    fn from_str(text: &str) -> Result<Self, KeyError> {
        let mut parts = text.split('+').map(str::trim);
        let mut key = Self::from(code_named(parts.next_back().unwrap_or_default())?);
        for part in parts {
            let not_one = || KeyError {
                name: text.to_owned(),
                remedy: "Only Ctrl, Cmd, Shift and Alt can come before a `+`.".to_owned(),
            };
            *flag(&mut key.modifiers, code_named(part)?).ok_or_else(not_one)? = true;
        }
        Ok(key)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |code: KeyCode| match ALIASES.iter().find(|alias| alias.1 == code) {
            Some((alias, _)) => (*alias).to_owned(),
            None if code == KeyCode::Unknown => String::new(),
            None => short_name(code.as_ref()).to_owned(),
        };
        f.write_str(&self.codes().map(name).collect::<Vec<String>>().join("+"))
    }
}
