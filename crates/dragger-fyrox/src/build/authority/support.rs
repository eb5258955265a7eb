//! What holds, joins and bears a piece.

use super::Authority;
use crate::build::protocol::PieceId;
use crate::scene::Id;
use crate::scene::index::Targets;
use dragger_core::Target;
use dragger_core::internal::{Role, Structure};
use fyrox::core::pool::Handle;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;

/// Something that holds a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Holder {
    /// Another piece.
    Piece(PieceId),
    /// An object that was not built.
    World(Handle<Node>),
    /// The ground plane.
    Ground,
}

impl<D: Clone + Default + 'static> Authority<D> {
    /// What a piece stands on, leans on, hangs from or is joined to. One with strength is held by all that it touches.
    pub fn holders(&self, graph: &Graph, piece: PieceId) -> Vec<Holder> {
        let holder = |target: Target<Id>| match target {
            Target::Prop(node) => {
                self.building.by_node.get(&node).map_or(Holder::World(node), |&piece| Holder::Piece(piece))
            }
            _ => Holder::Ground,
        };
        self.about(graph, piece, |structure, node| structure.holders(node)).into_iter().flatten().map(holder).collect()
    }

    /// The pieces that it meets at a socket, or as a kit piece.
    pub fn joined(&self, graph: &Graph, piece: PieceId) -> Vec<PieceId> {
        self.pieces_at(self.about(graph, piece, |structure, node| structure.joined(node)).into_iter().flatten())
    }

    /// The pieces that would drop or collapse without some others.
    pub fn load(&self, graph: &Graph, pieces: &[PieceId]) -> Vec<PieceId> {
        let removed = pieces.iter().filter_map(|&piece| self.building.node_or_box(piece)).collect();
        self.pieces_at(
            self.aftermath(graph, Vec::new(), removed, Vec::new())
                .into_iter()
                .flat_map(|after| after.collapsed.into_iter().chain(after.dropped.into_iter().map(|fall| fall.0))),
        )
    }

    /// The share of its strength that a piece has left: 1 on the ground, and 0 at its limit or past it. `None` if it has none.
    pub fn strength_left(&self, graph: &Graph, piece: PieceId) -> Option<f64> {
        let is_bearing = self.role_of_prefab(&self.building.piece(piece)?.prefab) != Role::Loose;
        is_bearing.then(|| self.about(graph, piece, |structure, node| (1.0 - structure.used(&[node])[0]).max(0.0)))?
    }

    pub(crate) fn role_of_prefab(&self, name: &str) -> Role {
        let strength = self.building.catalogue().entry(name).and_then(|entry| entry.terms.strength);
        strength.filter(|_| self.has_strength).map_or(Role::Loose, Role::Bearing)
    }

    pub(crate) fn role(&self, level: &Targets, prop: Id) -> Role {
        let built =
            self.building.by_node.get(&prop).and_then(|&piece| self.building.piece(piece)).map(|piece| &piece.prefab);
        match built.or_else(|| self.building.awaited.get(&prop)) {
            // Nothing is known of its strength, so it neither falls nor lets anything fall.
            Some(prefab) if self.building.catalogue().get(prefab).is_none() => Role::Ground,
            Some(prefab) => self.role_of_prefab(prefab),
            None if level.rejects(prop) => Role::Passing,
            None => Role::Ground,
        }
    }

    fn about<R>(&self, graph: &Graph, piece: PieceId, ask: impl FnOnce(&Structure<Id>, Id) -> R) -> Option<R> {
        let (level, node) = (self.level(graph), self.building.node(piece)?);
        Some(ask(
            &Structure::new(&level, &self.settings, &|prop| self.role(&level, prop), &self.building.support_nodes),
            node,
        ))
    }

    fn pieces_at(&self, nodes: impl Iterator<Item = Id>) -> Vec<PieceId> {
        nodes.filter_map(|node| self.building.by_node.get(&node).copied()).collect()
    }
}
