//! Keys by the names that people write, and what they are bound to.

use crate::text::suggestion;
use fyrox::fxhash::FxHashSet;
use fyrox::gui::message::{ButtonState, KeyCode, KeyboardModifiers};
use std::fmt;
use std::str::FromStr;

/// Names that are shorter than Fyrox's. The first for a key is the one that is shown.
const ALIASES: &[(&str, KeyCode)] = &[
    ("Shift", KeyCode::ShiftLeft),
    ("Ctrl", KeyCode::ControlLeft),
    ("Control", KeyCode::ControlLeft),
    ("Alt", KeyCode::AltLeft),
    ("Esc", KeyCode::Escape),
    ("Del", KeyCode::Delete),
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
fn flag(modifiers: &mut KeyboardModifiers, code: KeyCode) -> Option<&mut bool> {
    match code {
        KeyCode::ShiftLeft | KeyCode::ShiftRight => Some(&mut modifiers.shift),
        KeyCode::ControlLeft | KeyCode::ControlRight => Some(&mut modifiers.control),
        KeyCode::AltLeft | KeyCode::AltRight => Some(&mut modifiers.alt),
        KeyCode::SuperLeft | KeyCode::SuperRight => Some(&mut modifiers.system),
        _ => None,
    }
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
                remedy: "Only Ctrl, Shift and Alt can come before a `+`.".to_owned(),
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
            None => short_name(code.as_ref()).to_owned(),
        };
        f.write_str(&self.codes().map(name).collect::<Vec<String>>().join("+"))
    }
}

macro_rules! actions {
    ($(#[doc = $help:literal] $action:ident: $name:literal, $label:literal, $key:literal;)+) => {
        /// Something that a key can be bound to.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Action { $(#[doc = $help] $action,)+ }

        impl Action {
            /// Every action.
            pub const ALL: &'static [Self] = &[$(Self::$action),+];

            /// Its name in the preferences.
            pub fn name(self) -> &'static str {
                match self { $(Self::$action => $name,)+ }
            }

            /// Its name in the hints.
            pub fn label(self) -> &'static str {
                match self { $(Self::$action => $label,)+ }
            }

            /// What it does, in a sentence.
            pub fn help(self) -> &'static str {
                match self { $(Self::$action => $help.trim_ascii(),)+ }
            }

            fn default_key(self) -> &'static str {
                match self { $(Self::$action => $key,)+ }
            }
        }
    };
}

actions! {
    /// Puts everything back.
    Cancel: "cancel", "Cancel", "Escape";
    /// While held, inverts grid and soft snapping.
    InvertSnap: "invert_snap", "Free / Snap", "Shift";
    /// While held, keeps the prop from turning to the surface.
    KeepOrientation: "keep_orientation", "Keep Orientation", "Alt";
    /// A quarter turn about the surface's normal.
    Spin: "spin", "Spin 90", "R";
    /// Rests the next side.
    Tip: "tip", "Tip Over", "T";
    /// Leaves a copy and goes on dragging.
    Stamp: "stamp", "Stamp Copy", "Ctrl+D";
    /// Flips overlap avoidance for this drag.
    FlipOverlap: "flip_overlap", "Avoid Overlap", "C";
    /// Locks or unlocks the selection.
    Lock: "lock", "Lock", "L";
    /// In build mode, removes the piece in hand or under the pointer.
    Remove: "remove", "Remove", "X";
    /// In build mode, takes the last edit back.
    Undo: "undo", "Undo", "Ctrl+Z";
    /// In build mode, makes the last undone edit again.
    Redo: "redo", "Redo", "Ctrl+Y";
    /// Fills the line from the last stamp to the prop with copies.
    FillRow: "fill_row", "Fill Row", "F";
    /// Flips scatter mode for this drag.
    Scatter: "scatter", "Scatter", "G";
    /// Holds the prop's height and turn, or lets them go.
    HoldHeight: "hold_height", "Hold Height", "H";
    /// Holds the height a grid step higher.
    Raise: "raise", "Raise", "PageUp";
    /// Holds the height a grid step lower.
    Lower: "lower", "Lower", "PageDown";
    /// Halves the grid for this drag.
    HalveGrid: "halve_grid", "Halve Grid", "[";
    /// Doubles the grid for this drag.
    DoubleGrid: "double_grid", "Double Grid", "]";
    /// Keeps the slide to one axis, or frees it.
    LockAxis: "lock_axis", "One Axis", "V";
    /// Shows the other page of hints.
    MoreKeys: "more_keys", "More", "/";
    /// Drops each selected prop onto what is under it.
    Drop: "drop", "Drop to Floor", "End";
    /// Moves the selection a grid step to the left.
    NudgeLeft: "nudge_left", "Nudge Left", "Left";
    /// Moves the selection a grid step to the right.
    NudgeRight: "nudge_right", "Nudge Right", "Right";
    /// Moves the selection a grid step away, or up a wall.
    NudgeUp: "nudge_up", "Nudge Up", "Up";
    /// Moves the selection a grid step nearer, or down a wall.
    NudgeDown: "nudge_down", "Nudge Down", "Down";
}

impl Action {
    /// Whether it goes on acting while its key is held.
    pub fn repeats(self) -> bool {
        matches!(self, Self::Raise | Self::Lower | Self::NudgeLeft | Self::NudgeRight | Self::NudgeUp | Self::NudgeDown)
    }
}

/// A key for each [`Action`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keys([Key; Action::ALL.len()]);

impl Default for Keys {
    fn default() -> Self {
        Self(std::array::from_fn(|index| Action::ALL[index].default_key().parse().unwrap_or(KeyCode::Unknown.into())))
    }
}

impl Keys {
    /// An action's key.
    pub fn get(&self, action: Action) -> Key {
        self.0[action as usize]
    }

    /// Whether an action's default key has been given to another. The user's choice wins, also over
    /// an action that is newer than it.
    fn is_taken(&self, action: Action) -> bool {
        let (defaults, key) = (Self::default(), self.get(action));
        key == defaults.get(action)
            && Action::ALL.iter().any(|&other| self.get(other) == key && defaults.get(other) != key)
    }

    /// Binds an action to another key.
    pub fn set(&mut self, action: Action, key: Key) {
        self.0[action as usize] = key;
    }
}

/// Which keys are down.
#[derive(Clone, Debug, Default)]
pub struct Keyboard {
    /// The modifiers that are down.
    pub modifiers: KeyboardModifiers,
    down: FxHashSet<KeyCode>,
}

impl Keyboard {
    /// Follows a key, and says whether it is a fresh press. Key repeat looks like a press too.
    ///
    /// Modifiers are followed from their keys, because after a slow frame the UI's own state is
    /// that of the last event in the queue.
    pub fn key(&mut self, code: KeyCode, state: ButtonState) -> bool {
        let pressed = state == ButtonState::Pressed;
        if let Some(flag) = flag(&mut self.modifiers, code) {
            *flag = pressed;
        }
        if !pressed {
            self.down.remove(&code);
        }
        pressed && self.down.insert(code)
    }

    /// Whether a key and its modifiers are down.
    pub fn is_held(&self, key: Key) -> bool {
        let mut modifiers = self.modifiers;
        key.codes().all(|code| flag(&mut modifiers, code).map_or(self.down.contains(&code), |flag| *flag))
    }

    /// Which of `actions` a press of `code` means. The modifiers that hold an action, as Shift and
    /// Alt do by default, may be down as well.
    pub fn action(&self, code: KeyCode, keys: &Keys, actions: &[Action]) -> Option<Action> {
        let spare = |key: Key| {
            let mut spare = self.modifiers;
            let holding = [Action::InvertSnap, Action::KeepOrientation].map(|action| keys.get(action));
            for code in key.codes().chain(holding.iter().flat_map(Key::codes)) {
                flag(&mut spare, code).into_iter().for_each(|flag| *flag = false);
            }
            spare
        };
        let matches = |key: Key| key.code == code && self.is_held(key) && spare(key).is_none();
        actions
            .iter()
            .copied()
            .filter(|&action| matches(keys.get(action)) && !keys.is_taken(action))
            .max_by_key(|&action| keys.get(action).codes().count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_in_any_case_and_shown_in_one() {
        let shown = ["ctrl + d", "ESCAPE", "KeyR", "shift+ALT+f5", "[", "1", "pageup"]
            .map(|name| name.parse::<Key>().unwrap().to_string());
        assert_eq!(shown, ["Ctrl+D", "Esc", "R", "Shift+Alt+F5", "[", "1", "PageUp"]);
        assert!(Action::ALL.iter().all(|&action| Keys::default().get(action).code != KeyCode::Unknown));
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
