//! Upgrading and repairing the piece under the pointer.

use super::{BuildMode, Pointed};
use crate::build::authority::rules::Intent;
use crate::build::protocol::{Edit, Objection, Origin, Payment, Piece, PieceId, PiecePose};
use crate::input::Action;
use dragger_core::internal::Mount;
use fyrox::scene::graph::Graph;
use glam::{DAffine3, DQuat, DVec3};

/// What an action on the piece under the pointer would come to.
pub struct Quote {
    pub action: Action,
    pub outcome: Result<Vec<Payment>, Objection>,
}

impl<D: Clone + Default + 'static> BuildMode<D> {
    /// Has a click with empty hands do [`Action::Remove`], [`Action::Upgrade`] or the like to a piece, or with `None` pick it up.
    /// A finger has no other way to say which piece it means.
    pub fn set_click_action(&mut self, action: Option<Action>) {
        self.click_action = action;
    }

    /// Whether the piece under the pointer is one that an action is for.
    pub(super) fn has_use_for(&self, action: Action) -> bool {
        let Some(piece) = self.pointed_at.and_then(|piece| self.building().piece(piece)) else { return false };
        match action {
            Action::Upgrade => self.upgrade_of(piece).is_some(),
            _ => self.building().damage(piece.id) > 0,
        }
    }

    pub(super) fn ask_for_upkeep(&mut self, action: Action, graph: &Graph) {
        let intent = if action == Action::Upgrade { Intent::Upgrade } else { Intent::Repair };
        if let Some(Pointed { piece, .. }) =
            self.pointed(graph).filter(|&pointed| self.allows(intent, &[pointed], graph))
        {
            match self.edit_for_action(action, piece, graph) {
                Ok(edit) => _ = self.ask_as(Origin::Click, vec![edit], graph),
                Err(objection) => self.refuse(&objection.to_string()),
            }
        }
    }

    /// That of what a click would do, or else of a repair or an upgrade.
    pub(super) fn quote(&self, graph: &Graph) -> Option<Quote> {
        let is_of_use = |action: &Action| self.is_enabled(*action) && self.has_use_for(*action);
        let action = self.click_action.or([Action::Repair, Action::Upgrade].into_iter().find(is_of_use))?;
        let edit = self.edit_for_action(action, self.pointed_at?, graph);
        let ruling = edit.and_then(|edit| self.judge(Origin::Click, &[edit], graph).map_err(|fault| fault.objection));
        Some(Quote { action, outcome: ruling.map(|ruling| ruling.payments) })
    }

    fn edit_for_action(&self, action: Action, id: PieceId, graph: &Graph) -> Result<Edit<D>, Objection> {
        let piece = self.building().present(graph, id).ok_or(Objection::UnknownPiece)?;
        Ok(match action {
            Action::Upgrade => {
                let prefab = self.upgrade_of(&piece).ok_or(Objection::NoUpgrade)?;
                Edit::Upgrade(id, prefab.to_owned(), self.pose_in_place_of(&piece, prefab))
            }
            Action::Repair => Edit::Repair(id),
            Action::Remove => Edit::Remove(id),
            _ => Edit::Move(id, piece.pose),
        })
    }

    fn upgrade_of(&self, piece: &Piece<D>) -> Option<&str> {
        self.building().catalogue().entry(&piece.prefab)?.terms.upgrade.as_deref()
    }

    /// Two raw models may have their pivots anywhere, so a socket that both have stays where it is.
    fn pose_in_place_of(&self, old: &Piece<D>, new: &str) -> PiecePose {
        let sockets = |prefab: &str| {
            let entry = self.building().catalogue().entry(prefab);
            entry.into_iter().flat_map(|entry| &entry.joinery.sockets).filter(|socket| socket.facing.is_some())
        };
        let frame = |socket: &Mount| {
            let facing = socket.facing.unwrap_or(DVec3::Z);
            DAffine3::from_rotation_translation(DQuat::from_rotation_y(facing.x.atan2(facing.z)), socket.position)
        };
        let shift =
            |own: &Mount| Some(frame(own) * frame(sockets(new).find(|other| other.name == own.name)?).inverse());
        let [from, to] =
            [old.prefab.as_str(), new].map(|prefab| DAffine3::from_quat(self.authority.authored(prefab).1));
        let shift = sockets(&old.prefab).find_map(shift).unwrap_or_default();
        PiecePose::of_affine(&(old.pose.affine() * from.inverse() * shift * to))
    }
}
