//! Puts a request's edits to the rules.

use super::Authority;
use super::rules::{Intent, Proposal};
use super::validate::Item;
use crate::build::protocol::{Edit, Fault, Objection, Piece, PiecePose, Player};
use crate::scene::Id;
use dragger_core::internal::Standing;
use dragger_core::{Bounds, Level};
use fyrox::fxhash::FxHashMap;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use glam::{DAffine3, DVec3};

/// What the player reaches for as one. It is enough to reach the nearest of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reached {
    /// All that an undo takes away, or all that it puts somewhere.
    Undo {
        is_put: bool,
    },
    /// Pieces that are put down touching each other, by their number: where they go, or where they come from.
    Body {
        number: usize,
        is_put: bool,
    },
    Edit(Option<usize>),
}

/// A move is asked about twice: where the piece is taken from, and where it goes.
struct Question<'a, D> {
    item: &'a Item<D>,
    pose: PiecePose,
    /// `None` where it is taken from.
    standing: Option<&'a Standing<Id>>,
    reached: Reached,
}

fn questions<'a, D>(items: &'a [Item<D>], standings: &'a [Standing<Id>]) -> Vec<Question<'a, D>> {
    let (mut standings, mut questions) = (standings.iter(), Vec::new());
    for item in items {
        let standing = if item.puts() { standings.next() } else { None };
        if item.is_consequence && standing.is_none_or(|standing| standing.overlapping.is_none()) {
            continue;
        }
        let reached = |is_put: bool| match standing {
            _ if item.is_reversal => Reached::Undo { is_put },
            Some(standing) => Reached::Body { number: standing.body, is_put },
            None => Reached::Edit(item.place),
        };
        if let Some(pose) = item.from {
            questions.push(Question { item, pose, standing: None, reached: reached(false) });
        }
        if standing.is_some() {
            questions.push(Question { item, pose: item.piece.pose, standing, reached: reached(true) });
        }
    }
    questions
}

impl<D: Clone + Default + 'static> Authority<D> {
    pub(super) fn ask_rules(
        &self,
        graph: &Graph,
        player: &Player,
        items: &[Item<D>],
        standings: &[Standing<Id>],
    ) -> Result<(), Fault> {
        let questions = questions(items, standings);
        let mut nearest: FxHashMap<Reached, DVec3> = FxHashMap::default();
        for Question { item, pose, reached, .. } in &questions {
            let own = self.nearest(graph, &item.piece.prefab, pose, player.position);
            let best = nearest.entry(*reached).or_insert(own);
            if own.distance(player.position) < best.distance(player.position) {
                *best = own;
            }
        }
        for Question { item, pose, standing, reached } in questions {
            let intent = match item.edit {
                Edit::Place(_) => Intent::Place,
                Edit::Move(..) => Intent::Move,
                Edit::SetData(..) => Intent::Change,
                Edit::Upgrade(..) => Intent::Upgrade,
                Edit::Repair(_) | Edit::Damage(..) => Intent::Repair,
                _ => Intent::Remove,
            };
            let placement = standing.and_then(|standing| standing.step.placement());
            let inside = standing.and_then(|standing| standing.overlapping);
            let overlapping = inside.map(|node| if graph.is_valid_handle(node) { node } else { self.building.group });
            let point = placement.and_then(|placement| placement.contact).map_or(pose.point(), |contact| contact.point);
            let proposal = Proposal {
                owner: item.piece.owner.as_deref().filter(|_| item.from.is_some()),
                nearest: nearest[&reached],
                placement,
                overlapping,
                overlaps_its_row: overlapping != inside,
                has_unnamed_host: self.has_unnamed_host,
                ..self.proposal(graph, player, intent, &item.piece, point)
            };
            self.rules.check(&proposal).map_err(|reason| item.fault(Objection::Rule(reason)))?;
        }
        Ok(())
    }

    /// Asks the rules about picking up, copying or removing a piece that is pointed at.
    pub(crate) fn ask_about(
        &self,
        graph: &Graph,
        player: &Player,
        intent: Intent,
        piece: &Piece<D>,
        point: DVec3,
    ) -> Result<(), String> {
        self.rules.check(&self.proposal(graph, player, intent, piece, point))
    }

    fn proposal<'a>(
        &'a self,
        graph: &'a Graph,
        player: &'a Player,
        intent: Intent,
        piece: &'a Piece<D>,
        point: DVec3,
    ) -> Proposal<'a> {
        Proposal {
            intent,
            player,
            prefab: &piece.prefab,
            owner: piece.owner.as_deref(),
            point,
            nearest: point,
            placement: None,
            overlapping: None,
            overlaps_its_row: false,
            has_unnamed_host: self.has_unnamed_host,
            graph,
            level: self.level(graph),
            piece,
            building: &self.building,
        }
    }

    /// The point of a prefab's box at a pose that is nearest to a place.
    fn nearest(&self, graph: &Graph, prefab: &str, pose: &PiecePose, to: DVec3) -> DVec3 {
        let (position, turn) = self.authored(prefab);
        let shift = pose.affine() * DAffine3::from_rotation_translation(turn, position).inverse();
        let bounds = self.level(graph).prefab(prefab).map_or(Bounds::of([position]), |prefab| prefab.bounds());
        shift.transform_point3(shift.inverse().transform_point3(to).max(bounds.min).min(bounds.max))
    }
}
