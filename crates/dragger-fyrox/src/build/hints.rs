//! What the player sees of build mode.

use super::mode::BuildMode;
use crate::hud::HudState;
use crate::keys::Action;
use crate::overlay;
use crate::pointer::PointerType;
use fyrox::scene::debug::SceneDrawingContext;

impl<D: Clone + Default> BuildMode<D> {
    /// What a [`Hud`](crate::Hud) should show now: what is in hand or why it is refused, and the
    /// hints for the device that was used last.
    pub fn hud(&self) -> HudState {
        let mut state = HudState::default();
        let refusal = self.verdict.as_ref().err().filter(|reason| self.hand.is_some() && !reason.is_empty());
        let message = self.notice.as_ref().map(|(text, _)| text).or(refusal);
        let parts: Vec<&str> = self.in_hand().into_iter().chain(message.map(String::as_str)).collect();
        state.readout = (!parts.is_empty()).then(|| parts.join("  |  "));
        if let Some(view) = &self.view {
            self.placement().into_iter().for_each(|placement| state.show_placement(placement, view));
            let drawn = self.pointer.crosshair || self.pointer.kind == Some(PointerType::Pad);
            state.cursor =
                self.pointer.position(view.viewport()).filter(|_| drawn).map(|pixel| pixel / view.scale_factor());
        }
        state.alert = refusal.is_some();
        state.hints = self.hints();
        state
    }

    /// Adds the grid under the piece in hand to a scene's debug lines.
    pub fn draw(&self, lines: &mut SceneDrawingContext) {
        if let (Some(placement), Some(view)) = (self.placement(), &self.view) {
            overlay::draw_placement(lines, placement, view);
            self.hand.iter().for_each(|hand| hand.row.draw(lines, view));
        }
    }

    fn hints(&self) -> Vec<(String, String)> {
        let (first, actions): (&str, &[Action]) = match self.hand.as_ref().map(|hand| hand.moving().is_some()) {
            Some(true) => (
                "Put Down",
                &[Action::Cancel, Action::InvertSnap, Action::Spin, Action::Tip, Action::Stamp, Action::Remove],
            ),
            Some(false) => (
                "Place",
                &[Action::Cancel, Action::InvertSnap, Action::Spin, Action::Tip, Action::Remove, Action::Undo],
            ),
            None => ("Move", &[Action::Stamp, Action::Remove, Action::Undo, Action::Redo]),
        };
        let device = self.pointer.kind.unwrap_or(PointerType::Mouse);
        let cap = |action: Action| match device {
            PointerType::Pad => self.pad.get(&action).map(|button| button.label().to_owned()),
            PointerType::Touch => (action == Action::Spin).then(|| "Second Finger".to_owned()),
            _ => Some(self.preferences.keys.get(action).to_string()),
        };
        let confirm = match device {
            PointerType::Pad => "A",
            PointerType::Touch if self.hand.is_some() => "Lift Finger",
            PointerType::Touch => "Drag",
            PointerType::Wand => "Trigger",
            _ => "Click",
        };
        let label =
            |action: Action| if action == Action::Stamp && self.hand.is_none() { "Copy" } else { action.label() };
        let row = self.hand.as_ref().filter(|hand| !hand.row.is_empty()).map(|_| &Action::FillRow);
        let others = actions.iter().chain(row).filter_map(|&action| Some((cap(action)?, label(action).to_owned())));
        std::iter::once((confirm.to_owned(), first.to_owned())).chain(others).collect()
    }
}
