//! What keys are bound to.

use super::{Action, Key};
use fyrox::gui::message::KeyCode;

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
    pub(super) fn is_taken(&self, action: Action) -> bool {
        let (defaults, key) = (Self::default(), self.get(action));
        key == defaults.get(action)
            && Action::ALL.iter().any(|&other| self.get(other) == key && defaults.get(other) != key)
    }

    /// Binds an action to another key.
    pub fn set(&mut self, action: Action, key: Key) {
        self.0[action as usize] = key;
    }
}
