//! What buttons, keys and fingers do in build mode.

use super::edit::{Edit, Piece, PieceId};
use super::hand::Hand;
use super::ledger::Origin;
use super::mode::BuildMode;
use super::rules::{Intent, Proposal};
use crate::keys::{Action, Keyboard};
use crate::pointer::{Input, Motion, PadButton};
use dragger_core::{Button, Release};
use fyrox::gui::message::OsEvent;
use fyrox::scene::graph::Graph;

pub const PAD: &[(Action, PadButton)] = &[
    (Action::Cancel, PadButton::East),
    (Action::InvertSnap, PadButton::LeftBumper),
    (Action::KeepOrientation, PadButton::LeftTrigger),
    (Action::Spin, PadButton::RightBumper),
    (Action::Tip, PadButton::North),
    (Action::Stamp, PadButton::RightTrigger),
    (Action::Remove, PadButton::West),
    (Action::Undo, PadButton::Left),
    (Action::Redo, PadButton::Right),
];
const WITH_A_PIECE: &[Action] = &[
    Action::Cancel,
    Action::Spin,
    Action::Tip,
    Action::Stamp,
    Action::FlipOverlap,
    Action::FillRow,
    Action::HalveGrid,
    Action::DoubleGrid,
    Action::Remove,
    Action::Undo,
    Action::Redo,
];
const EMPTY_HANDED: &[Action] = &[Action::Stamp, Action::Remove, Action::Undo, Action::Redo];

impl<D: Clone + Default> BuildMode<D> {
    /// Acts on one input, and says whether it was build mode's. Keep presses on the game's own
    /// widgets from it.
    pub fn handle(&mut self, graph: &mut Graph, input: &Input) -> bool {
        let offered = if self.hand.is_some() { WITH_A_PIECE } else { EMPTY_HANDED };
        let mut action = None;
        match *input {
            Input::Os(OsEvent::KeyboardInput { button, state, .. }) if self.keyboard.key(button, state) => {
                action = self.keyboard.action(button, &self.preferences.keys, offered);
            }
            Input::Os(OsEvent::KeyboardModifiers(modifiers)) => self.keyboard.modifiers = modifiers,
            Input::Os(OsEvent::MouseWheel(_, notches)) if self.keyboard.modifiers.control && self.hand.is_some() => {
                self.hand
                    .iter_mut()
                    .for_each(|hand| hand.drag.spin(f64::from(notches) * self.preferences.settings.spin_step));
                self.solve(graph);
                return true;
            }
            Input::Pad(button, true) if self.pad_down.insert(button) => {
                action = offered.iter().copied().find(|action| self.pad.get(action) == Some(&button))
            }
            Input::Pad(button, false) => _ = self.pad_down.remove(&button),
            _ => {}
        }
        let motion = self.pointer.handle(input);
        // A move alone waits for the frame's update: a fast mouse sends many in each frame.
        let decisive = action.is_some() || motion.is_some_and(|motion| !matches!(motion, Motion::Moved { .. }));
        if decisive {
            self.solve(graph);
        }
        let consumed = motion.is_some_and(|motion| self.follow(motion, graph))
            | action.map(|action| self.act(action, graph)).is_some();
        if decisive {
            self.solve(graph);
        }
        consumed
    }

    pub(super) fn follow(&mut self, motion: Motion, graph: &mut Graph) -> bool {
        let threshold = self.preferences.settings.drag_threshold_px * self.view.map_or(1.0, |view| view.scale_factor());
        let (holding, is_finger) = (self.hand.is_some(), |button| matches!(button, Button::Touch(_)));
        match motion {
            Motion::Pressed(button) if is_finger(button) && self.finger.is_some() => self.act(Action::Spin, graph),
            Motion::Pressed(button) if is_finger(button) || button == Button::Primary => {
                self.finger = Some(button).filter(|&button| is_finger(button));
                let picked_up = !holding && self.pick_up(true, graph);
                // A finger aims while it is down, and places when it lifts.
                if holding && !is_finger(button) {
                    self.confirm(false, graph);
                } else if holding || picked_up {
                    self.captures.press(button, picked_up, threshold, false);
                }
            }
            Motion::Pressed(Button::Secondary) => self.put_away(graph),
            Motion::Moved { delta: delta @ Some(_), finger } => {
                self.captures.move_by(delta, Motion::carries(finger));
                return false;
            }
            Motion::Released(button) => {
                self.finger.take_if(|finger| *finger == button);
                // A piece that was picked up with a click stays in hand until the next one.
                match self.captures.release(button) {
                    Some(Release::Click(true)) | None => return false,
                    Some(_) => self.confirm(false, graph),
                }
            }
            Motion::Cancelled(button) => {
                self.captures.cancel(|other, _| button.is_none_or(|button| button == other));
                self.finger.take_if(|finger| button.is_none_or(|button| button == *finger));
                if button.is_none() {
                    (self.keyboard, self.pad_down) = (Keyboard::default(), Default::default());
                }
                self.put_away_if_moving(graph);
                return false;
            }
            _ => return false,
        }
        holding || self.hand.is_some()
    }

    fn act(&mut self, action: Action, graph: &mut Graph) {
        let moving = self.hand.as_ref().and_then(Hand::moving);
        self.hand.iter_mut().for_each(|hand| hand.row.outdate());
        match (action, &mut self.hand) {
            (Action::Cancel, _) => self.put_away(graph),
            (Action::FillRow, Some(_)) => self.fill_row(graph),
            (Action::Stamp, Some(_)) => self.confirm(true, graph),
            (Action::Stamp, None) => _ = self.pick_up(false, graph),
            (Action::Remove, _) => {
                if let Some(id) = self.allowed_piece(Intent::Remove, moving, graph) {
                    self.put_away_if_moving(graph);
                    self.ledger.request(Edit::Remove(id), Origin::Player);
                }
            }
            (Action::Undo | Action::Redo, _) if moving.is_some() => self.put_away(graph),
            (Action::Undo, _) => self.ledger.travel(Origin::Undo),
            (Action::Redo, _) => self.ledger.travel(Origin::Redo),
            (_, Some(hand)) => crate::session::steer(&mut hand.drag, action, &self.preferences.settings),
            _ => {}
        }
    }

    fn put_away_if_moving(&mut self, graph: &mut Graph) {
        if self.hand.as_ref().and_then(Hand::moving).is_some() {
            self.put_away(graph);
        }
    }

    /// Asks for the piece in hand to be put down, or with `copy` for a copy of it.
    fn confirm(&mut self, copy: bool, graph: &mut Graph) {
        let (Some(hand), Ok(pose)) = (&mut self.hand, self.verdict.clone()) else { return };
        match hand.moving().filter(|_| !copy) {
            Some(id) => {
                self.ledger.request(Edit::Move(id, pose), Origin::Player);
                self.put_away(graph);
            }
            None => {
                let piece = Piece { owner: self.player.name.clone(), ..Piece::new(&hand.prefab, pose, D::default()) };
                self.ledger.request(Edit::Place(piece), Origin::Player);
                hand.drag.stamped([]);
                hand.row.outdate();
            }
        }
    }

    /// Takes the piece under the pointer in hand to move it, or else takes another like it.
    fn pick_up(&mut self, moving: bool, graph: &mut Graph) -> bool {
        let intent = if moving { Intent::Move } else { Intent::Place };
        let (Some(id), Some(view)) = (self.allowed_piece(intent, None, graph), self.view) else { return false };
        let prefab = self.building.piece(id).map(|piece| piece.prefab.clone()).unwrap_or_default();
        self.hand = Hand::new(graph, &mut self.building, &prefab, Some(id), moving, &view).ok();
        self.hand.is_some()
    }

    /// The piece `in_hand`, or else the one under the pointer, if the rules allow `intent` with it.
    fn allowed_piece(&mut self, intent: Intent, in_hand: Option<PieceId>, graph: &Graph) -> Option<PieceId> {
        self.building.index.refresh_bodies(graph);
        let pointed = || {
            let (view, pixel) = self.pointer.aim(&self.view?)?;
            let (entry, hit) = self.building.index.pick_surface(graph, &view.ray(pixel), self.filter.as_deref())?;
            Some((self.building.piece_at(graph, entry.node)?, hit.point))
        };
        let (id, point) = in_hand.map(|id| (id, self.player.position)).or_else(pointed)?;
        let piece = self.building.piece(id)?;
        let (prefab, owner) = (piece.prefab.as_str(), piece.owner.as_deref());
        let verdict = self.judge(&Proposal {
            intent,
            player: &self.player,
            prefab,
            owner,
            point,
            placement: None,
            overlapping: None,
            graph,
        });
        verdict.inspect_err(|reason| self.notify(reason)).ok().map(|()| id)
    }
}
