//! What keys are bound to.

use super::{Action, Key};
use fyrox::gui::message::KeyCode;

/// A key for each [`Action`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keys([Key; Action::ALL.len()]);

impl Default for Keys {
    fn default() -> Self {
        let default = |action: Action| action.listing().key.and_then(|name| name.parse().ok());
        Self(std::array::from_fn(|index| default(Action::ALL[index]).unwrap_or(KeyCode::Unknown.into())))
    }
}

impl Keys {
    /// An action's key. Its code is `Unknown` if it has none.
    pub fn get(&self, action: Action) -> Key {
        self.0[action as usize]
    }

    /// What the hints show for an action. The one nudge that they list stands for all four.
    pub(crate) fn cap(&self, action: Action) -> String {
        let key = self.get(action);
        if action == Action::NudgeLeft && key == KeyCode::ArrowLeft.into() {
            "Arrows".to_owned()
        } else {
            key.to_string()
        }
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
