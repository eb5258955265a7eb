//! Pieces on ships and lifts. They keep their parent, and are put where they belong in each frame.

use super::Building;
use super::nodes::read_original;
use crate::build::protocol::{PieceId, PiecePose, Ride};
use crate::convert::affine;
use crate::scene::Id;
use crate::scene::inherited::quietly;
use crate::scene::props::{lineage, subtree};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::SceneNodeId;
use fyrox::scene::collider::{BitMask, Collider, InteractionGroups};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::rigidbody::{RigidBody, RigidBodyType};
use glam::DAffine3;
use std::collections::BTreeMap;

/// The solver group that keeps a rider, which physics takes for a wall, from holding a dynamic carrier back.
const RIDER: u32 = 1 << 31;

pub type Riders = BTreeMap<PieceId, Ride>;

fn body_type(node: &Node) -> Option<RigidBodyType> {
    node.cast::<RigidBody>().map(RigidBody::body_type)
}

/// A carrier's place in the world, without its scale.
fn place_of(graph: &Graph, carrier: SceneNodeId) -> Option<DAffine3> {
    let (_, rotation, position) =
        affine(&graph.node_by_id(carrier).ok()?.1.global_transform()).to_scale_rotation_translation();
    Some(DAffine3::from_rotation_translation(rotation.normalize(), position)).filter(DAffine3::is_finite)
}

impl Ride {
    pub(crate) fn on(graph: &Graph, carrier: SceneNodeId, pose: &PiecePose) -> Option<Self> {
        Some(Self { carrier, pose: PiecePose::of_affine(&(place_of(graph, carrier)?.inverse() * pose.affine())) })
    }

    /// Where it is now, if its carrier is in the scene.
    pub(crate) fn in_the_world(&self, graph: &Graph) -> Option<PiecePose> {
        Some(PiecePose::of_affine(&(place_of(graph, self.carrier)? * self.pose.affine())))
    }
}

fn edit_groups(graph: &mut Graph, top: Id, edit: impl Fn(InteractionGroups) -> InteractionGroups) {
    for handle in subtree(graph, top).map(|(handle, _)| handle).collect::<Vec<Id>>() {
        if let Some(collider) = graph[handle].cast_mut::<Collider>() {
            quietly(collider, "solver_groups", |collider| collider.set_solver_groups(edit(collider.solver_groups())));
        }
    }
}

impl<D: Clone> Building<D> {
    /// Where a piece is on the body that carries it, if one does.
    pub(crate) fn ride(&self, id: PieceId) -> Option<Ride> {
        self.riders.get(&id).copied()
    }

    /// The moving body that a prop is, is part of or rides on.
    pub(crate) fn carrier_of(&self, graph: &Graph, prop: Id) -> Option<SceneNodeId> {
        let moves = |(_, node): &(Id, &Node)| body_type(node).is_some_and(|kind| kind != RigidBodyType::Static);
        let piece = self.by_node.get(&prop);
        let own = || {
            lineage(graph, Handle::NONE, prop)
                .find(moves)
                .or_else(|| subtree(graph, prop).take(16).find(moves))
                .map(|(_, body)| body.instance_id())
        };
        piece.and_then(|&piece| self.ride(piece)).map(|ride| ride.carrier).or_else(own)
    }

    /// Whether physics moves instances of a prefab, which then need no carrying.
    pub(crate) fn is_dynamic(&self, prefab: &str) -> bool {
        let is_dynamic = |node: &Node| body_type(node) == Some(RigidBodyType::Dynamic);
        self.catalogue()
            .get(prefab)
            .is_some_and(|prefab| prefab.data_ref().get_scene().graph.linear_iter().any(is_dynamic))
    }

    pub(crate) fn mount(&mut self, graph: &mut Graph, id: PieceId, ride: Ride) {
        if !self.pieces.contains_key(&id) {
            return;
        }
        self.riders.insert(id, ride);
        let pose = ride.in_the_world(graph).filter(|pose| pose.check(id).is_ok());
        pose.into_iter().for_each(|pose| self.put(graph, id, pose));
        self.unblock_carrier(graph, id);
    }

    pub(crate) fn unblock_carrier(&self, graph: &mut Graph, id: PieceId) {
        let carrier = self
            .ride(id)
            .and_then(|ride| graph.node_by_id(ride.carrier).ok())
            .filter(|(_, body)| body_type(body) == Some(RigidBodyType::Dynamic));
        if let Some((carrier, node)) = carrier.map(|(handle, _)| handle).zip(self.node(id)) {
            edit_groups(graph, carrier, |groups| InteractionGroups {
                filter: BitMask(groups.filter.0 & !RIDER),
                ..groups
            });
            edit_groups(graph, node, |groups| InteractionGroups { memberships: BitMask(RIDER), ..groups });
        }
    }

    /// Ends a ride, and gives the piece its prefab's solver groups back.
    pub(crate) fn dismount(&mut self, graph: &mut Graph, id: PieceId) {
        let Some(node) = self.riders.remove(&id).and(self.node(id)) else { return };
        let authored = |(handle, node): (Id, &Node)| {
            Some((handle, read_original(node, |original| original.cast::<Collider>().map(Collider::solver_groups))?))
        };
        for (collider, groups) in subtree(graph, node).filter_map(authored).collect::<Vec<(Id, InteractionGroups)>>() {
            edit_groups(graph, collider, |_| groups);
        }
    }

    pub(crate) fn carry_riders(&mut self, graph: &mut Graph) {
        for (id, ride) in &self.riders {
            let (Some(built), Some(pose)) =
                (self.pieces.get_mut(id), ride.in_the_world(graph).filter(|pose| pose.check(*id).is_ok()))
            else {
                continue;
            };
            if std::mem::replace(&mut built.piece.pose, pose) != pose && graph.is_valid_handle(built.node) {
                pose.write(&mut graph[built.node]);
                graph.update_hierarchical_data_for_descendants(built.node);
                self.index.refresh_node(graph, built.node);
            }
        }
    }
}
