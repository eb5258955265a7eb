//! Pointing at built pieces, to take them in hand or remove them.

use super::hand::Wanted;
use super::{BuildMode, Held, Pointed};
use crate::build::authority::Loaded;
use crate::build::authority::rules::Intent;
use crate::build::protocol::{Edit, Objection, Origin, PieceId};
use crate::scene::index::Sight;
use fyrox::fxhash::FxHashSet;
use fyrox::scene::graph::Graph;

impl<D: Clone + Default + 'static> BuildMode<D> {
    pub(super) fn pointed(&mut self, graph: &Graph) -> Option<Pointed> {
        self.authority.building.index.refresh_bodies(graph);
        let (view, pixel) = self.bench.devices.pointer.aim(&self.view?)?;
        let sight = Sight::new(&view, pixel, &self.preferences.settings);
        let (entry, hit) = self.building().index.pick_surface(graph, sight, self.authority.filter.as_deref())?;
        Some(Pointed { piece: self.building().piece_at(graph, entry.node)?, point: hit.point })
    }

    pub(super) fn pick_up_pointed(&mut self, graph: &mut Graph) -> bool {
        self.pointed(graph).is_some_and(|pointed| self.pick_up_pieces(&[pointed], true, graph))
    }

    /// Takes a new piece in hand, like the one under the pointer.
    pub(super) fn take_another(&mut self, graph: &mut Graph) {
        if let Some(pointed) = self.pointed(graph).filter(|&pointed| self.allows(Intent::Place, &[pointed], graph)) {
            _ = self.take(self.wanted(pointed.piece, false, graph).as_slice(), Held::default(), graph);
        }
    }

    /// Of their load, what the player may not move is left behind.
    pub(super) fn pick_up_pieces(&mut self, picked: &[Pointed], with_load: bool, graph: &mut Graph) -> bool {
        if !self.allows(Intent::Move, picked, graph) {
            return false;
        }
        let mut pieces: Vec<PieceId> = picked.iter().map(|pointed| pointed.piece).collect();
        let mut left = self.authority.load(graph, &pieces);
        match self.authority.loaded() {
            Loaded::Refuse if !left.is_empty() => {
                self.refuse(&Objection::Loaded.to_string());
                return false;
            }
            Loaded::Carry if with_load => {
                let may_move = |piece: &mut PieceId| {
                    self.ask_about(Intent::Move, Pointed { piece: *piece, ..picked[0] }, graph).is_ok()
                };
                pieces.extend(left.extract_if(.., may_move));
            }
            _ => {}
        }
        let wanted: Vec<Wanted> = pieces.iter().filter_map(|&piece| self.wanted(piece, true, graph)).collect();
        self.take(&wanted, Held { picked: picked.to_vec(), left, ..Held::default() }, graph).is_ok()
    }

    fn carries_a_load(&self) -> bool {
        self.hand.as_ref().is_some_and(|hand| hand.moving().count() > self.held.picked.len())
    }

    pub(super) fn can_flip_load(&self) -> bool {
        self.authority.loaded() == Loaded::Carry && (self.carries_a_load() || !self.held.left.is_empty())
    }

    /// Leaves the load of what is in hand behind, or takes it again.
    pub(super) fn flip_load(&mut self, graph: &mut Graph) {
        if self.can_flip_load() {
            let (picked, with_load) = (self.held.picked.clone(), !self.carries_a_load());
            self.put_away(graph);
            self.pick_up_pieces(&picked, with_load, graph);
        }
    }

    fn wanted(&self, id: PieceId, is_moved: bool, graph: &Graph) -> Option<Wanted> {
        let piece = self.building().present(graph, id)?;
        Some(Wanted { prefab: piece.prefab, pose: Some(piece.pose), moving: is_moved.then_some(id) })
    }

    pub(super) fn ask_to_remove(&mut self, doomed: &[Pointed], graph: &Graph) -> bool {
        if !self.allows(Intent::Remove, doomed, graph) {
            return false;
        }
        let edits = doomed.iter().map(|pointed| Edit::Remove(pointed.piece)).collect();
        self.ask_as(Origin::Click, edits, graph)
    }

    /// Whether there are any, and the rules allow each. If they do not, the player is told.
    pub(super) fn allows(&mut self, intent: Intent, pieces: &[Pointed], graph: &Graph) -> bool {
        let awaited: FxHashSet<PieceId> =
            self.history.unanswered().flat_map(|asked| &asked.request.edits).map(Edit::piece).collect();
        let verdict = pieces.iter().try_for_each(|&pointed| match awaited.contains(&pointed.piece) {
            true => Err("Waiting for an answer".to_owned()),
            false => self.ask_about(intent, pointed, graph),
        });
        verdict.inspect_err(|reason| self.refuse(reason)).is_ok() && !pieces.is_empty()
    }

    fn ask_about(&self, intent: Intent, Pointed { piece, point }: Pointed, graph: &Graph) -> Result<(), String> {
        let piece = self.building().piece(piece).ok_or_else(|| Objection::UnknownPiece.to_string())?;
        self.authority.ask_about(graph, &self.player, intent, piece, point)
    }
}
