use super::key::flag;
use super::{Action, Key, Keys};
use fyrox::fxhash::FxHashSet;
use fyrox::gui::message::{ButtonState, KeyCode, KeyboardModifiers};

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
        let matches =
            |key: Key| key.code == code && code != KeyCode::Unknown && self.is_held(key) && spare(key).is_none();
        actions
            .iter()
            .copied()
            .filter(|&action| matches(keys.get(action)) && !keys.is_taken(action))
            .max_by_key(|&action| keys.get(action).codes().count())
    }
}
