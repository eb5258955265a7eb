use super::event::PIXELS_IN_A_NOTCH;
use super::{Action, Input, Keyboard, Keys, Motion, PadButton, Pointer, PointerType, commands};
use fyrox::fxhash::{FxHashMap, FxHashSet};
use fyrox::gui::message::{ButtonState, OsEvent};

const PAD: &[(Action, PadButton)] = &[
    (Action::Cancel, PadButton::East),
    (Action::InvertSnap, PadButton::LeftBumper),
    (Action::KeepOrientation, PadButton::LeftTrigger),
    (Action::Spin, PadButton::RightBumper),
    (Action::Tip, PadButton::North),
    (Action::Stamp, PadButton::RightTrigger),
    (Action::Remove, PadButton::West),
    (Action::Undo, PadButton::Left),
    (Action::Redo, PadButton::Right),
    (Action::NextPiece, PadButton::Down),
    (Action::PreviousPiece, PadButton::Up),
    (Action::NextTool, PadButton::Select),
];

/// What a key, a pad's button or the wheel asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Act(Action),
    /// The repeat of a held key whose action does not repeat.
    Nothing,
    /// Notches of the wheel.
    Spin(f64),
}

/// Fyrox passes on pixels as if they were notches. No wheel turns this far in one event.
fn notches(amount: f64) -> f64 {
    const MOST_NOTCHES: f64 = 8.0;
    let is_pixels = amount.abs() > MOST_NOTCHES || (amount.abs() > 1.0 && amount.fract() != 0.0);
    if is_pixels { amount / PIXELS_IN_A_NOTCH } else { amount }
}

/// The pointer, the keyboard and a pad, and what of them is down.
pub struct Devices {
    pub pointer: Pointer,
    pub keyboard: Keyboard,
    pub pad: FxHashMap<Action, PadButton>,
    pad_down: FxHashSet<PadButton>,
    /// The actions that a game holds down for the player.
    pub forced: FxHashSet<Action>,
}

impl Default for Devices {
    fn default() -> Self {
        let (pointer, keyboard, pad_down, forced) = Default::default();
        Self { pointer, keyboard, pad: PAD.iter().copied().collect(), pad_down, forced }
    }
}

impl Devices {
    /// Follows an input. It gives an order only for an action that is `offered`.
    pub fn read(
        &mut self,
        input: &Input,
        keys: &Keys,
        offered: impl Fn(Action) -> bool,
    ) -> (Option<Motion>, Option<Order>) {
        let pressable = || Action::ALL.iter().copied().filter(|&action| offered(action) && !action.listing().is_held);
        let mut order = None;
        match *input {
            Input::Os(OsEvent::KeyboardInput { button, state, .. }) => {
                let fresh = self.keyboard.key(button, state);
                let action = self.keyboard.action(button, keys, &pressable().collect::<Vec<Action>>());
                let action = action.filter(|_| state == ButtonState::Pressed);
                order = action
                    .map(|action| if fresh || action.listing().repeats { Order::Act(action) } else { Order::Nothing });
            }
            Input::Os(OsEvent::KeyboardModifiers(modifiers)) => self.keyboard.modifiers = modifiers,
            Input::Os(OsEvent::MouseWheel(_, amount)) if commands(self.keyboard.modifiers) && offered(Action::Spin) => {
                order = Some(Order::Spin(notches(amount.into())));
            }
            Input::Pad(button, true) if self.pad_down.insert(button) => {
                order = pressable().find(|action| self.pad.get(action) == Some(&button)).map(Order::Act);
            }
            Input::Pad(button, false) => _ = self.pad_down.remove(&button),
            Input::FocusLost => (self.keyboard, self.pad_down) = Default::default(),
            _ => {}
        }
        (self.pointer.handle(input), order)
    }

    /// Whether an action's key or button is down.
    pub fn holds(&self, action: Action, keys: &Keys) -> bool {
        self.forced.contains(&action)
            || self.keyboard.is_held(keys.get(action))
            || self.pad_down.iter().any(|down| self.pad.get(&action) == Some(down))
    }

    /// What does an action on the device that was used last, if anything does.
    pub fn cap(&self, action: Action, keys: &Keys) -> Option<String> {
        match self.pointer.kind {
            Some(PointerType::Pad) => self.pad.get(&action).map(|button| button.label().to_owned()),
            Some(PointerType::Touch) => (action == Action::Spin).then(|| "Second Finger".to_owned()),
            _ => Some(keys.cap(action)).filter(|cap| !cap.is_empty()),
        }
    }
}
