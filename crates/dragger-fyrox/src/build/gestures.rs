//! What buttons, keys and fingers do in build mode.

use super::authority::Loaded;
use super::edit::{Edit, Piece, PieceId};
use super::messages::{Objection, Origin};
use super::mode::{BuildMode, Held};
use super::rules::Intent;
use super::stand_ins::Wanted;
use crate::input::{Action, Input, Motion, Order};
use crate::scene::Id;
use crate::scene::index::Sight;
use dragger_core::{Button, Release, Supports};
use fyrox::fxhash::FxHashSet;
use fyrox::scene::graph::Graph;
use glam::DVec3;

impl<D: Clone + Default> BuildMode<D> {
    /// Acts on one input, and says whether it was build mode's. Keep presses on the game's own
    /// widgets from it.
    pub fn handle(&mut self, graph: &mut Graph, input: &Input) -> bool {
        let idle = !self.is_busy();
        let own = |action: Action| match action {
            Action::Remove | Action::Undo | Action::Redo => true,
            _ => idle && (action == Action::Stamp || Action::COMMANDS.contains(&action)),
        };
        let (motion, order) = self.bench.read(input, &self.preferences.keys, own);
        // A move alone waits for the frame's update: a fast mouse sends many in each frame.
        let decisive = order.is_some() || motion.is_some_and(|motion| !matches!(motion, Motion::Moved { .. }));
        if decisive {
            self.solve(graph);
        }
        let consumed = motion.is_some_and(|motion| self.follow(motion, graph))
            | order.map(|order| self.obey(order, graph)).is_some();
        if decisive {
            self.solve(graph);
        }
        consumed
    }

    pub(super) fn follow(&mut self, motion: Motion, graph: &mut Graph) -> bool {
        let threshold = self.preferences.settings.drag_threshold_px * self.view.map_or(1.0, |view| view.scale_factor());
        let (holding, is_finger) = (self.is_busy(), |button| matches!(button, Button::Touch(_)));
        match motion {
            Motion::Pressed(button) if is_finger(button) && self.finger.is_some() => {
                if holding && self.bench.is_enabled(Action::Spin) {
                    self.obey(Order::Act(Action::Spin), graph);
                }
            }
            Motion::Pressed(button) if is_finger(button) || button == Button::Primary => {
                self.finger = Some(button).filter(|&button| is_finger(button));
                let picked_up = !holding && self.bench.tool.is_none() && self.take_pointed(true, graph);
                // A finger aims while it is down, and places when it lifts.
                if holding && !is_finger(button) {
                    self.confirm(graph);
                } else if holding || picked_up || self.with_bench(graph, &[], |bench, now| bench.press(now)) {
                    self.captures.press(button, picked_up, threshold, false);
                }
            }
            Motion::Pressed(Button::Secondary) if self.bench.is_enabled(Action::Cancel) => self.put_away(graph),
            Motion::Moved { delta: delta @ Some(_), finger } => {
                self.captures.move_by(delta, Motion::carries(finger));
                return false;
            }
            Motion::Released(button) => {
                self.finger.take_if(|finger| *finger == button);
                // A piece that was picked up with a click stays in hand until the next one.
                match self.captures.release(button) {
                    Some(Release::Click(true)) | None => return false,
                    Some(_) => self.confirm(graph),
                }
            }
            Motion::Cancelled(button) => {
                self.captures.cancel(|other, _| button.is_none_or(|button| button == other));
                self.finger.take_if(|finger| button.is_none_or(|button| button == *finger));
                if !self.holds_new() {
                    self.put_away(graph);
                }
                return false;
            }
            _ => return false,
        }
        holding || self.is_busy()
    }

    pub(super) fn obey(&mut self, order: Order, graph: &mut Graph) {
        let busy = self.is_busy();
        match order {
            Order::Act(Action::Cancel) => self.put_away(graph),
            Order::Act(Action::Stamp) if !busy => _ = self.take_pointed(false, graph),
            // The ghost shows why already.
            Order::Act(Action::Stamp) if self.holds_new() && self.refusal.is_some() => {}
            Order::Act(Action::Remove) => self.remove_at_hand(graph),
            Order::Act(Action::Undo | Action::Redo) if busy && !self.holds_new() => self.put_away(graph),
            Order::Act(action @ (Action::Undo | Action::Redo)) => {
                self.ledger.travel(action == Action::Undo, self.uses_requests);
                self.with_bench(graph, &[], |bench, now| bench.obey(order, now));
            }
            _ => {
                // A command acts on the piece under the pointer.
                let pointed =
                    (!busy).then(|| self.pointed(graph)).flatten().and_then(|(id, _)| self.building().node(id));
                if let Some(plan) = self.with_bench(graph, pointed.as_slice(), |bench, now| bench.obey(order, now)) {
                    let origin = if order == Order::Act(Action::FillRow) { Origin::Row } else { self.origin() };
                    self.request_as(origin, plan, graph)
                        .steps
                        .iter()
                        .for_each(|step| self.bench.took(step, Vec::new()));
                }
            }
        }
    }

    /// Whether something is in hand, or a tool's stroke is under way.
    pub(super) fn is_busy(&self) -> bool {
        self.bench.preview().is_some()
    }

    /// Whether what is in hand is new, and so stays there when it is placed.
    pub(super) fn holds_new(&self) -> bool {
        self.hand.as_ref().is_some_and(|hand| hand.moving().next().is_none())
    }

    pub(super) fn confirm(&mut self, graph: &mut Graph) {
        if self.holds_new() {
            self.obey(Order::Act(Action::Stamp), graph);
        } else if let Some(plan) = self
            .with_bench(graph, &[], |bench, now| bench.release(now))
            .then(|| self.bench.plan())
            .flatten()
            .filter(|_| self.refusal.is_none())
        {
            self.request_as(self.origin(), plan, graph);
            self.put_away(graph);
        }
    }

    fn origin(&self) -> Origin {
        if self.held.blueprint.is_some() { Origin::Blueprint } else { Origin::Click }
    }

    /// Asks for the pieces that are being moved to be removed, or else the one under the pointer.
    fn remove_at_hand(&mut self, graph: &mut Graph) {
        let moving = self.hand.iter().flat_map(|hand| hand.moving());
        let mut doomed: Vec<(PieceId, DVec3)> = moving.map(|id| (id, self.player.position)).collect();
        let in_hand = !doomed.is_empty();
        doomed.extend((!in_hand).then(|| self.pointed(graph)).flatten());
        if self.ask_to_remove(&doomed, graph) && in_hand {
            self.put_away(graph);
        }
    }

    pub(super) fn ask_to_remove(&mut self, doomed: &[(PieceId, DVec3)], graph: &Graph) -> bool {
        let edits = doomed.iter().map(|&(id, _)| Edit::Remove(id)).collect();
        self.allows(Intent::Remove, doomed, graph)
            && self
                .send(Origin::Click, edits, graph)
                .inspect_err(|(_, objection)| self.notify(&objection.to_string()))
                .is_ok()
    }

    /// Takes the piece under the pointer in hand to move it, or else takes another like it.
    pub(super) fn take_pointed(&mut self, moving: bool, graph: &mut Graph) -> bool {
        self.pointed(graph).is_some_and(|piece| self.take_pieces(&[piece], moving, graph))
    }

    /// Each piece comes with the point that the player reaches for.
    pub(super) fn take_pieces(&mut self, pieces: &[(PieceId, DVec3)], moving: bool, graph: &mut Graph) -> bool {
        let ids: Vec<PieceId> = pieces.iter().map(|&(id, _)| id).collect();
        let mut left = if moving && self.uses_requests { self.authority.load(graph, &ids) } else { Vec::new() };
        let pieces = &match (self.uses_requests, self.authority.loaded()) {
            (true, Loaded::Refuse) if !left.is_empty() => {
                self.notify(&Objection::Loaded.to_string());
                return false;
            }
            (true, Loaded::Carry) => pieces.iter().copied().chain(left.drain(..).map(|id| (id, pieces[0].1))).collect(),
            (false, _) if moving => self.with_load(pieces, graph),
            _ => pieces.to_vec(),
        };
        let present: Vec<Piece<D>> = pieces.iter().filter_map(|&(id, _)| self.building().present(graph, id)).collect();
        let wanted = |piece: &Piece<D>| Wanted {
            prefab: piece.prefab.clone(),
            pose: Some(piece.pose),
            moving: moving.then_some(piece.id),
        };
        let wanted: Vec<Wanted> = present.iter().map(wanted).collect();
        self.allows(if moving { Intent::Move } else { Intent::Place }, pieces, graph)
            && self.take(&wanted, Held { left, ..Held::default() }, graph).is_ok()
    }

    /// Some pieces, and after them those that they carry. The player reaches only for the first.
    fn with_load(&self, pieces: &[(PieceId, DVec3)], graph: &Graph) -> Vec<(PieceId, DVec3)> {
        let (level, settings) = (self.level(graph), &self.preferences.settings);
        let roots: Vec<Id> = pieces.iter().filter_map(|&(id, _)| self.building().node(id)).collect();
        let is_ground = |node: Id| self.building().piece_at(graph, node).is_none();
        let load =
            settings.carry.then(|| Supports::new(&level, settings).with_ground(is_ground).carried(&roots)).flatten();
        let load = load
            .into_iter()
            .flatten()
            .filter_map(|node| Some((self.building().piece_at(graph, node)?, pieces.first()?.1)));
        pieces.iter().copied().chain(load).collect()
    }

    fn allows(&mut self, intent: Intent, pieces: &[(PieceId, DVec3)], graph: &Graph) -> bool {
        let awaited: FxHashSet<PieceId> = self
            .ledger
            .unanswered()
            .filter(|_| self.uses_requests)
            .flat_map(|asked| &asked.request.edits)
            .map(Edit::piece)
            .collect();
        let verdict = pieces.iter().try_for_each(|&(id, point)| {
            if awaited.contains(&id) {
                Err("Waiting for an answer".to_owned())
            } else {
                self.ask_about(intent, id, point, graph)
            }
        });
        verdict.inspect_err(|reason| self.notify(reason)).is_ok() && !pieces.is_empty()
    }

    /// The piece under the pointer, and the point on it.
    pub(super) fn pointed(&mut self, graph: &Graph) -> Option<(PieceId, DVec3)> {
        self.authority.building.index.refresh_bodies(graph);
        let (view, pixel) = self.bench.devices.pointer.aim(&self.view?)?;
        let (entry, hit) = self.authority.building.index.pick_surface(
            graph,
            Sight::new(&view, pixel, &self.preferences.settings),
            self.authority.filter.as_deref(),
        )?;
        Some((self.building().piece_at(graph, entry.node)?, hit.point))
    }
}
