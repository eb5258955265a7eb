//! Writes the solver's poses to nodes.

use crate::convert::{affine, point, quat, unit_quaternion, vector3};
use crate::scene::Id;
use crate::scene::props::{is_body, subtree};
use dragger_core::Pose;
use fyrox::core::algebra::Vector3;
use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::transform::Transform;
use glam::{DAffine3, DQuat, DVec3};

/// A root that ends up this close to where it began has not moved, in metres.
const UNMOVED: f64 = 1e-5;

/// Fyrox gives a body that is turned by exactly half a turn no turn at all. This is 0.2 mm at 2 m.
const OFF_A_HALF_TURN: f64 = 5e-5;

/// Where a root was at the grab.
#[derive(Clone)]
pub struct Start {
    /// Whole, because setting a part of it marks that part as changed from its prefab.
    pub transform: Transform,
    pub position: DVec3,
    /// Whether the last pose that was written is away from here.
    pub moved: bool,
    /// FBX pivots and offsets put the node's origin somewhere other than its position.
    has_offsets: bool,
}

impl Start {
    pub fn of(node: &Node) -> Self {
        let transform = node.local_transform().clone();
        let offsets = [
            transform.rotation_offset(),
            transform.rotation_pivot(),
            transform.scaling_offset(),
            transform.scaling_pivot(),
        ];
        let has_offsets = offsets.into_iter().any(|offset| **offset != Vector3::zeros());
        Self { transform, position: point(node.global_position()), moved: false, has_offsets }
    }
}

/// Works out the local transforms that poses give.
#[derive(Default)]
pub struct Poser {
    /// The last root's parent, which the next one often shares, and the way into its space.
    parent: (Id, DAffine3),
}

impl Poser {
    /// The transform, and whether it is away from the start. `None` if it is not finite.
    #[inline(always)]
    pub fn transform(&mut self, graph: &Graph, node: Id, pose: &Pose<Id>, start: &Start) -> Option<(Transform, bool)> {
        let (parent, mut transform) = (graph.try_get_node(node).ok()?.parent(), start.transform.clone());
        if parent != self.parent.0 {
            let place = graph.try_get_node(parent).map(|parent| affine(&parent.global_transform()));
            self.parent = (parent, place.unwrap_or_default().inverse());
        }
        let (turned, scaled) = (pose.turn != DQuat::IDENTITY, pose.scale != 1.0 || pose.stretch != DVec3::ONE);
        let moved = turned || scaled || pose.position.distance_squared(start.position) > UNMOVED * UNMOVED;
        if scaled {
            transform.set_scale(start.transform.scale().component_mul(&vector3(pose.stretch * pose.scale)));
        }
        if turned {
            // The pre-rotation comes between the parent and the rotation that can be set.
            let before = quat(transform.pre_rotation());
            let mut rotation = pose.turn * before * quat(transform.rotation());
            let above = self.parent.1.to_scale_rotation_translation().1.inverse();
            if (above * rotation).w.abs() < OFF_A_HALF_TURN && subtree(graph, node).any(|(_, part)| is_body(part)) {
                let world = above * rotation;
                rotation = above.inverse() * DQuat::from_xyzw(world.x, world.y, world.z, OFF_A_HALF_TURN);
            }
            transform.set_rotation(unit_quaternion(before.inverse() * rotation));
        }
        if moved {
            let mut local = self.parent.1.transform_point3(pose.position);
            if start.has_offsets {
                local -= affine(&transform.clone().set_position(Vector3::zeros()).matrix()).translation;
            }
            transform.set_position(vector3(local));
        }
        let finite = transform.position().iter().chain(&transform.rotation().coords).all(|value| value.is_finite());
        (finite && (pose.stretch * pose.scale).is_finite()).then_some((transform, moved))
    }

    /// Writes a pose to a node that is beneath none of the others written.
    pub fn write(&mut self, graph: &mut Graph, node: Id, pose: &Pose<Id>, start: &mut Start) {
        if let Some((transform, moved)) = self.transform(graph, node, pose, start) {
            start.moved = moved;
            graph[node].set_local_transform(transform);
            graph.update_hierarchical_data_for_descendants(node);
        }
    }
}
